//! Keeps the proof's constraints in step with the normal form, through the reductions.

use gridproof_program::{Program, Relation};

use super::Unproved;
use super::dominance::Dominance;
use super::log::{Id, Log, origin};
use crate::problem::{Constraint, Lit, Problem, Source};
use crate::reduce::{Reason, Reduction};

/// For each half of each row of the program, the constraint of the proof that now states it.
pub(super) struct RowIds(Vec<[Id; 2]>);

impl RowIds {
    /// The ids that the checker gives as it reads the program: two for an equality.
    pub fn new(program: &Program) -> Self {
        let mut last = 0;
        let ids = program.rows().map(|row| {
            let first = last + 1;
            last = first + Id::from(row.relation() == Relation::Equal);
            [first, last]
        });
        Self(ids.collect())
    }

    /// How many constraints the checker reads, as long as none was restated.
    pub fn count(&self) -> Id {
        self.0.last().map_or(0, |ids| ids[1])
    }

    pub fn of(&self, source: Source) -> Id {
        self.0[source.row.index()][usize::from(source.at_most)]
    }

    fn replace(&mut self, source: Source, id: Id) {
        self.0[source.row.index()][usize::from(source.at_most)] = id;
    }
}

/// The unit clauses of the variables that a reduction fixed.
pub(super) struct Units(Vec<Id>);

impl Units {
    /// Derives them. The checker finds for itself what forces a variable.
    pub fn derive(
        log: &mut Log<'_>,
        rows: &RowIds,
        program: &Program,
        problem: &Problem,
        reduction: &Reduction,
    ) -> Result<Self, Unproved> {
        let dominance = Dominance::new(program, problem, rows);
        let mut ids = vec![0; problem.num_vars()];
        for (lit, reason) in &reduction.steps {
            ids[lit.var()] = match reason {
                Reason::Forced => log.clause([origin(problem, *lit)], &[]),
                Reason::Dominated(substitutes) => dominance.derive(log, !*lit, substitutes),
            };
            log.drain()?;
        }
        Ok(Self(ids))
    }

    /// The multiples that add up to what the fixed variables cost.
    pub fn costs(&self, problem: &Problem, reduction: &Reduction) -> Vec<(Id, i128)> {
        let paid = (0..problem.num_vars()).filter(|&var| reduction.values[var] == Some(true));
        paid.map(|var| (self.0[var], problem.costs[var].into())).collect()
    }

    /// Derives each open constraint term for term as a part has it, since sums rely on the weights.
    pub fn restate(
        &self,
        log: &mut Log<'_>,
        ids: &mut RowIds,
        program: &Program,
        problem: &Problem,
        reduction: &Reduction,
    ) -> Result<(), Unproved> {
        let open = problem.constraints().zip(&reduction.needs).filter(|(_, need)| **need > 0);
        for (constraint, &need) in open {
            let value = |lit: Lit| reduction.values[lit.var()].map(|it| it == lit.is_positive());
            let row = program.row(constraint.source.row);
            if row.is_unit() && constraint.lits.iter().all(|&lit| value(lit).is_none()) {
                continue;
            }
            log.word("pol").number(ids.of(constraint.source));
            if !row.is_unit() {
                simplify(log, row.terms().map(|term| term.1.abs()), degree_of(program, constraint));
            }
            let mut falsified = 0_usize;
            for (lit, weight) in constraint.terms().filter(|term| value(term.0) == Some(false)) {
                log.number(self.0[lit.var()]).times(weight.into());
                falsified += 1;
                (0..falsified.trailing_zeros()).for_each(|_| _ = log.word(" +"));
            }
            (0..falsified.count_ones()).for_each(|_| _ = log.word(" +"));
            for &lit in constraint.lits.iter().filter(|&&lit| value(lit) == Some(true)) {
                log.variable(origin(problem, lit)).word(" w");
            }
            let free = constraint.terms().filter(|term| value(term.0).is_none());
            simplify(log, free.map(|term| term.1), need);
            ids.replace(constraint.source, log.derive());
            log.drain()?;
        }
        Ok(())
    }
}

/// The degree that a constraint had before its weights were simplified.
fn degree_of(program: &Program, constraint: Constraint<'_>) -> i64 {
    let row = program.row(constraint.source.row);
    let sign = if constraint.source.at_most { -1 } else { 1 };
    sign * row.rhs() - row.terms().map(|term| (sign * term.1).min(0)).sum::<i64>()
}

/// Continues a `pol` line with what [`Problem::add`] does to these weights.
fn simplify(log: &mut Log<'_>, weights: impl Iterator<Item = i64>, degree: i64) {
    let mut capped = weights.map(|weight| weight.min(degree));
    log.word(" s");
    if let Some(common) = capped.next()
        && common > 1
        && capped.all(|weight| weight == common)
    {
        log.number(common).word(" d");
    }
}
