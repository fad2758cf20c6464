//! The SAT family's own form of a program: weighted literals that must fit in a room.

use gridproof_program::{Program, Relation, Row};
use rustsat::types::Lit;
use smallvec::SmallVec;

use super::network::Network;

/// The weights of the true literals add up to at most `room`. Weights are positive, and the
/// variables ascend.
#[derive(Clone, Debug)]
pub(super) struct Constraint {
    pub terms: SmallVec<[(Lit, i64); 3]>,
    pub room: i64,
}

pub(super) fn literal(var: usize, value: bool) -> Lit {
    Lit::new(var as u32, !value)
}

pub(super) fn holds(lit: Lit, values: &[bool]) -> bool {
    values[lit.vidx()] == lit.is_pos()
}

impl Constraint {
    /// One for each side of the row that can be broken.
    pub fn all_of(row: Row<'_>) -> impl Iterator<Item = Self> {
        let signs: &[i64] = match row.relation() {
            Relation::AtMost => &[1],
            Relation::AtLeast => &[-1],
            Relation::Equal => &[1, -1],
        };
        signs.iter().filter_map(move |sign| {
            let signed = row.terms().map(|(var, weight)| (var.index(), sign * weight));
            let negative: i64 = signed.clone().map(|(_, weight)| weight.min(0)).sum();
            let terms = signed.map(|(var, weight)| (literal(var, weight > 0), weight.abs()));
            let mut constraint = Self { terms: terms.collect(), room: sign * row.rhs() - negative };
            constraint.tighten().then_some(constraint)
        })
    }

    pub fn lits(&self) -> impl ExactSizeIterator<Item = Lit> + Clone + '_ {
        self.terms.iter().map(|&(lit, _)| lit)
    }

    pub fn total(&self) -> i64 {
        self.terms.iter().map(|&(_, weight)| weight).sum()
    }

    pub fn load(&self, values: &[bool]) -> i64 {
        self.terms.iter().filter(|(lit, _)| holds(*lit, values)).map(|&(_, weight)| weight).sum()
    }

    fn is_unweighted(&self) -> bool {
        self.terms.iter().all(|&(_, weight)| weight == 1)
    }

    /// Whether it only forbids that all of its literals are true.
    pub fn is_clause(&self) -> bool {
        self.room + 1 == self.terms.len() as i64 && self.is_unweighted()
    }

    pub fn is_at_most_one(&self) -> bool {
        self.room == 1 && self.is_unweighted()
    }

    /// Makes the weights small without changing the solutions. False if it can never be broken.
    pub fn tighten(&mut self) -> bool {
        // The false literals must weigh at least `excess`, so more than that is no use to any one.
        let excess = self.total() - self.room;
        if excess <= 0 {
            return false;
        }
        let mut divisor = 0;
        for (_, weight) in &mut self.terms {
            *weight = excess.min(*weight);
            if divisor != 1 {
                divisor = gcd(*weight, divisor);
            }
        }
        self.room = self.total() - excess;
        if divisor > 1 {
            self.terms.iter_mut().for_each(|(_, weight)| *weight /= divisor);
            self.room = self.room.div_euclid(divisor);
        }
        true
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// Minimise the costs of the true variables, under constraints.
#[derive(Clone, Debug, Default)]
pub(super) struct Problem {
    pub costs: Vec<i64>,
    pub constraints: Vec<Constraint>,
    pub networks: Vec<Network>,
}

impl Problem {
    pub fn new(program: &Program) -> Self {
        let constraints = program.rows().flat_map(Constraint::all_of).collect();
        let networks = program.graphs().iter().map(Network::new).collect();
        Self { costs: program.costs().to_vec(), constraints, networks }
    }

    pub fn num_vars(&self) -> usize {
        self.costs.len()
    }

    /// Variables and terms together.
    pub fn size(&self) -> usize {
        self.num_vars() + self.constraints.iter().map(|each| each.terms.len()).sum::<usize>()
    }

    pub fn cost(&self, values: &[bool]) -> i64 {
        self.costs.iter().zip(values).map(|(cost, &value)| cost * i64::from(value)).sum()
    }

    /// The least cost if there were no constraints.
    pub fn floor(&self) -> i64 {
        self.costs.iter().map(|&cost| cost.min(0)).sum()
    }

    pub fn accepts(&self, values: &[bool]) -> bool {
        self.constraints.iter().all(|constraint| constraint.load(values) <= constraint.room)
            && self.networks.iter().all(|network| network.is_met_by(values))
    }
}

/// One appearance of a variable.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrence {
    pub constraint: usize,
    /// How much the constraint's load grows when the variable turns from false to true.
    pub change: i64,
}

/// Where each variable appears, by ascending constraint.
pub(super) struct Occurrences {
    starts: Vec<usize>,
    entries: Vec<Occurrence>,
}

impl Occurrences {
    pub fn new(problem: &Problem) -> Self {
        let mut starts = vec![0; problem.num_vars() + 1];
        for lit in problem.constraints.iter().flat_map(Constraint::lits) {
            starts[lit.vidx()] += 1;
        }
        for var in 1..starts.len() {
            starts[var] += starts[var - 1];
        }
        let mut entries = vec![Occurrence::default(); starts[problem.num_vars()]];
        for (constraint, each) in problem.constraints.iter().enumerate().rev() {
            for &(lit, weight) in &each.terms {
                starts[lit.vidx()] -= 1;
                let change = if lit.is_pos() { weight } else { -weight };
                entries[starts[lit.vidx()]] = Occurrence { constraint, change };
            }
        }
        Self { starts, entries }
    }

    pub fn of(&self, var: usize) -> &[Occurrence] {
        &self.entries[self.starts[var]..self.starts[var + 1]]
    }
}
