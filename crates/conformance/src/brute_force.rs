//! The right answer for a tiny program, by trying every assignment.

use gridproof_program::{Assignment, Graph, Node, Program};

/// The least cost, with every solution that has it.
#[derive(Clone, Debug)]
pub struct Optima {
    pub cost: i64,
    pub solutions: Vec<Assignment>,
}

/// As [`Program::accepts`], with a check of connectivity that shares no code with it.
pub fn is_solution(program: &Program, assignment: &Assignment) -> bool {
    assignment.len() == program.num_vars()
        && program.rows().all(|row| row.holds(assignment))
        && program.graphs().iter().all(|graph| is_connected(graph, assignment))
}

/// Each edge between present nodes gives their two groups one name.
fn is_connected(graph: &Graph, assignment: &Assignment) -> bool {
    let is_present = |node: &Node| node.is_none_or(|it| assignment[it.var] == it.value);
    let nodes = graph.nodes().iter().enumerate();
    let mut groups: Vec<_> = nodes.map(|(at, node)| is_present(node).then_some(at)).collect();
    for (a, b) in graph.edges() {
        if let (Some(old), Some(new)) = (groups[a as usize], groups[b as usize]) {
            groups.iter_mut().flatten().filter(|it| **it == old).for_each(|it| *it = new);
        }
    }
    groups.iter().flatten().min() == groups.iter().flatten().max()
}

/// `None` where the program has no solution.
pub fn brute_force(program: &Program) -> Option<Optima> {
    let mut best: Option<Optima> = None;
    for bits in 0..1_u32 << program.num_vars() {
        let values: Vec<bool> = (0..program.num_vars()).map(|at| bits >> at & 1 == 1).collect();
        let assignment = Assignment::from(values);
        if !is_solution(program, &assignment) {
            continue;
        }
        let cost = program.cost(&assignment);
        match &mut best {
            Some(best) if best.cost < cost => {}
            Some(best) if best.cost == cost => best.solutions.push(assignment),
            _ => best = Some(Optima { cost, solutions: vec![assignment] }),
        }
    }
    best
}
