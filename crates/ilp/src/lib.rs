//! The ILP family: branch and bound on the linear relaxation.
//!
//! A program becomes a `Model`, which is presolved and cut into blocks. A back end solves each.

mod backend;
mod blocks;
#[cfg(test)]
mod conformance;
mod cutting;
mod dive;
mod domains;
mod fixing;
mod gates;
mod job;
mod jump;
mod knapsack;
mod master;
mod model;
mod pool;
mod presolve;
mod probing;
mod reach;
mod separate;
mod topology;

use std::sync::Arc;

use backend::Backend;
use gridproof_program::{
    Assignment, Builtin, Claim, Engine, Family, Graph, OptionSpec, Options, Outcome, Program,
    Request, Stats, Unfinished, Visitor,
};
use job::{Abort, IlpOptions, Improvement, Job};
use model::Model;
use num_bigint::BigUint;

/// What the model, its columns and its presolved copy take for each variable, row and term.
const BYTES_PER_ITEM: usize = 70;
/// A larger model gets a first solution before presolve, in case the limit comes during it.
const SLOW_TO_PRESOLVE: usize = 200_000;

const OPTIONS: &[OptionSpec] = &[
    OptionSpec::textbook("give the rows straight to the back end; only `presolve` applies"),
    OptionSpec::switch(
        "reductions",
        "fix columns, also by reduced costs, and drop dominated columns and rows",
    ),
    OptionSpec::switch("parts", "solve independent blocks apart, sharing out one linking row"),
    OptionSpec::switch("start", "find solutions by diving and by local search"),
    OptionSpec::switch("probing", "search a block without costs by probing, before any LP"),
    OptionSpec::switch("presolve", "the back end's own presolve"),
];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "ilp",
        family: Family::Ilp,
        summary: "branch and bound on microlp",
        options: OPTIONS,
        in_all: true,
        build: |name, options| Ilp::build(name, Backend::Microlp, options),
    },
    #[cfg(feature = "highs")]
    Builtin {
        name: "ilp-highs",
        family: Family::Ilp,
        summary: "branch and cut on HiGHS",
        options: OPTIONS,
        in_all: true,
        build: |name, options| Ilp::build(name, Backend::Highs, options),
    },
];

struct Ilp {
    name: String,
    options: IlpOptions,
}

impl Ilp {
    fn build(name: String, backend: Backend, options: &Options) -> Arc<dyn Engine> {
        let textbook = options.is_on("textbook");
        let is_on = |key| options.is_on(key) && !textbook;
        let options = IlpOptions {
            backend,
            textbook,
            reductions: is_on("reductions"),
            parts: is_on("parts"),
            start: is_on("start"),
            probing: is_on("probing"),
            backend_presolve: options.is_on("presolve"),
        };
        Arc::new(Self { name, options })
    }

    fn job<'a>(&self, request: &'a Request<'a>) -> Job<'a> {
        let mut stats = Stats::default();
        ["columns", "rows", "calls", "nodes"].into_iter().for_each(|name| stats.add(name, 0));
        Job { options: self.options, request, stats }
    }
}

fn model_of(program: &Program, job: &Job<'_>) -> Result<Model, Abort> {
    let graphs: usize = program.graphs().iter().map(Graph::size).sum();
    let items = program.num_vars() + program.num_rows() + program.num_terms() + graphs;
    job.check_memory(items.saturating_mul(BYTES_PER_ITEM))?;
    job.check_time()?;
    Ok(if job.options.textbook { Model::verbatim(program) } else { Model::new(program) })
}

/// For each column, whether it tells solutions apart.
fn telling(program: &Program) -> Vec<bool> {
    let mut tells = vec![program.distinguishing().is_none(); program.num_vars()];
    program.distinguishing().into_iter().flatten().for_each(|var| tells[var.index()] = true);
    tells
}

impl From<Abort> for Unfinished {
    fn from(abort: Abort) -> Self {
        match abort {
            Abort::Limit(limit) => Self::Stopped(limit),
            Abort::Declined(cause) => Self::Declined(cause),
            Abort::Failed(cause) => Self::Failed(cause),
        }
    }
}

impl Engine for Ilp {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> Family {
        Family::Ilp
    }

    fn backend(&self) -> Option<String> {
        Some(self.options.backend.version())
    }

    fn takes_graphs(&self) -> bool {
        true
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        let mut job = self.job(request);
        let (mut best, mut best_cost, mut bound) = (None, i64::MAX, None);
        let optimum = model_of(program, &job).and_then(|model| {
            let mut listener = |improvement: Improvement<'_>| match improvement {
                Improvement::Incumbent(values) if model.cost(values) < best_cost => {
                    best_cost = model.cost(values);
                    request.publish_solution(best_cost, best.insert(values.to_vec().into()));
                }
                Improvement::DualBound(cost) if Some(cost) > bound => {
                    bound = Some(cost);
                    request.publish_bound(cost);
                }
                _ => {}
            };
            if self.options.start && model.size() > SLOW_TO_PRESOLVE {
                dive::dive(&model).inspect(|values| listener(Improvement::Incumbent(values)));
            }
            if self.options.textbook {
                return master::solve_whole(&model, &mut job, &mut listener);
            }
            master::optimise(&model, true, &mut job, &mut listener)
        });
        let claim = match optimum {
            Ok(Some(values)) => Claim::Optimal(values.into()),
            Ok(None) => Claim::Infeasible,
            Err(Abort::Limit(limit)) => Claim::Stopped { limit, best, bound },
            Err(Abort::Declined(cause)) => Claim::Declined(cause),
            Err(Abort::Failed(cause)) => Claim::Failed(cause),
        };
        Outcome::from(claim).with_stats(job.stats)
    }

    fn enumerate(
        &self,
        program: &Program,
        _optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        let mut job = self.job(request);
        let model = model_of(program, &job)?;
        let mut visit = |values: &[bool]| visit(&Assignment::from(values.to_vec()));
        Ok(pool::each_optimum(&model, &telling(program), &mut job, &mut visit)?)
    }

    fn count(
        &self,
        program: &Program,
        _optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let mut job = self.job(request);
        Ok(pool::count(&model_of(program, &job)?, &telling(program), &mut job)?)
    }
}
