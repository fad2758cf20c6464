//! The right answer for a tiny program, by trying every assignment.

use gridproof_program::{Assignment, Demand, Graph, Node, Program, Question};

/// The least cost, with every solution that has it.
#[derive(Clone, Debug)]
pub struct Optima {
    pub cost: i64,
    pub solutions: Vec<Assignment>,
}

/// As [`Program::accepts`], with a check of the graphs that shares no code with it.
pub fn is_solution(program: &Program, assignment: &Assignment) -> bool {
    assignment.len() == program.num_vars()
        && program.rows().all(|row| row.holds(assignment))
        && program.graphs().iter().all(|graph| meets(graph, assignment))
}

/// Each edge between present nodes gives their two groups one name.
fn meets(graph: &Graph, assignment: &Assignment) -> bool {
    let is_present = |node: &Node| node.is_none_or(|it| assignment[it.var] == it.value);
    let nodes = graph.nodes().iter().enumerate();
    let mut groups: Vec<_> = nodes.map(|(at, node)| is_present(node).then_some(at)).collect();
    let mut has_cycle = false;
    for (a, b) in graph.edges() {
        if let (Some(old), Some(new)) = (groups[a as usize], groups[b as usize]) {
            has_cycle |= old == new;
            groups.iter_mut().flatten().filter(|it| **it == old).for_each(|it| *it = new);
        }
    }
    let group = |node: u32| {
        let own = groups[node as usize];
        Vec::from_iter((0..groups.len()).filter(|&it| own.is_some() && groups[it] == own))
    };
    let weight = |node| group(node).iter().map(|&it| graph.weights()[it]).sum::<i64>();
    match graph.demand() {
        Demand::Connected => groups.iter().flatten().min() == groups.iter().flatten().max(),
        Demand::Acyclic => !has_cycle,
        Demand::Gates => graph.gates().all(|(item, gate)| {
            let answer = match gate.question {
                Question::AtLeast => weight(gate.node) >= gate.number,
                Question::Heavier => weight(gate.node) >= weight(gate.other) + gate.number,
                Question::Bit => weight(gate.node) & (1 << gate.number) != 0,
                Question::Joined => group(gate.node).contains(&(gate.other as usize)),
                Question::First => group(gate.node).first() == Some(&(gate.node as usize)),
            };
            answer == is_present(&graph.items()[item as usize])
        }),
    }
}

pub fn solutions(program: &Program) -> impl Iterator<Item = Assignment> {
    let values = |bits: u32| Vec::from_iter((0..program.num_vars()).map(|at| bits >> at & 1 == 1));
    (0..1 << program.num_vars())
        .map(move |bits| values(bits).into())
        .filter(|it| is_solution(program, it))
}

/// `None` where the program has no solution.
pub fn brute_force(program: &Program) -> Option<Optima> {
    let mut best: Option<Optima> = None;
    for assignment in solutions(program) {
        let cost = program.cost(&assignment);
        match &mut best {
            Some(best) if best.cost < cost => {}
            Some(best) if best.cost == cost => best.solutions.push(assignment),
            _ => best = Some(Optima { cost, solutions: vec![assignment] }),
        }
    }
    best
}
