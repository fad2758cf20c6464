//! Lists and counts the optimal solutions, part by part.

use gridproof_program::{Assignment, Program, Request, Stats, Unfinished, Var, Visitor};
use num_bigint::BigUint;

use super::index::Index;
use super::lister::{Lister, check_time};
use super::tighten::Packings;
use super::{Settings, cliques};
use crate::parts::split;
use crate::pipeline::solve_by_parts;
use crate::problem::{Problem, least_cost};
use crate::reduce::{Keep, Reduction, reduce};
use crate::task::{Halt, Known, Task};

/// A program's optimal solutions: its fixed values, with any optimal solution of each part.
pub(super) struct Product<'a> {
    settings: &'a Settings,
    request: &'a Request<'a>,
    distinguishing: Option<&'a [Var]>,
    fixed: Vec<bool>,
    /// Each part with its optimum, smallest first.
    parts: Vec<(Problem, i64)>,
}

impl<'a> Product<'a> {
    /// `None` if no solution costs `optimum`.
    pub fn new(
        program: &'a Program,
        optimum: i64,
        settings: &'a Settings,
        request: &'a Request<'a>,
    ) -> Result<Option<Self>, Unfinished> {
        let problem = Problem::from_program(program);
        let reduction = match settings.preparation.reduce {
            true => reduce(&problem, Keep::Everything, request),
            false => Reduction::none(&problem),
        };
        if reduction.conflict.is_some() {
            return Ok(None);
        }
        check_time(request)?;
        let values: Vec<bool> = reduction.values.iter().map(|&value| value == Some(true)).collect();
        let mut fixed = vec![false; values.len()];
        problem.write_back(&values, &mut fixed);

        let mut left = optimum - least_cost(program) - reduction.cost(&problem);
        let mut small = split(&problem, &reduction, settings.preparation.split);
        let largest = small.pop();
        let mut parts = Vec::new();
        for part in small {
            let Some(least) = optimum_of(&part, settings, request)? else { return Ok(None) };
            left -= least;
            parts.push((part, least));
        }
        parts.extend(largest.map(|part| (part, left)));
        for (part, optimum) in &mut parts {
            check_time(request)?;
            if settings.cliques
                && let Some(merged) = cliques::merge(&Index::new(part))
            {
                *part = merged;
            }
            if settings.packing
                && *optimum > 0
                && let packings = Packings::find(&Index::new(part))
                && packings.bound == *optimum
            {
                (*part, *optimum) = (packings.without_costs(part), 0);
            }
        }
        let distinguishing = program.distinguishing();
        Ok((left >= 0).then_some(Self { settings, request, distinguishing, fixed, parts }))
    }

    pub fn count(&self) -> Result<BigUint, Unfinished> {
        let mut product = BigUint::from(1_u8);
        for (part, optimum) in &self.parts {
            let index = Index::new(part);
            let mut lister =
                Lister::new(&index, *optimum, self.distinguishing, self.settings, self.request);
            let mut count = 0_u64;
            while lister.next()? {
                count += 1;
            }
            product *= count;
        }
        Ok(product)
    }

    /// Runs through the parts' solutions like an odometer.
    pub fn list(&self, visit: &mut Visitor<'_>) -> Result<(), Unfinished> {
        let indexes: Vec<_> = self.parts.iter().map(|(part, _)| Index::new(part)).collect();
        let mut values = self.fixed.clone();
        let mut listers = Vec::new();
        for (index, (part, optimum)) in indexes.iter().zip(&self.parts) {
            let mut lister =
                Lister::new(index, *optimum, self.distinguishing, self.settings, self.request);
            if !lister.next()? {
                return Ok(());
            }
            part.write_back(&lister.values, &mut values);
            listers.push((lister, part));
        }
        'solutions: while visit(&Assignment::from(values.clone())).is_continue() {
            check_time(self.request)?;
            for at in 0..listers.len() {
                if listers[at].0.next()? {
                    for (lister, _) in &mut listers[..at] {
                        lister.rewind();
                        lister.next()?;
                    }
                    for (lister, part) in &listers[..=at] {
                        part.write_back(&lister.values, &mut values);
                    }
                    continue 'solutions;
                }
            }
            break;
        }
        Ok(())
    }
}

fn optimum_of(
    part: &Problem,
    settings: &Settings,
    request: &Request<'_>,
) -> Result<Option<i64>, Unfinished> {
    if !part.has_costs() {
        return Ok(Some(0));
    }
    let (mut stats, mut ignore) = (Stats::default(), |_: &Known| {});
    let mut task = Task::new(part, Known::default(), request, &mut stats, &mut ignore);
    match solve_by_parts(&mut task, settings.preparation, settings) {
        Ok(()) => Ok(task.into_known().best.map(|best| best.cost)),
        Err(Halt::Limit(limit)) => Err(Unfinished::Stopped(limit)),
        Err(halt) => Err(Unfinished::Failed(format!("the search ended early: {halt:?}"))),
    }
}
