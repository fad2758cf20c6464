//! Bounded variable elimination (Eén and Biere): a variable gives way to the resolvents of its clauses, where those are no more.
//!
//! That undoes much of an encoding, such as a variable that equals another or that only selects a literal of a clause. Only
//! a variable that costs nothing and stands in nothing but clauses can go.

use gridproof_program::Request;
use smallvec::SmallVec;

use crate::problem::connection::Presence;
use crate::problem::{Constraint, Lit, Problem, Source};
use crate::thresholds::{LONGEST_RESOLVENT, LONGEST_ROW_AS_PAIRS};

/// The clock is read at about one in so many variables.
const VARS_BETWEEN_LOOKS: usize = 256;

type Clause = SmallVec<[Lit; 4]>;

/// What was eliminated from a problem.
#[derive(Clone, Default)]
pub(crate) struct Elimination {
    num_vars: usize,
    /// The variables that are left, in their new order.
    pub kept: Vec<usize>,
    /// Each follows from the rows and those before it. As sources they are numbered on from the rows.
    pub derived: Vec<Clause>,
    /// Each variable that went, in order, with each clause that then held it positively.
    supports: Vec<(usize, Clause)>,
}

struct Eliminator {
    done: Elimination,
    first_derived: usize,
    clauses: Vec<Option<(Clause, Source)>>,
    /// For each literal, the clauses that hold it or did.
    occurrences: Vec<Vec<u32>>,
    /// The pairs of clauses that may still be tried, which keeps the elimination near linear time.
    allowance: i64,
}

/// The problem over the variables that are left, with the same optimum. `None` unless a good part of them go.
pub(crate) fn eliminate(
    problem: &Problem,
    request: &Request<'_>,
) -> Option<(Problem, Elimination)> {
    let num_vars = problem.num_vars();
    let is_frozen = frozen(problem);
    let mut candidates = Vec::from_iter((0..num_vars).filter(|&var| !is_frozen[var]));
    if 4 * candidates.len() < num_vars {
        return None;
    }
    let stays = |row: &Constraint<'_>| row.lits.iter().all(|lit| is_frozen[lit.var()]);
    let mut eliminator = Eliminator {
        done: Elimination { num_vars, ..Elimination::default() },
        first_derived: problem.num_constraints(),
        clauses: Vec::new(),
        occurrences: vec![Vec::new(); 2 * num_vars],
        allowance: 10_000 + 20 * problem.num_terms() as i64,
    };
    (0..)
        .zip(problem.constraints())
        .filter(|(_, row)| !stays(row))
        .for_each(|(id, row)| eliminator.add_row(row, id));
    loop {
        let before = candidates.len();
        candidates.sort_by_cached_key(|&var| eliminator.resolutions(var));
        candidates.retain(|&var| {
            if var % VARS_BETWEEN_LOOKS == 0 && request.should_stop() {
                eliminator.allowance = -1;
            }
            !eliminator.try_to_eliminate(var)
        });
        if candidates.len() == before {
            break;
        }
    }
    let Eliminator { mut done, clauses, .. } = eliminator;
    done.kept = (0..num_vars).filter(|&var| is_frozen[var]).chain(candidates).collect();
    if 4 * done.kept.len() > 3 * num_vars {
        return None;
    }
    done.kept.sort_unstable();
    let mut places = vec![0; num_vars];
    done.kept.iter().enumerate().for_each(|(place, &var)| places[var] = place);
    let rename = |lit: Lit| Lit::new(places[lit.var()], lit.is_positive());
    let mut smaller = Problem::over(done.restrict(&problem.costs), done.restrict(&problem.origins));
    smaller
        .connections
        .extend(problem.connections.iter().map(|it| it.map(|lit| Presence::If(rename(lit)))));
    for (id, row) in (0..).zip(problem.constraints()).filter(|(_, row)| stays(row)) {
        smaller.add(row.terms().map(|(lit, weight)| (rename(lit), weight)), row.degree, id);
    }
    for (clause, source) in clauses.into_iter().flatten() {
        smaller.add(clause.into_iter().map(|lit| (rename(lit), 1)), 1, source);
    }
    Some((smaller, done))
}

/// The variables that must stay. All others are only in clauses and in short at-most-one rows.
fn frozen(problem: &Problem) -> Vec<bool> {
    let mut is_frozen = Vec::from_iter(problem.costs.iter().map(|&cost| cost > 0));
    let is_clausal = |row: &Constraint<'_>| {
        row.is_clause() || row.is_at_most_one() && row.lits.len() <= LONGEST_ROW_AS_PAIRS
    };
    let in_rows =
        problem.constraints().filter(|row| !is_clausal(row)).flat_map(|row| row.lits).copied();
    in_rows
        .chain(problem.connections.iter().flat_map(|it| it.lits()))
        .for_each(|lit| is_frozen[lit.var()] = true);
    is_frozen
}

/// `None` if it always holds.
fn resolvent(one: &[Lit], other: &[Lit], var: usize) -> Option<Clause> {
    let mut lits: Clause =
        one.iter().chain(other).copied().filter(|lit| lit.var() != var).collect();
    lits.sort_unstable();
    lits.dedup();
    lits.windows(2).all(|pair| pair[0].var() != pair[1].var()).then_some(lits)
}

impl Eliminator {
    fn add_row(&mut self, row: Constraint<'_>, id: Source) {
        if row.is_clause() {
            return self.add(row.lits.into(), id);
        }
        for (at, &one) in row.lits.iter().enumerate() {
            row.lits[at + 1..].iter().for_each(|&other| self.derive([one, other][..].into()));
        }
    }

    fn add(&mut self, clause: Clause, source: Source) {
        clause.iter().for_each(|lit| self.occurrences[lit.index()].push(self.clauses.len() as u32));
        self.clauses.push(Some((clause, source)));
    }

    fn derive(&mut self, clause: Clause) {
        self.add(clause.clone(), (self.first_derived + self.done.derived.len()) as Source);
        self.done.derived.push(clause);
    }

    /// The pairs of a variable's clauses. It also drops those that are gone from its lists.
    fn resolutions(&mut self, var: usize) -> usize {
        let counts = [true, false].map(|value| {
            let ids = &mut self.occurrences[Lit::new(var, value).index()];
            self.allowance -= 1 + ids.len() as i64 / 4;
            ids.retain(|&id| self.clauses[id as usize].is_some());
            ids.len()
        });
        counts[0] * counts[1]
    }

    fn try_to_eliminate(&mut self, var: usize) -> bool {
        if self.resolutions(var) as i64 > self.allowance {
            return false;
        }
        let [positive, negative] =
            [true, false].map(|value| &self.occurrences[Lit::new(var, value).index()]);
        let lits = |&id: &u32| self.clauses[id as usize].as_ref().map(|clause| &clause.0[..]);
        let mut resolvents = Vec::new();
        for one in positive.iter().filter_map(lits) {
            for other in negative.iter().filter_map(lits) {
                self.allowance -= 1 + (one.len() + other.len()) as i64 / 8;
                let Some(clause) = resolvent(one, other, var) else { continue };
                if clause.len() > LONGEST_RESOLVENT
                    || resolvents.len() == positive.len() + negative.len()
                {
                    return false;
                }
                resolvents.push(clause);
            }
        }
        let taken = positive.iter().filter_map(|&id| self.clauses[id as usize].take());
        self.done.supports.extend(taken.map(|(clause, _)| (var, clause)));
        negative.iter().for_each(|&id| self.clauses[id as usize] = None);
        resolvents.into_iter().for_each(|clause| self.derive(clause));
        true
    }
}

impl Elimination {
    /// The items of the variables that are left, as far as there are items.
    pub fn restrict<T: Copy>(&self, items: &[T]) -> Vec<T> {
        self.kept.iter().map_while(|&var| items.get(var).copied()).collect()
    }

    /// Turns a solution of the smaller problem into one of the whole. A variable that went is true only if a clause needs it.
    pub fn extend(&self, values: &mut Vec<bool>) {
        let left = std::mem::replace(values, vec![false; self.num_vars]);
        self.kept.iter().zip(left).for_each(|(&var, value)| values[var] = value);
        for (var, clause) in self.supports.iter().rev() {
            values[*var] |= !clause.iter().any(|lit| lit.holds(values));
        }
    }
}
