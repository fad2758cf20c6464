//! The branch-and-bound solvers behind good_lp. They compute in floating point, so what they find is
//! rounded and checked in integers.

#[cfg(feature = "highs")]
mod highs;
mod microlp;
mod precision;

use good_lp::{Expression, ProblemVariables, Solver, SolverModel, Variable, variable};
use precision::Magnitude;

use super::job::{Abort, Improvement, Job, Listener, Optimum};
use super::model::{Model, common_divisor};

const BYTES_PER_ITEM: usize = 200;

#[derive(Clone, Copy)]
pub(super) enum Backend {
    Microlp,
    #[cfg(feature = "highs")]
    Highs,
}

/// What is known of a model before it is solved.
#[derive(Clone)]
pub(super) struct Known {
    /// No solution costs less.
    pub bound: i64,
    pub best: Option<Vec<bool>>,
}

impl Known {
    pub const NOTHING: Self = Self { bound: i64::MIN, best: None };
}

/// An optimum of the linear relaxation, with a multiplier for each row.
pub(super) struct Vertex {
    pub values: Vec<f64>,
    pub duals: Vec<f64>,
}

/// The common divisor of the costs and the size of the numbers, if a back end can take the model.
fn admit(model: &Model, job: &mut Job<'_>) -> Result<(i64, Magnitude), Abort> {
    let unit = common_divisor(model.costs.iter().copied());
    let magnitude = Magnitude::of(model, unit);
    if !magnitude.is_within(microlp::LARGEST) {
        let cause = "floating point is not exact with a weight or cost above 10^9, \
                     or a sum of them above 10^12";
        return Err(Abort::Declined(cause.into()));
    }
    job.check_memory(model.size().saturating_mul(BYTES_PER_ITEM))?;
    job.stats.add("columns", model.width() as u64);
    job.stats.add("rows", model.rows.len() as u64);
    job.stats.add("calls", 1);
    Ok((unit, magnitude))
}

impl Backend {
    pub fn lacks_fixing(self) -> bool {
        matches!(self, Self::Microlp)
    }

    /// There is none if the relaxation is infeasible.
    pub fn relax(self, model: &Model, job: &mut Job<'_>) -> Result<Option<Vertex>, Abort> {
        let (unit, _) = admit(model, job)?;
        microlp::relax(model, unit, job)
    }

    pub fn version(self) -> String {
        match self {
            Self::Microlp => "microlp 0.9".to_owned(),
            #[cfg(feature = "highs")]
            Self::Highs => highs::version(),
        }
    }

    /// The model has no graphs. Only solutions cheaper than the known one are passed on.
    pub fn optimise(
        self,
        model: &Model,
        known: Known,
        job: &mut Job<'_>,
        to: &mut Listener<'_>,
    ) -> Optimum {
        job.check_time()?;
        if model.width() == 0 {
            return Ok(model.is_met_by(&[]).then(Vec::new));
        } else if model.rows.is_empty() && !job.options.textbook {
            return Ok(Some(model.costs.iter().map(|&cost| cost < 0).collect()));
        }
        let (unit, magnitude) = admit(model, job)?;
        let best = known.best.map(|values| (model.cost(&values), values));
        let mut exchange =
            Exchange { model, unit, magnitude, listener: to, best, bound: known.bound };
        match self {
            #[cfg(feature = "highs")]
            Self::Highs if magnitude.is_within(highs::LARGEST) => {
                highs::optimise(&mut exchange, job)
            }
            _ => microlp::optimise(&mut exchange, job),
        }
    }
}

/// Carries a model into floating point, and results back.
struct Exchange<'a, 'l> {
    model: &'a Model,
    /// Costs are divided by this.
    unit: i64,
    magnitude: Magnitude,
    listener: &'a mut Listener<'l>,
    best: Option<(i64, Vec<bool>)>,
    bound: i64,
}

impl Exchange<'_, '_> {
    /// The solver's first columns are the model's, in order.
    fn formulate<S: Solver>(&self, solver: S) -> S::Model {
        let mut variables = ProblemVariables::new();
        let columns: Vec<Variable> = variables.add_vector(variable().binary(), self.model.width());
        let costs = self.model.costs.iter().map(|cost| cost / self.unit).enumerate();
        let mut problem = variables.minimise(sum(&columns, costs)).using(solver);
        for row in &self.model.rows {
            let left = || sum(&columns, row.terms.iter().copied());
            let sides = match (row.lower.map(|n| n as f64), row.upper.map(|n| n as f64)) {
                (Some(lower), Some(upper)) if lower == upper => [Some(left().eq(lower)), None],
                (lower, upper) => [lower.map(|n| left().geq(n)), upper.map(|n| left().leq(n))],
            };
            for side in sides.into_iter().flatten() {
                problem.add_constraint(side);
            }
        }
        problem
    }

    fn best_cost(&self) -> i64 {
        self.best.as_ref().map_or(i64::MAX, |&(cost, _)| cost)
    }

    /// Keeps a solution, and passes it on, if it is the best so far.
    fn offer(&mut self, values: Vec<bool>) {
        let cost = self.model.cost(&values);
        if cost < self.best_cost() {
            (self.listener)(Improvement::Incumbent(&values));
            self.best = Some((cost, values));
        }
    }

    /// Rounds the solver's solution, checks it exactly, and offers it. Returns its cost.
    fn round(&mut self, values: impl Iterator<Item = f64>) -> Result<i64, Abort> {
        let values: Vec<bool> = values.take(self.model.width()).map(|value| value > 0.5).collect();
        if !self.model.is_met_by(&values) {
            return Err(Abort::Failed("the back end's solution breaks a row once rounded".into()));
        }
        let cost = self.model.cost(&values);
        self.offer(values);
        Ok(cost)
    }

    /// The best solution, now that the solver has proved that none costs less than `least`.
    fn conclude(&mut self, least: i64) -> Optimum {
        match self.best.take() {
            Some((cost, values)) if cost == least => Ok(Some(values)),
            _ => Err(Abort::Failed("a solution is cheaper than the back end's bound".into())),
        }
    }

    /// Passes on a bound, rounded up after an allowance for the solver's tolerances.
    fn dual_bound(&mut self, bound: f64) {
        // Large costs of both signs leave their round-off in a small bound.
        let round_off = 1e-13 * self.magnitude.sum as f64;
        let safe = (bound - 1e-4 - 1e-7 * bound.abs() - round_off).ceil();
        if let Some(bound) = (safe as i64).checked_mul(self.unit).filter(|_| safe.is_finite())
            && bound > self.bound
        {
            self.bound = bound;
            (self.listener)(Improvement::DualBound(bound));
        }
    }
}

fn sum(columns: &[Variable], terms: impl ExactSizeIterator<Item = (usize, i64)>) -> Expression {
    let mut sum = Expression::with_capacity(terms.len());
    terms.for_each(|(column, weight)| sum.add_mul(weight as f64, columns[column]));
    sum
}
