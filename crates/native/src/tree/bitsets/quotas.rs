//! Chooses the most placements that do not conflict, where a few rows count them, as in a balanced biclique.
//!
//! A quota says that at least so many of a set are chosen. The limit is one, and a row that sets other choices against those
//! that earn gives another. A node drops each candidate whose rivals a quota cannot spare, and tries the one that strains a
//! quota most.

use std::sync::Arc;

use multiversion::multiversion;

use super::bits::Bits;
use crate::problem::index::Index;
use crate::problem::{Constraint, Lit};
use crate::search::journal::{Event, Journal};
use crate::search::{AnyTree, Search, Step, Tree};
use crate::symmetry::Stabiliser;
use crate::thresholds::MOST_COUNTING_ROWS;

/// Those of `helping` that are chosen and those of `harming` that are not must be `degree` or more.
struct Row<const N: usize> {
    id: u32,
    helping: Bits<N>,
    harming: Bits<N>,
    degree: i64,
}

struct Quota<const N: usize> {
    members: Bits<N>,
    /// The variables that have a rival among them.
    threats: Bits<N>,
    /// The quota is this many more than the limit's.
    excess: i64,
    /// The row that gives it, together with the limit.
    source: Option<u32>,
}

struct Tables<const N: usize> {
    choices: Vec<Lit>,
    rivals: Vec<Bits<N>>,
    rows: Vec<Row<N>>,
    quotas: Vec<Quota<N>>,
    /// The choices that save `price`. The others cost nothing.
    earning: Bits<N>,
    price: i64,
}

#[derive(Clone, Copy)]
struct Frame<const N: usize> {
    /// The chosen variables, and the candidates.
    possible: Bits<N>,
    chosen: Bits<N>,
    symmetries: usize,
    given_away: bool,
}

#[derive(Clone)]
struct Quotas<'a, const N: usize> {
    tables: Arc<Tables<N>>,
    stabiliser: Stabiliser<'a>,
    frames: Vec<Frame<N>>,
    started: bool,
    journal: Journal,
    work: u64,
    nodes: u64,
}

enum Verdict {
    Refuted,
    Solved,
    Branch(usize),
}

/// The search, if the problem is of that kind, a row gives a quota, and its sets fit in a few words.
pub(crate) fn quotas<'a>(index: &Index<'_>, stabiliser: Stabiliser<'a>) -> Option<AnyTree<'a>> {
    match index.problem.num_vars().div_ceil(64) {
        ..=4 => Some(Box::new(Quotas::new(Tables::<4>::new(index)?, stabiliser))),
        5..=10 => Some(Box::new(Quotas::new(Tables::<10>::new(index)?, stabiliser))),
        _ => None,
    }
}

#[multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt", "x86_64+popcnt"))]
fn explore<const N: usize>(
    quotas: &mut Quotas<'_, N>,
    least: i64,
    until: u64,
) -> Result<Bits<N>, Step> {
    quotas.explore(least, until)
}

impl<const N: usize> Tables<N> {
    fn new(index: &Index<'_>) -> Option<Self> {
        let problem = index.problem;
        let choices = Vec::from_iter((0..problem.num_vars()).map(|var| index.chosen(var)));
        if choices.iter().any(|&lit| ![0, -index.grain].contains(&problem.price(lit))) {
            return None;
        }
        let side = |row: Constraint<'_>, is_choice: bool| {
            Bits::of(
                row.lits
                    .iter()
                    .filter(|&&lit| index.is_choice(lit) == is_choice)
                    .map(|lit| lit.var()),
            )
        };
        let (mut rivals, mut rows) = (vec![Bits::EMPTY; choices.len()], Vec::new());
        for (id, row) in (0..).zip(problem.constraints()) {
            let (helping, harming) = (side(row, true), side(row, false));
            if row.is_at_most_one() && helping.is_empty() {
                harming.for_each(|var| rivals[var] = rivals[var] | (harming - Bits::of([var])));
            } else if index.heaviest[id as usize] == 1 && rows.len() < MOST_COUNTING_ROWS {
                rows.push(Row { id, helping, harming, degree: row.degree });
            } else {
                return None;
            }
        }
        let earning = Bits::of((0..choices.len()).filter(|&var| problem.costs[var] > 0));
        let quota = |members: Bits<N>, excess, source| {
            let threats =
                Bits::of((0..choices.len()).filter(|&var| !(rivals[var] & members).is_empty()));
            Quota { members, threats, excess, source }
        };
        // Each choice that earns takes one from such a row, which the others must make up for.
        let against =
            rows.iter().filter(|row| (earning - row.harming).is_empty() && !row.helping.is_empty());
        let derived = against
            .map(|row| quota(row.helping, row.degree - i64::from(row.harming.len()), Some(row.id)));
        let quotas = Vec::from_iter(derived.chain([quota(earning, 0, None)]));
        (quotas.len() > 1).then_some(Self {
            choices,
            rivals,
            rows,
            quotas,
            earning,
            price: index.grain,
        })
    }
}

impl<'a, const N: usize> Quotas<'a, N> {
    fn new(tables: Tables<N>, stabiliser: Stabiliser<'a>) -> Self {
        let (tables, journal) = (Arc::new(tables), Journal::default());
        Self { tables, stabiliser, frames: Vec::new(), started: false, journal, work: 0, nodes: 0 }
    }

    /// Looks for a solution with `least` choices that earn, or more.
    #[inline(always)]
    fn explore(&mut self, least: i64, until: u64) -> Result<Bits<N>, Step> {
        let tables = Arc::clone(&self.tables);
        if !std::mem::replace(&mut self.started, true) {
            let (possible, symmetries) = (Bits::of(0..tables.choices.len()), self.stabiliser.len());
            self.frames.push(Frame {
                possible,
                chosen: Bits::EMPTY,
                symmetries,
                given_away: false,
            });
            for id in tables.quotas.iter().filter_map(|quota| quota.source) {
                self.journal.note(|| Event::Row(id, 1));
                self.journal.note(|| Event::Sum(1));
            }
        }
        while self.work < until {
            let mut frame =
                self.frames.pop().filter(|frame| !frame.given_away).ok_or(Step::Exhausted)?;
            match self.examine(&tables, &mut frame, least) {
                Verdict::Refuted => self.journal.note(|| Event::Refuted),
                Verdict::Solved => return Ok(frame.chosen),
                Verdict::Branch(var) => {
                    let mut child =
                        Frame { possible: frame.possible - tables.rivals[var], ..frame };
                    child.chosen.insert(var);
                    frame.possible.remove(var);
                    self.stabiliser
                        .images(frame.symmetries, var)
                        .for_each(|image| frame.possible.remove(image));
                    child.symmetries =
                        self.stabiliser.narrow(frame.symmetries, var, self.frames.len() + 1);
                    self.journal.note(|| Event::Decided(tables.choices[var]));
                    self.frames.extend([frame, child]);
                    self.nodes += 1;
                }
            }
        }
        Err(Step::Paused)
    }

    /// Drops candidates until the quotas can spare the rivals of each.
    #[inline(always)]
    fn examine(&mut self, tables: &Tables<N>, frame: &mut Frame<N>, least: i64) -> Verdict {
        loop {
            let (before, mut branch) =
                (frame.possible.len(), (frame.possible - frame.chosen).first());
            // The most rivals for each member that their quota has to spare.
            let mut strain = (0, 1);
            for quota in &tables.quotas {
                let (members, threats) = (
                    quota.members & frame.possible,
                    (quota.threats & frame.possible) - frame.chosen,
                );
                let spare = i64::from(members.len()) - least - quota.excess;
                if spare < 0 {
                    return Verdict::Refuted;
                }
                self.work += 20 + u64::from(threats.len()) * (1 + N as u64 / 2);
                let (mut dropped, mut most) = (Bits::EMPTY, (0, 0));
                threats.for_each(
                    #[inline(always)]
                    |var| {
                        let lost = i64::from((tables.rivals[var] & members).len());
                        if lost > spare {
                            dropped.insert(var)
                        } else {
                            most = most.max((lost, var))
                        }
                    },
                );
                frame.possible = frame.possible - dropped;
                if self.journal.is_kept() {
                    self.note_dropped(frame.chosen, dropped);
                }
                if most.0 * strain.1 > strain.0 * (spare + 1) {
                    (strain, branch) = ((most.0, spare + 1), Some(most.1));
                }
            }
            if frame.possible.len() == before {
                let reach = |row: &Row<N>| {
                    (row.helping & frame.possible).len() + (row.harming - frame.chosen).len()
                };
                if tables.rows.iter().any(|row| i64::from(reach(row)) < row.degree) {
                    return Verdict::Refuted;
                }
                return branch.map_or(Verdict::Solved, Verdict::Branch);
            }
        }
    }

    fn note_dropped(&mut self, chosen: Bits<N>, dropped: Bits<N>) {
        let mut elsewhere = Vec::new();
        chosen.for_each(|var| elsewhere.push(!self.tables.choices[var]));
        dropped.for_each(|var| {
            self.journal.note(|| {
                Event::Lemma([&elsewhere[..], &[!self.tables.choices[var]]].concat().into())
            });
        });
    }
}

impl<const N: usize> Search for Quotas<'_, N> {
    fn advance(&mut self, limit: i64, until: u64, values: &mut Vec<bool>) -> Step {
        let (earning, price) = (self.tables.earning, self.tables.price);
        let least = (i64::from(earning.len()) - (limit - 1).div_euclid(price)).max(0);
        let chosen = match explore(self, least, until) {
            Ok(chosen) => chosen,
            Err(step) => return step,
        };
        values.clear();
        values.extend(
            self.tables.choices.iter().map(|lit| lit.is_positive() == chosen.contains(lit.var())),
        );
        Step::Found(i64::from((earning - chosen).len()) * price)
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn take_nodes(&mut self) -> u64 {
        std::mem::take(&mut self.nodes)
    }

    fn journal(&mut self) -> &mut Journal {
        &mut self.journal
    }
}

impl<'a, const N: usize> Tree<'a> for Quotas<'a, N> {
    fn restart(&mut self) {
        self.frames.clear();
        self.started = false;
    }

    fn split(&mut self) -> Option<AnyTree<'a>> {
        let below_top = &self.frames[..self.frames.len().checked_sub(1)?];
        let at = below_top.iter().position(|frame| !frame.given_away)?;
        let other = Self { nodes: 0, frames: vec![self.frames[at]], ..self.clone() };
        self.frames[at].given_away = true;
        Some(Box::new(other))
    }
}
