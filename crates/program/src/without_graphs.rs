//! Lets an engine that knows only rows solve programs with graphs.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::spanning::Spanned;
use crate::{
    Assignment, Claim, CountsByCost, Demand, Engine, Family, Meter, Observer, Outcome, Program,
    Request, Unfinished, Visitor,
};

/// An engine that is handed [`Spanned`] programs.
pub struct WithoutGraphs(Arc<dyn Engine>);

impl WithoutGraphs {
    /// An engine that takes graphs: this one if it does, and else this one behind the encoding.
    pub fn where_needed(engine: Arc<dyn Engine>) -> Arc<dyn Engine> {
        if engine.takes_graphs() { engine } else { Arc::new(Self(engine)) }
    }

    /// The same for an engine that takes at most the graphs that must be connected.
    pub fn beyond_connectivity(engine: Arc<dyn Engine>) -> Arc<dyn Engine> {
        Arc::new(Self(engine))
    }

    fn takes(&self, program: &Program) -> bool {
        let mut graphs = program.graphs().iter();
        graphs.all(|graph| self.0.takes_graphs() && graph.demand() == Demand::Connected)
    }

    /// Asks the engine about the solutions of a program, or of the rows that stand for it.
    fn ask<T>(
        &self,
        program: &Program,
        request: &Request<'_>,
        ask: impl FnOnce(&Program, &Request<'_>) -> Result<T, Unfinished>,
    ) -> Result<T, Unfinished> {
        if program.distinguishing().is_some() && !self.0.takes_graphs() {
            let cause = "it cannot count solutions that differ only in helpers as one";
            return Err(Unfinished::Declined(cause.into()));
        } else if self.takes(program) {
            return ask(program, request);
        }
        let mut meter = Meter::new(*request, 0);
        let spanned = Spanned::new(program, &mut meter).map_err(Unfinished::Stopped)?;
        ask(&spanned.program, &Request { observer: None, start: None, ..meter.rest() })
    }
}

/// The way back from the encoding's assignments to the original's.
struct Projection<'a> {
    from: usize,
    to: usize,
    observer: Option<&'a dyn Observer>,
}

impl Projection<'_> {
    /// One of the wrong length is left for the referee to refuse.
    fn apply(&self, assignment: &Assignment) -> Assignment {
        let kept = if assignment.len() == self.from { self.to } else { assignment.len() };
        assignment.values()[..kept].to_vec().into()
    }
}

impl Observer for Projection<'_> {
    fn solution(&self, cost: i64, assignment: &Assignment) {
        self.observer.inspect(|observer| observer.solution(cost, &self.apply(assignment)));
    }

    fn bound(&self, cost: i64) {
        self.observer.inspect(|observer| observer.bound(cost));
    }
}

impl Engine for WithoutGraphs {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn family(&self) -> Family {
        self.0.family()
    }

    fn backend(&self) -> Option<String> {
        self.0.backend()
    }

    fn takes_graphs(&self) -> bool {
        true
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        if self.takes(program) {
            return self.0.solve(program, request);
        }
        let mut meter = Meter::new(*request, 0);
        let spanned = match Spanned::new(program, &mut meter) {
            Ok(spanned) => spanned.program,
            Err(limit) => return Claim::Stopped { limit, best: None, bound: None }.into(),
        };
        let (from, to) = (spanned.num_vars(), program.num_vars());
        let back = Projection { from, to, observer: request.observer };
        let observer = request.observer.map(|_| &back as &dyn Observer);
        // A start has no values for the variables of the encoding.
        let mut outcome =
            self.0.solve(&spanned, &Request { observer, start: None, ..meter.rest() });
        if let Claim::Optimal(best) | Claim::Stopped { best: Some(best), .. } = &mut outcome.claim {
            *best = back.apply(best);
        }
        outcome.witness.take_if(|witness| {
            witness.multipliers.iter().any(|(row, _)| row.index() >= program.num_rows())
        });
        outcome
    }

    fn enumerate(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        self.ask(program, request, |rows, request| {
            let back = Projection { from: rows.num_vars(), to: program.num_vars(), observer: None };
            self.0.enumerate(rows, optimum, request, &mut |solution| visit(&back.apply(solution)))
        })
    }

    fn count(
        &self,
        program: &Program,
        optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        self.ask(program, request, |rows, request| self.0.count(rows, optimum, request))
    }

    fn count_by_cost(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> Result<CountsByCost, Unfinished> {
        self.ask(program, request, |rows, request| self.0.count_by_cost(rows, request))
    }
}
