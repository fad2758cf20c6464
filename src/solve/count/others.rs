//! The search for optimal solutions that differ from the known one.

use std::ops::ControlFlow;

use gridproof_program::Literal;
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::model::Placement;

use super::census::{Census, Fault};
use super::fold;
use super::inquiry::Inquiry;
use crate::engine::{Engine, Request, Unfinished};

impl Inquiry {
    /// Whether there is a second solution.
    pub fn look_for_another(
        &self,
        engine: &dyn Engine,
        request: &Request<'_>,
    ) -> Result<Census, Fault> {
        if let Some(second) = &self.second {
            let mut examples = vec![self.known.clone()];
            if let Some(solution) = second {
                self.approve(solution, &mut Referee::default(), examples.push_mut(Vec::new()))?;
                if self.shown(&examples[1]) == self.shown(&self.known) {
                    return Err(Fault::Refused("it lists a solution twice".into()));
                }
            }
            return Ok(Census::of_examples(examples));
        }
        let (mut other, mut has_listed) = (None, false);
        let listed = self.each(engine, request, |solution| {
            has_listed = true;
            other = (self.shown(solution) != self.shown(&self.known)).then(|| solution.to_vec());
            if other.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        match listed {
            Err(Fault::Unfinished(Unfinished::Declined(_))) => {
                other = self.differing(&self.all_shown(), engine, request)?
            }
            Ok(()) if !has_listed => {
                return Err(Fault::Refused("it lists no solution, but there is one".into()));
            }
            listed => listed?,
        }
        Ok(Census::of_examples([self.known.clone()].into_iter().chain(other).collect()))
    }

    /// The placements on which all optimal solutions agree. Each solution that is found rules out at least one.
    pub fn find_common(&self, engine: &dyn Engine, request: &Request<'_>) -> Result<Census, Fault> {
        let (placements, mut agreed) = (self.case().placements, self.all_shown());
        let mut examples = vec![self.known.clone()];
        let has = |solution: &[Placement], placement: &Placement| {
            solution.binary_search(placement).is_ok()
        };
        while let Some(other) = self.differing(&agreed, engine, request)? {
            agreed.retain(|&at| {
                has(&other, &placements.at(at)) == has(&self.known, &placements.at(at))
            });
            examples.truncate(1);
            examples.push(other);
        }
        let common =
            agreed.into_iter().map(|at| placements.at(at)).partition(|it| has(&self.known, it));
        Ok(Census { common: Some(common), ..Census::of_examples(examples) })
    }

    /// The positions of the placements that tell solutions apart.
    fn all_shown(&self) -> Vec<usize> {
        let case = self.case();
        (0..case.placements.len())
            .filter(|&at| !case.model.is_helper(case.placements.at(at)))
            .collect()
    }

    /// An optimal solution that differs from the known one in one of the placements at these positions.
    fn differing(
        &self,
        positions: &[usize],
        engine: &dyn Engine,
        request: &Request<'_>,
    ) -> Result<Option<Vec<Placement>>, Fault> {
        let case = self.case();
        let as_known = |&at: &usize| Literal {
            var: case.var(at),
            value: self.known.binary_search(&case.placements.at(at)).is_ok(),
        };
        let others = fold::without(
            case.program,
            &Vec::from_iter(positions.iter().map(as_known)),
            self.meter(request),
        )?;
        let (solution, mut chosen) = (self.solve_optimal(&others, engine, request)?, Vec::new());
        solution
            .map(|it| self.approve(&it, &mut Referee::default(), &mut chosen).map(|()| chosen))
            .transpose()
    }
}
