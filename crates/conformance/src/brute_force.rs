//! The right answer for a tiny program, by trying every assignment.

use gridproof_program::{Assignment, Program};

/// The least cost, with every solution that has it.
#[derive(Clone, Debug)]
pub struct Optima {
    pub cost: i64,
    pub solutions: Vec<Assignment>,
}

/// `None` where the program has no solution.
pub fn brute_force(program: &Program) -> Option<Optima> {
    let mut best: Option<Optima> = None;
    for bits in 0..1_u32 << program.num_vars() {
        let values: Vec<bool> = (0..program.num_vars()).map(|at| bits >> at & 1 == 1).collect();
        let assignment = Assignment::from(values);
        if !program.accepts(&assignment) {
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
