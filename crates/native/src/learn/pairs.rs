//! The constraints in which one false literal makes all others true: clauses of two, and at-most-one rows.
//!
//! They need no watches and no counters, and their reasons are a single literal, so they go first.

use smallvec::SmallVec;

use super::by_lit::ByLit;
use super::trail::{Propagated, Trail};
use crate::problem::{Lit, Problem};

pub(super) struct Pairs {
    /// For each literal, those that are true if it is false.
    implied: Vec<SmallVec<[Lit; 4]>>,
    /// For each literal, where the longer rows that hold it start and end in `members`.
    rows: ByLit<(u32, u32)>,
    members: Vec<Lit>,
}

impl Pairs {
    pub fn new(problem: &Problem, num_vars: usize) -> Self {
        let rows = problem.constraints().filter(|row| row.is_at_most_one()).map(|row| row.lits);
        let long = rows.clone().filter(|lits| lits.len() > 2);
        let members = long.clone().flatten().copied().collect();
        let spans = long.scan(0, |end, lits| {
            *end += lits.len() as u32;
            Some((lits, (*end - lits.len() as u32, *end)))
        });
        let entries = spans.flat_map(|(lits, span)| lits.iter().map(move |&lit| (lit, span)));
        let mut pairs = Self {
            implied: vec![SmallVec::new(); 2 * num_vars],
            rows: ByLit::new(num_vars, entries),
            members,
        };
        rows.filter(|lits| lits.len() == 2).for_each(|lits| pairs.add(lits[0], lits[1]));
        pairs
    }

    pub fn add_var(&mut self) {
        self.implied.resize(self.implied.len() + 2, SmallVec::new());
        self.rows.add_var();
    }

    /// Adds the clause of two literals.
    pub fn add(&mut self, one: Lit, other: Lit) {
        self.implied[one.index()].push(other);
        self.implied[other.index()].push(one);
    }

    #[inline]
    pub fn propagate(&self, trail: &mut Trail, fallen: Lit) -> Propagated {
        let implied = &self.implied[fallen.index()];
        trail.work += 10 + 2 * implied.len() as u64;
        for &lit in implied {
            trail.imply(lit, fallen)?;
        }
        for &(start, end) in self.rows.of(fallen) {
            let row = &self.members[start as usize..end as usize];
            trail.work += 5 + 2 * row.len() as u64;
            for &lit in row.iter().filter(|&&lit| lit != fallen) {
                trail.imply(lit, fallen)?;
            }
        }
        Ok(())
    }
}
