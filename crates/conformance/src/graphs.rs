//! Seeded random programs with graphs, and with variables that do not tell solutions apart.

use fastrand::Rng;
use gridproof_program::Relation::{AtLeast, AtMost, Equal};
use gridproof_program::{Gate, Graph, Literal, Node, Program, Question, Var};

use crate::programs::{self, Generator, with_costs};

/// Only an engine that takes graphs may be handed these.
pub const GENERATORS: &[(&str, Generator)] = &[
    ("region", region),
    ("two colours", two_colours),
    ("loop", one_loop),
    ("tangled", tangled),
    ("helpers", helpers),
    ("forest", forest),
    ("gates", gates),
];

fn node(var: usize, value: bool) -> Node {
    Some(Literal { var: Var::new(var), value })
}

/// The pairs of cells that share a side.
pub fn grid_edges(rows: usize, cols: usize) -> Vec<(u32, u32)> {
    let across = (0..rows * cols).filter(|at| (at + 1) % cols != 0).map(|at| (at, at + 1));
    let down = (cols..rows * cols).map(|at| (at - cols, at));
    across.chain(down).map(|(a, b)| (a as u32, b as u32)).collect()
}

/// No costs, equal ones of either sign, or mixed ones.
fn any_costs(rng: &mut Rng, num_vars: usize) -> Program {
    let range = [0..=0, 1..=1, -1..=-1, -3..=3, -2..=5][rng.usize(..5)].clone();
    with_costs((0..num_vars).map(|_| rng.i64(range.clone())))
}

fn add_short_rows(rng: &mut Rng, program: &mut Program) {
    for _ in 0..rng.usize(..=5) {
        let length = rng.usize(1..=3);
        let mut vars = rng.choose_multiple((0..program.num_vars()).map(Var::new), length);
        vars.sort();
        let (relation, rhs) = [(AtLeast, 1), (AtMost, vars.len() as i64 - 1)][rng.usize(..2)];
        program.add_unit_row(&vars, relation, rhs);
    }
}

fn small_grid(rng: &mut Rng) -> (usize, usize) {
    [(1, 7), (2, 4), (2, 5), (3, 3), (3, 4)][rng.usize(..5)]
}

/// The true cells of a grid, or the false ones, are one group.
pub fn region(rng: &mut Rng) -> Program {
    let ((rows, cols), value) = (small_grid(rng), rng.bool());
    let mut program = any_costs(rng, rows * cols);
    add_short_rows(rng, &mut program);
    let nodes = (0..rows * cols).map(|var| node(var, value)).collect();
    program.add_graph(Graph::new(nodes, grid_edges(rows, cols)));
    program
}

/// The true cells are one group, and the false ones are one with a node beside the first and the last.
pub fn two_colours(rng: &mut Rng) -> Program {
    let (rows, cols) = small_grid(rng);
    let (cells, mut edges) = (rows * cols, grid_edges(rows, cols));
    let mut program = any_costs(rng, cells);
    add_short_rows(rng, &mut program);
    program.add_graph(Graph::new((0..cells).map(|var| node(var, true)).collect(), edges.clone()));
    edges.extend([0, cells - 1].map(|cell| (cell as u32, cells as u32)));
    let nodes = (0..cells).map(|var| node(var, false)).chain([None]).collect();
    program.add_graph(Graph::new(nodes, edges));
    program
}

/// A variable for each link between points. Those at one point are a clique, of which two at most are chosen.
pub fn one_loop(rng: &mut Rng) -> Program {
    let points = rng.usize(5..=8);
    let links: Vec<_> = (0..rng.usize(6..=11)).map(|_| rng.choose_multiple(0..points, 2)).collect();
    let (mut program, mut edges) = (any_costs(rng, links.len()), Vec::new());
    for point in 0..points {
        let here: Vec<_> = (0..links.len()).filter(|&link| links[link].contains(&point)).collect();
        edges.extend(here.iter().flat_map(|&a| here.iter().map(move |&b| (a as u32, b as u32))));
        let relation = if here.len() >= 2 && rng.bool() { Equal } else { AtMost };
        program.add_unit_row(&here.into_iter().map(Var::new).collect::<Vec<_>>(), relation, 2);
    }
    program.add_graph(Graph::new((0..links.len()).map(|var| node(var, true)).collect(), edges));
    program
}

fn any_plain(rng: &mut Rng) -> Program {
    programs::GENERATORS[rng.usize(..programs::GENERATORS.len())].1(rng)
}

/// Any program, with sparse graphs over some of its variables. Nodes share variables, or have none.
pub fn tangled(rng: &mut Rng) -> Program {
    let mut program = any_plain(rng);
    for _ in 0..rng.usize(1..=2) {
        let first = rng.usize(..=program.num_vars() / 2);
        let vars = first..program.num_vars().min(first + rng.usize(2..=12));
        let count = rng.u32(..=8);
        let any_node = |_| {
            let var = rng.choice(vars.clone()).filter(|_| rng.usize(..6) > 0)?;
            node(var, rng.usize(..3) > 0)
        };
        let nodes = (0..count).map(any_node).collect();
        let edges = (0..rng.u32(count..=2 * count)).map(|_| (rng.u32(..count), rng.u32(..count)));
        program.add_graph(Graph::new(nodes, edges.collect()));
    }
    program
}

/// A small grid with a few more edges. Most nodes have a variable of their own.
fn any_network(rng: &mut Rng, (rows, cols): (usize, usize)) -> Graph {
    let (count, value) = (rows * cols, rng.bool());
    let mut edges = grid_edges(rows, cols);
    edges.extend((0..rng.usize(..3)).map(|_| (rng.u32(..count as u32), rng.u32(..count as u32))));
    let any_node = |own| match rng.usize(..12) {
        0 => None,
        1 => node(rng.usize(..count), rng.bool()),
        _ => node(own, value),
    };
    Graph::new((0..count).map(any_node).collect(), edges)
}

pub fn forest(rng: &mut Rng) -> Program {
    let sides = small_grid(rng);
    let mut program = any_costs(rng, sides.0 * sides.1);
    add_short_rows(rng, &mut program);
    program.add_graph(any_network(rng, sides).acyclic());
    program
}

/// Gates of some kinds on weighted nodes. Their literals are their own, shared with others, or always true.
pub fn gates(rng: &mut Rng) -> Program {
    let sides = [(1, 5), (2, 3), (2, 4), (3, 3)][rng.usize(..4)];
    let count = sides.0 * sides.1;
    let mut program = any_costs(rng, count + 3);
    add_short_rows(rng, &mut program);
    let all =
        [Question::AtLeast, Question::Joined, Question::First, Question::Heavier, Question::Bit];
    let (questions, heaviest) = (&all[..rng.usize(1..=all.len())], rng.i64(1..=3));
    let weights = (0..count).map(|_| rng.i64(heaviest % 2..=heaviest)).collect();
    let gates = Vec::from_iter((0..rng.usize(1..=8)).map(|at| {
        let (question, [own, other]) =
            (questions[rng.usize(..questions.len())], [(); 2].map(|()| rng.u32(..count as u32)));
        let gate = match question {
            Question::AtLeast => Gate::on(question, own, rng.i64(1..=6)),
            Question::Heavier => Gate { question, node: own, other, number: rng.i64(-2..=2) },
            Question::Bit => Gate::on(question, own, rng.i64(0..3)),
            Question::Joined => Gate::joined(own, other),
            Question::First => Gate::on(question, own, 0),
        };
        let literal = match rng.usize(..10) {
            0 => None,
            1 => node(rng.usize(..count), rng.bool()),
            _ => node(count + at % 3, rng.bool()),
        };
        (gate, literal)
    }));
    program.add_graph(any_network(rng, sides).with_gates(weights, gates));
    program
}

/// Some variables are helpers. At times one more has a cost, and copies a variable that is no helper.
pub fn helpers(rng: &mut Rng) -> Program {
    let mut program = [any_plain, any_plain, region, tangled][rng.usize(..4)](rng);
    let (hidden, shown): (Vec<_>, Vec<_>) =
        (0..program.num_vars()).map(Var::new).partition(|_| rng.usize(..5) < 2);
    hidden.iter().for_each(|var| program.costs_mut()[var.index()] = 0);
    if let Some(&original) = rng.choice(&shown).filter(|_| rng.bool()) {
        let copy = program.add_vars(1);
        program.costs_mut()[copy.index()] = rng.i64(-2..=2);
        program.add_row(&[(original, 1), (copy, -1)], Equal, 0);
    }
    program.set_distinguishing(Some(shown));
    program
}
