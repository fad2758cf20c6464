//! A full assignment, a penalty for each constraint, and what each flip would save of the penalties.

use smallvec::SmallVec;

use super::greedy::surpluses;
use crate::problem::Lit;
use crate::problem::index::Index;
use crate::thresholds::LONGEST_REREAD_ROW;

/// A set of small numbers with constant-time insertion, removal and sampling.
pub(super) struct SparseSet {
    pub items: Vec<u32>,
    places: Vec<u32>,
}

impl SparseSet {
    pub fn new(range: usize) -> Self {
        Self { items: Vec::with_capacity(range), places: vec![0; range] }
    }

    #[inline]
    pub fn insert(&mut self, item: usize) {
        self.places[item] = self.items.len() as u32;
        self.items.push(item as u32);
    }

    #[inline]
    pub fn remove(&mut self, item: usize) {
        let place = self.places[item];
        self.items.swap_remove(place as usize);
        if let Some(&moved) = self.items.get(place as usize) {
            self.places[moved as usize] = place;
        }
    }
}

#[derive(Clone, Copy)]
struct Row {
    surplus: i64,
    penalty: i64,
    /// The exclusive or of the true literals' variables, which names the last one.
    holders: u32,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Clause,
    Count,
    /// Long or weighted, with its number among those.
    Unscored(u32),
}

/// A literal's place in an unscored row.
#[derive(Clone, Copy)]
struct Membership {
    id: u32,
    position: u32,
    /// What making the variable true adds to the row.
    weight: i64,
}

pub(super) struct Scores<'a> {
    index: &'a Index<'a>,
    pub values: Vec<bool>,
    pub cost: i64,
    pub violated: SparseSet,
    /// The true variables that cost something.
    pub paid: SparseSet,
    /// Variables whose flip has lately become less harmful.
    pub relieved: [u32; 32],
    /// Whether a row of the variable changed sides since it was flipped.
    pub disturbed: Vec<bool>,
    pub work: u64,
    /// The average work of reading a score.
    pub score_work: u64,
    num_relieved: usize,
    rows: Vec<Row>,
    scores: Vec<i64>,
    memberships: Vec<SmallVec<[Membership; 1]>>,
    /// The positions of the false literals in each unscored row.
    false_positions: Vec<SparseSet>,
}

impl<'a> Scores<'a> {
    pub fn new(index: &'a Index<'a>, values: Vec<bool>) -> Self {
        let problem = index.problem;
        let surpluses = surpluses(index, &values);
        let mut this = Self {
            index,
            cost: problem.cost(&values),
            violated: SparseSet::new(surpluses.len()),
            paid: SparseSet::new(values.len()),
            relieved: [0; 32],
            disturbed: vec![true; values.len()],
            work: 8 * index.size(),
            score_work: 5,
            num_relieved: 0,
            rows: Vec::with_capacity(surpluses.len()),
            scores: vec![0; values.len()],
            memberships: vec![SmallVec::new(); values.len()],
            false_positions: Vec::new(),
            values,
        };
        for var in (0..problem.num_vars()).filter(|&var| problem.costs[var] > 0) {
            if this.values[var] {
                this.paid.insert(var);
            }
        }
        for (id, surplus) in surpluses.into_iter().enumerate() {
            this.add_row(id, surplus);
        }
        let memberships: usize = this.memberships.iter().map(SmallVec::len).sum();
        this.score_work += (6 * memberships / problem.num_vars().max(1)) as u64;
        this
    }

    fn add_row(&mut self, id: usize, surplus: i64) {
        let constraint = self.index.problem.constraint(id);
        let mut row = Row { surplus, penalty: 1, holders: 0, kind: Kind::Clause };
        if constraint.lits.len() > LONGEST_REREAD_ROW && !constraint.is_clause()
            || self.index.heaviest[id] > 1
        {
            row.kind = Kind::Unscored(self.false_positions.len() as u32);
            let mut positions = SparseSet::new(constraint.lits.len());
            for (at, (lit, weight)) in constraint.terms().enumerate() {
                let weight = if lit.is_positive() { weight } else { -weight };
                self.memberships[lit.var()].push(Membership {
                    id: id as u32,
                    position: at as u32,
                    weight,
                });
                if !lit.holds(&self.values) {
                    positions.insert(at);
                }
            }
            self.false_positions.push(positions);
        } else {
            row.kind = if constraint.is_clause() { Kind::Clause } else { Kind::Count };
            for lit in constraint.lits {
                let holds = lit.holds(&self.values);
                row.holders ^= if holds { lit.var() as u32 } else { 0 };
                self.scores[lit.var()] += stake(surplus, holds);
            }
        }
        if surplus < 0 {
            self.violated.insert(id);
        }
        self.rows.push(row);
    }

    /// By how much flipping a variable would lower the penalties.
    #[inline]
    pub fn score(&self, var: usize) -> f32 {
        let mut score = self.scores[var] as f32;
        if self.false_positions.is_empty() {
            return score;
        }
        for &Membership { id, weight, .. } in &self.memberships[var] {
            let row = &self.rows[id as usize];
            let after = row.surplus + if self.values[var] { -weight } else { weight };
            let saved = after.min(0) - row.surplus.min(0);
            let shares = saved as f32 / self.index.heaviest[id as usize] as f32;
            // The least violation counts for something, however heavy the row's other weights.
            score += row.penalty as f32 * (0.75 * shares + 0.25 * saved.signum() as f32);
        }
        score
    }

    /// For a long or weighted row, the positions of its false literals.
    #[inline]
    pub fn false_positions(&self, id: usize) -> Option<&[u32]> {
        let Kind::Unscored(number) = self.rows[id].kind else { return None };
        Some(&self.false_positions[number as usize].items)
    }

    pub fn flip(&mut self, var: usize) {
        let index = self.index;
        let lit = Lit::new(var, !self.values[var]);
        let score = self.scores[var];
        self.values[var] = lit.is_positive();
        self.cost += index.problem.price(lit);
        match index.problem.price(lit) {
            0 => {}
            1.. => self.paid.insert(var),
            _ => self.paid.remove(var),
        }
        for (id, weight) in index.occurrences.weighted(lit) {
            self.shift(id, var, weight);
        }
        for (id, weight) in index.occurrences.weighted(!lit) {
            self.shift(id, var, -weight);
        }
        for &Membership { id, position, weight } in &self.memberships[var] {
            let Kind::Unscored(number) = self.rows[id as usize].kind else { continue };
            let positions = &mut self.false_positions[number as usize];
            match (weight > 0) == lit.is_positive() {
                true => positions.remove(position as usize),
                false => positions.insert(position as usize),
            }
        }
        self.scores[var] = -score;
        self.disturbed[var] = false;
    }

    /// Adds weight to a row, and corrects the scores of its variables other than the flipped one.
    #[inline(always)]
    fn shift(&mut self, id: usize, flipped: usize, weight: i64) {
        let row = &mut self.rows[id];
        let (before, other_holders) = (row.surplus, row.holders);
        row.surplus += weight;
        row.holders ^= flipped as u32;
        let Row { surplus, penalty, holders, kind } = *row;
        self.work += 6;
        match (before < 0, surplus < 0) {
            (false, true) => self.violated.insert(id),
            (true, false) => self.violated.remove(id),
            _ => {}
        }
        // Signed so that it is positive when the row gains weight.
        let change = penalty * weight.signum();
        match (kind, before.min(surplus)) {
            (Kind::Clause, -1) => {
                let lits = self.index.problem.constraint(id).lits;
                self.work += 10 + lits.len() as u64;
                for lit in lits {
                    self.scores[lit.var()] -= change;
                    self.disturbed[lit.var()] = true;
                }
            }
            (Kind::Clause, 0) => {
                self.relieve(if weight > 0 { other_holders } else { holders } as usize, change);
            }
            (Kind::Count, lower @ -1..=0) => {
                let lits = self.index.problem.constraint(id).lits;
                self.work += 10 + 2 * lits.len() as u64;
                for lit in lits {
                    self.disturbed[lit.var()] = true;
                    match (lit.holds(&self.values), lower) {
                        (true, 0) => self.relieve(lit.var(), change),
                        (false, -1) => self.scores[lit.var()] -= change,
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn relieve(&mut self, var: usize, change: i64) {
        self.scores[var] += change;
        if change > 0 {
            self.relieved[self.num_relieved % self.relieved.len()] = var as u32;
            self.num_relieved += 1;
        }
    }

    /// Raises a violated row's penalty by 1.
    #[inline]
    pub fn penalise(&mut self, id: usize) {
        let row = &mut self.rows[id];
        row.penalty += 1;
        let lits = self.index.problem.constraint(id).lits;
        match row.kind {
            Kind::Clause => lits.iter().for_each(|lit| self.scores[lit.var()] += 1),
            Kind::Count => {
                for lit in lits {
                    self.scores[lit.var()] += stake(row.surplus, lit.holds(&self.values));
                }
            }
            Kind::Unscored(_) => return,
        }
        self.work += 8 + lits.len() as u64;
    }
}

/// What flipping one literal of a row of unit weights saves of its shortfall.
#[inline]
fn stake(surplus: i64, holds: bool) -> i64 {
    if holds { -i64::from(surplus <= 0) } else { i64::from(surplus < 0) }
}
