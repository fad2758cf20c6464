//! The SAT family: MaxSAT search on an incremental SAT solver.
//!
//! A program becomes a `Problem`, which is simplified and split. Each part is then searched.

mod adder;
mod assemble;
mod clauses;
#[cfg(test)]
mod conformance;
mod context;
mod counter;
mod encode;
mod faults;
mod groups;
mod listing;
mod network;
mod oracle;
mod pairing;
mod problem;
mod refine;
mod residue;
mod search;
mod simplify;
mod split;
mod walk;

use std::sync::Arc;

use assemble::Goal;
pub use clauses::Clauses;
use context::{Context, Grouping, Halt, Progress, Settings};
use encode::AtMostOne;
use gridproof_program::{
    Assignment, Builtin, Claim, CountsByCost, Engine, Family, Graph, Limit, OptionSpec, Options,
    Outcome, Program, Request, Stats, Unfinished, Visitor, list_by_cost,
};
use num_bigint::BigUint;
use oracle::Backend;
use problem::Problem;
use split::Cut;

/// What the problem and its indexes take for each variable, row and term, before any clause is made.
const BYTES_PER_ITEM: usize = 80;
/// A larger problem gets a first solution before it is simplified, in case the limit comes meanwhile.
const SLOW_TO_SIMPLIFY: usize = 200_000;

const OPTIONS: &[OptionSpec] = &[
    OptionSpec::textbook(
        "give the clauses straight to the SAT solver; only `search` and `amo` apply",
    ),
    OptionSpec {
        key: "search",
        values: &["core", "linear"],
        help: "raise the bound core by core, or demand ever cheaper solutions",
    },
    OptionSpec {
        key: "amo",
        values: &["auto", "pairwise", "ladder", "commander", "bitwise", "product"],
        help: "the encoding of at-most-one rows",
    },
    OptionSpec {
        key: "groups",
        values: &["matching", "greedy", "off"],
        help: "how at-most-one rows are chosen to group the objective",
    },
    OptionSpec::switch("minimize", "shrink each core while that is cheap"),
    OptionSpec::switch("exhaust", "raise each new core's bound as far as it goes alone"),
    OptionSpec::switch("stratify", "take heavy costs before light ones"),
    OptionSpec::switch("disjoint", "collect disjoint cores before relaxing any"),
    OptionSpec::switch("start", "find solutions by local search and from the groups"),
    OptionSpec::switch("reductions", "propagate, subsume, and drop dominated variables"),
    OptionSpec::switch("parts", "solve independent parts apart, sharing out one small budget"),
    OptionSpec::switch(
        "caching",
        "count by a search that remembers its components, beside listing",
    ),
];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "sat",
        family: Family::Sat,
        summary: "core-guided MaxSAT on varisat",
        options: OPTIONS,
        in_all: true,
        build: |name, options| Sat::build(name, Backend::Varisat, options),
    },
    #[cfg(feature = "cadical")]
    Builtin {
        name: "sat-cadical",
        family: Family::Sat,
        summary: "core-guided MaxSAT on CaDiCaL",
        options: OPTIONS,
        in_all: true,
        build: |name, options| Sat::build(name, Backend::Cadical, options),
    },
];

struct Sat {
    name: String,
    settings: Settings,
}

impl Sat {
    fn build(name: String, backend: Backend, options: &Options) -> Arc<dyn Engine> {
        let textbook = options.is_on("textbook");
        let is_on = |key| options.is_on(key) && !textbook;
        let settings = Settings {
            backend,
            textbook,
            linear: options.get("search") == "linear",
            at_most_one: match options.get("amo") {
                "pairwise" => AtMostOne::Pairwise,
                "ladder" => AtMostOne::Ladder,
                "commander" => AtMostOne::Commander,
                "bitwise" => AtMostOne::Bitwise,
                "product" => AtMostOne::Product,
                _ => AtMostOne::Auto,
            },
            grouping: match options.get("groups") {
                _ if textbook => Grouping::Off,
                "matching" => Grouping::Matching,
                "greedy" => Grouping::Greedy,
                _ => Grouping::Off,
            },
            minimize: is_on("minimize"),
            exhaust: is_on("exhaust"),
            stratify: is_on("stratify"),
            disjoint: is_on("disjoint"),
            start: is_on("start"),
            reductions: is_on("reductions"),
            parts: is_on("parts"),
            caching: is_on("caching"),
        };
        Arc::new(Self { name, settings })
    }

    /// The problem, and a run whose memory limit is what the problem leaves for clauses.
    fn begin<'a>(
        &self,
        program: &Program,
        request: &Request<'a>,
    ) -> Result<(Problem, Context<'a>), Halt> {
        let graphs: usize = program.graphs().iter().map(Graph::size).sum();
        let items = program.num_vars() + program.num_rows() + program.num_terms() + graphs;
        let left = request.memory_limit.checked_sub(items.saturating_mul(BYTES_PER_ITEM));
        let request = request.with_memory_limit(left.ok_or(Halt::Limit(Limit::Memory))?);
        let context = Context { settings: self.settings, request, stats: Stats::default() };
        context.go_on()?;
        Ok((Problem::new(program), context))
    }
}

/// Keeps the best that has been heard, and publishes each improvement.
struct Record<'a> {
    request: &'a Request<'a>,
    best: Option<(i64, Assignment)>,
    bound: Option<i64>,
}

impl Progress for Record<'_> {
    fn solution(&mut self, cost: i64, values: &[bool]) {
        if self.best.as_ref().is_none_or(|(best, _)| cost < *best) {
            let (_, assignment) = self.best.insert((cost, values.to_vec().into()));
            self.request.publish_solution(cost, assignment);
        }
    }

    fn bound(&mut self, cost: i64) {
        if self.bound < Some(cost) {
            self.bound = Some(cost);
            self.request.publish_bound(cost);
        }
    }
}

impl From<Halt> for Unfinished {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Limit(limit) => Self::Stopped(limit),
            Halt::Broken(cause) => Self::Failed(cause),
        }
    }
}

impl Engine for Sat {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> Family {
        Family::Sat
    }

    fn backend(&self) -> Option<String> {
        Some(self.settings.backend.version())
    }

    fn takes_graphs(&self) -> bool {
        true
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        let mut record = Record { request, best: None, bound: None };
        let mut stats = Stats::default();
        let answer = self.begin(program, request).and_then(|(problem, mut context)| {
            ["variables", "clauses", "calls", "cores"].iter().for_each(|n| context.stats.add(n, 0));
            if self.settings.start
                && problem.size() > SLOW_TO_SIMPLIFY
                && walk::Walk::suits(&problem)
            {
                let mut walk = walk::Walk::new(&problem, request.seed);
                if let Some(values) =
                    walk.improve(i64::MAX, i64::MAX - 1, 5 * problem.size(), request)
                {
                    record.solution(problem.cost(&values), &values);
                }
            }
            let cut = if self.settings.parts { Cut::AcrossBudget } else { Cut::Nothing };
            let answer = if self.settings.textbook {
                search::solve(&problem, Goal::Optimum, &mut context, &mut record)
            } else {
                assemble::solve(problem, cut, Goal::Optimum, &mut context, &mut record)
            };
            stats = context.stats;
            answer
        });
        let claim = match answer {
            Ok(Some(values)) => Claim::Optimal(values.into()),
            Ok(None) => Claim::Infeasible,
            Err(Halt::Limit(limit)) => {
                Claim::Stopped { limit, best: record.best.map(|best| best.1), bound: record.bound }
            }
            Err(Halt::Broken(cause)) => Claim::Failed(cause),
        };
        Outcome::from(claim).with_stats(stats)
    }

    fn enumerate(
        &self,
        program: &Program,
        _optimum: i64,
        request: &Request<'_>,
        visit: &mut Visitor<'_>,
    ) -> Result<(), Unfinished> {
        let (problem, mut context) = self.begin(program, request)?;
        Ok(listing::enumerate(problem, program.distinguishing(), &mut context, visit)?)
    }

    fn count(
        &self,
        program: &Program,
        _optimum: i64,
        request: &Request<'_>,
    ) -> Result<BigUint, Unfinished> {
        let (problem, mut context) = self.begin(program, request)?;
        Ok(listing::count(problem, program.distinguishing(), &mut context)?)
    }

    fn count_by_cost(
        &self,
        program: &Program,
        request: &Request<'_>,
    ) -> Result<CountsByCost, Unfinished> {
        let (problem, context) = self.begin(program, request)?;
        let is_plain = self.settings.caching && program.distinguishing().is_none();
        match is_plain.then(|| listing::count_by_cost(problem, &context)).flatten() {
            None | Some(Err(Halt::Limit(Limit::Memory))) => list_by_cost(self, program, request),
            Some(counted) => Ok(counted?),
        }
    }
}
