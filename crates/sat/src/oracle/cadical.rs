//! CaDiCaL, which is C++.

use std::cell::Cell;
use std::rc::Rc;

use cadical::{Callbacks, Solver};
use gridproof_program::Limit;
use rustsat::types::Lit;

use super::{Halt, Oracle, Request, Verdict};

/// CaDiCaL asks whether to stop about once in this many conflicts.
const CONFLICTS_PER_POLL: usize = 3;

pub(super) struct Cadical<'a> {
    solver: Solver<Interrupter<'a>>,
    polls: Rc<Cell<usize>>,
}

struct Interrupter<'a> {
    request: Request<'a>,
    polls: Rc<Cell<usize>>,
}

impl Callbacks for Interrupter<'_> {
    fn terminate(&mut self) -> bool {
        self.polls.set(self.polls.get() + 1);
        self.request.should_stop()
    }
}

pub(super) fn version() -> String {
    Solver::<Interrupter<'_>>::new().signature().replace('-', " ")
}

impl<'a> Cadical<'a> {
    pub fn new(request: Request<'a>) -> Self {
        let polls = Rc::default();
        let mut solver = Solver::new();
        solver.set_callbacks(Some(Interrupter { request, polls: Rc::clone(&polls) }));
        Self { solver, polls }
    }
}

impl Oracle for Cadical<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.solver.add_clause(clause.iter().map(|lit| lit.to_ipasir()));
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Verdict, Halt> {
        match self.solver.solve_with(assumptions.iter().map(|lit| lit.to_ipasir())) {
            Some(true) => Ok(Verdict::Satisfiable),
            Some(false) => {
                let failed = assumptions.iter().filter(|lit| self.solver.failed(lit.to_ipasir()));
                Ok(Verdict::Core(failed.copied().collect()))
            }
            None => Err(Halt::Limit(Limit::Time)),
        }
    }

    fn model(&self, num_vars: usize) -> Vec<bool> {
        let known = self.solver.max_variable();
        let value = |var: i32| var <= known && self.solver.value(var) == Some(true);
        (1..=num_vars as i32).map(value).collect()
    }

    fn effort(&self) -> usize {
        self.polls.get() * CONFLICTS_PER_POLL
    }
}
