//! One engine's answer to a question about the optimal solutions.
//!
//! Distinct solutions are counted by Burnside's lemma: their number is the mean, over the symmetries, of
//! the solutions that each leaves unchanged. Those are counted too, so nothing has to be listed.

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::sync::Arc;

use gridproof_program::{Assignment, Claim, Limit, Meter, Program};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::{Model, Placement};
use num_bigint::BigUint;

use super::census::{Census, Fault};
use super::symmetry::Motion;
use super::{Question, Reader, fold};
use crate::engine::{Engine, Request, Unfinished};
use crate::solve::Solved;
use crate::solve::review::Case;
use crate::solve::shuffle::Shuffled;

/// It owns all that it speaks of, as it goes to the engines' threads.
pub(super) struct Inquiry {
    /// What the program and the motions leave of the memory limit.
    spare_bytes: usize,
    model: Arc<Model>,
    board: Board,
    ground: Arc<Ground>,
    shuffled: Option<Arc<Shuffled>>,
    question: Question,
    optimum: i64,
    /// An optimal solution.
    pub known: Vec<Placement>,
    /// What the only engine has seen of a second one, if it has looked.
    pub second: Option<Option<Assignment>>,
    /// The motions that may be symmetries: they turn the known solution into an optimal one.
    candidates: Vec<Motion>,
}

/// A solution without its helpers.
fn shown<'a>(model: &Model, solution: &'a [Placement]) -> Cow<'a, [Placement]> {
    if !model.has_helpers() {
        return solution.into();
    }
    solution.iter().copied().filter(|&placement| !model.is_helper(placement)).collect()
}

impl Inquiry {
    pub fn new(solved: &Solved<'_>, question: Question, optimum: i64) -> Result<Self, Limit> {
        let (model, ground, shuffled) =
            (solved.setup.model.clone(), solved.buffers.ground.clone(), solved.shuffled.clone());
        let (known, mut meter) = (solved.solution().unwrap_or_default(), solved.meter());
        let case = Case::new((&model, solved.board()), &ground, shuffled.as_deref());
        let mut candidates = Vec::new();
        // The order of a program's variables is no geometry.
        if question == Question::Distinct && model.program_file().is_none() {
            let (value, mut referee) =
                (case.program.objective().value(optimum), Referee::default());
            candidates = Motion::all(case, &mut meter, |motion| {
                // The referee cannot judge an image that lacks its helpers.
                motion.apply(case.placements, &shown(&model, known)).is_some_and(|image| {
                    model.has_helpers()
                        || referee.judge(case.model, case.board, &image) == Ok(value)
                })
            })?;
        }
        let second = match &solved.buffers.runs[..] {
            [only] if solved.first_solution.is_none() => only.outcome.second.clone(),
            _ => None,
        };
        let (board, known, spare_bytes) =
            (solved.board().clone(), known.to_vec(), meter.bytes_left());
        Ok(Self {
            model,
            board,
            ground,
            shuffled,
            question,
            optimum,
            known,
            second,
            candidates,
            spare_bytes,
        })
    }

    pub fn case(&self) -> Case<'_> {
        Case::new((&self.model, &self.board), &self.ground, self.shuffled.as_deref())
    }

    pub fn shown<'a>(&self, solution: &'a [Placement]) -> Cow<'a, [Placement]> {
        shown(&self.model, solution)
    }

    /// For the programs that are derived for one engine.
    pub fn meter<'r>(&self, request: &Request<'r>) -> Meter<'r> {
        Meter::new(request.with_memory_limit(self.spare_bytes), 0)
    }

    pub fn census(&self, engine: &dyn Engine, request: &Request<'_>) -> Result<Census, Fault> {
        match self.question {
            Question::Unique => return self.look_for_another(engine, request),
            Question::Common => return self.find_common(engine, request),
            Question::ByValue => return self.count_by_value(engine, request),
            Question::All | Question::Distinct => {}
        }
        let total = engine.count(self.case().program, self.optimum, request)?;
        if total == BigUint::ZERO {
            return Err(Fault::Refused("it counts no solution, but there is one".into()));
        }
        if self.question == Question::All {
            return Ok(Census::of_all(total));
        }
        let (mut unchanged, mut symmetries) = (total.clone(), vec![Motion::IDENTITY]);
        for motion in &self.candidates {
            let mut meter = self.meter(request);
            let images = motion.on_variables(self.case(), &mut meter)?;
            if let Some(both) = fold::with_image(self.case().program, &images, self.optimum, meter)?
                && self.count_optimal(&both, engine, request)? != total
            {
                continue;
            }
            let folded = fold::unchanged(self.case().program, &images, meter)?;
            unchanged += self.count_optimal(&folded, engine, request)?;
            symmetries.push(motion.name);
        }
        if &unchanged % symmetries.len() != BigUint::ZERO {
            return Err(Fault::Refused("its counts of symmetric solutions do not add up".into()));
        }
        Ok(Census { count: unchanged / symmetries.len(), symmetries, ..Census::of_all(total) })
    }

    fn count_by_value(&self, engine: &dyn Engine, request: &Request<'_>) -> Result<Census, Fault> {
        let (program, counts) =
            (self.case().program, engine.count_by_cost(self.case().program, request)?);
        let Some((_, total)) = counts.first_key_value().filter(|best| *best.0 == self.optimum)
        else {
            return Err(Fault::Refused("the best value that it counts is not the optimum".into()));
        };
        let (count, total) = (counts.values().sum(), Some(total.clone()));
        let by_value =
            counts.into_iter().map(|(cost, count)| (program.objective().value(cost), count));
        Ok(Census { count, total, by_value: Some(by_value.collect()), ..Census::default() })
    }

    /// Shows `reader` each solution, or the first in the order of placements among its images.
    pub fn list(
        &self,
        engine: &dyn Engine,
        request: &Request<'_>,
        reader: &mut Reader<'_>,
    ) -> Result<Census, Fault> {
        let value = self.case().program.objective().value(self.optimum);
        let mut expected = None;
        if self.question == Question::ByValue {
            return Err(Unfinished::Declined("only optimal solutions are listed".into()).into());
        }
        if self.question != Question::All {
            // An engine that cannot list says so before it has counted in vain.
            self.each(engine, request, |_| ControlFlow::Break(()))?;
            expected = Some(self.census(engine, request)?);
        }
        if let Some(census) = expected.take_if(|_| self.question != Question::Distinct) {
            let _ = census.examples.iter().try_for_each(|example| reader(example, value));
            return Ok(census);
        }
        let is_symmetry =
            |motion: &&Motion| expected.iter().any(|it| it.symmetries.contains(&motion.name));
        let symmetries: Vec<_> = self.candidates.iter().filter(is_symmetry).collect();
        let (mut seen, mut shown, mut flow) = (0_u64, 0_u64, ControlFlow::Continue(()));
        self.each(engine, request, |solution| {
            seen += 1;
            let own = self.shown(solution);
            let mut images = symmetries.iter().map(|it| it.apply(self.case().placements, &own));
            if images.all(|image| image.is_none_or(|image| own[..] <= image[..])) {
                shown += 1;
                flow = reader(solution, value);
            }
            flow
        })?;
        let listed = Census { count: shown.into(), ..Census::of_all(seen.into()) };
        match expected {
            _ if flow.is_break() => Err(Limit::Time.into()),
            _ if seen == 0 => Err(Fault::Refused("it lists no solution, but there is one".into())),
            Some(census) if (&census.count, &census.total) != (&listed.count, &listed.total) => {
                Err(Fault::Refused(format!("it counts {census}, but lists {shown} of {seen}")))
            }
            expected => Ok(expected.unwrap_or(listed)),
        }
    }

    /// Shows `visit` the engine's solutions until the referee refuses one.
    pub fn each(
        &self,
        engine: &dyn Engine,
        request: &Request<'_>,
        mut visit: impl FnMut(&[Placement]) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let (mut referee, mut chosen, mut approved) = (Referee::default(), Vec::new(), Ok(()));
        let ended = engine.enumerate(self.case().program, self.optimum, request, &mut |solution| {
            approved = self.approve(solution, &mut referee, &mut chosen);
            if approved.is_ok() { visit(&chosen) } else { ControlFlow::Break(()) }
        });
        approved.and(ended.map_err(Fault::from))
    }

    pub fn approve(
        &self,
        solution: &Assignment,
        referee: &mut Referee,
        chosen: &mut Vec<Placement>,
    ) -> Result<(), Fault> {
        let mut cost = None;
        chosen.clear();
        self.case().judge(solution, referee, chosen, &mut cost).map_err(Fault::Refused)?;
        if cost != Some(self.optimum) {
            return Err(Fault::Refused(
                "it lists a solution whose value is not the optimum".into(),
            ));
        }
        Ok(())
    }

    /// A solution of a narrowed program that is as good as the board's optimum, if it has one.
    pub fn solve_optimal(
        &self,
        program: &Program,
        engine: &dyn Engine,
        request: &Request<'_>,
    ) -> Result<Option<Assignment>, Fault> {
        match engine.solve(program, request).claim {
            Claim::Optimal(best)
                if !program.accepts(&best) || program.cost(&best) < self.optimum =>
            {
                Err(Fault::Refused(
                    "it has an illegal solution, or one that beats the optimum".into(),
                ))
            }
            Claim::Optimal(best) => Ok((program.cost(&best) == self.optimum).then_some(best)),
            Claim::Infeasible => Ok(None),
            Claim::Stopped { limit, .. } if limit != Limit::Own => Err(limit.into()),
            Claim::Declined(why) => Err(Unfinished::Declined(why).into()),
            Claim::Failed(why) => Err(Unfinished::Failed(why).into()),
            _ => Err(Unfinished::Declined("it gave no proof".into()).into()),
        }
    }

    fn count_optimal(
        &self,
        program: &Program,
        engine: &dyn Engine,
        request: &Request<'_>,
    ) -> Result<BigUint, Fault> {
        match self.solve_optimal(program, engine, request)? {
            Some(_) => Ok(engine.count(program, self.optimum, request)?),
            None => Ok(BigUint::ZERO),
        }
    }
}
