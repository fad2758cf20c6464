//! Learns a clause from a conflict: that of the first unique implication point, less the literals that its others imply
//! (Sörensson and Biere's recursive minimisation).

use super::order::Order;
use super::propagators::Propagators;
use super::trail::{Reason, Trail};
use crate::problem::Lit;

/// Minimisation follows reasons no deeper, which bounds its recursion.
const DEEPEST_REASON: u32 = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is false if the clause is.
    Implied,
    Needed,
}

/// Counts the levels among some literals.
#[derive(Default)]
struct Levels {
    stamps: Vec<u64>,
    stamp: u64,
}

impl Levels {
    fn count(&mut self, trail: &Trail, lits: &[Lit]) -> u32 {
        self.stamp += 1;
        self.stamps.resize(self.stamps.len().max(trail.level() + 1), 0);
        let levels = lits.iter().map(|&lit| trail.place(lit).level as usize);
        let is_new =
            |&level: &usize| std::mem::replace(&mut self.stamps[level], self.stamp) != self.stamp;
        levels.filter(|&level| level > 0).filter(is_new).count() as u32
    }

    fn was_counted(&self, level: u32) -> bool {
        self.stamps[level as usize] == self.stamp
    }
}

pub(super) struct Analysis {
    /// The literals of the conflict, and then of each reason in turn.
    pub causes: Vec<Lit>,
    /// The literal that it implies comes first, and the latest of the others second.
    pub learned: Vec<Lit>,
    marks: Vec<Mark>,
    marked: Vec<Lit>,
    levels: Levels,
}

impl Analysis {
    pub fn new(num_vars: usize) -> Self {
        Self {
            causes: Vec::new(),
            learned: Vec::new(),
            marks: vec![Mark::Unseen; num_vars],
            marked: Vec::new(),
            levels: Levels::default(),
        }
    }

    pub fn add_var(&mut self) {
        self.marks.push(Mark::Unseen);
    }

    /// The false literals without a reason that the `causes` go back to, but for those of the root.
    pub fn trace_back(&mut self, trail: &mut Trail, propagators: &mut Propagators) -> Vec<Lit> {
        let mut sources = Vec::new();
        while let Some(lit) = self.causes.pop() {
            trail.work += 10;
            let place = trail.place(lit);
            if place.level > 0 && self.marks[lit.var()] == Mark::Unseen {
                self.marks[lit.var()] = Mark::Implied;
                self.marked.push(lit);
                sources.extend((place.reason == Reason::None).then_some(lit));
                propagators.explain(trail, place.reason, Some(!lit), &mut self.causes);
            }
        }
        self.marked.drain(..).for_each(|lit| self.marks[lit.var()] = Mark::Unseen);
        sources
    }

    /// Learns from the `causes`, of which one is of the latest level, and returns the clause's glue.
    pub fn learn(
        &mut self,
        trail: &mut Trail,
        propagators: &mut Propagators,
        order: &mut Order,
    ) -> u32 {
        let asserted = self.resolve(trail, propagators);
        self.marked.iter().for_each(|lit| order.bump(lit.var()));
        order.decay();
        trail.work += 200 + 40 * self.marked.len() as u64;

        self.levels.count(trail, &self.learned);
        let mut learned = std::mem::take(&mut self.learned);
        learned.retain(|&lit| !self.follows(trail, propagators, lit, 0));
        self.marked.drain(..).for_each(|lit| self.marks[lit.var()] = Mark::Unseen);

        let glue = self.levels.count(trail, &learned);
        learned.insert(0, asserted);
        if let Some(latest) = (1..learned.len()).max_by_key(|&at| trail.place(learned[at]).position)
        {
            learned.swap(1, latest);
        }
        self.learned = learned;
        glue
    }

    /// Resolves until one literal of the latest level is left, and returns it. The earlier ones are then `learned`.
    fn resolve(&mut self, trail: &mut Trail, propagators: &mut Propagators) -> Lit {
        let (latest, mut position, mut pending) = (trail.level() as u32, trail.lits.len(), 0);
        self.learned.clear();
        loop {
            trail.work += 20 + 4 * self.causes.len() as u64;
            for lit in self.causes.drain(..) {
                let level = trail.place(lit).level;
                if level > 0 && self.marks[lit.var()] == Mark::Unseen {
                    self.marks[lit.var()] = Mark::Implied;
                    self.marked.push(lit);
                    if level == latest { pending += 1 } else { self.learned.push(lit) }
                }
            }
            let is_marked = |lit: &Lit| self.marks[lit.var()] == Mark::Implied;
            let next = trail.lits[..position].iter().rposition(is_marked);
            position = next.expect("a literal of the latest level is pending");
            let lit = trail.lits[position];
            pending -= 1;
            if pending == 0 {
                return !lit;
            }
            let reason = trail.place(lit).reason;
            propagators.explain(trail, reason, Some(lit), &mut self.causes);
            if let Reason::Clause(id) = reason {
                propagators.clauses.note_use(id, || self.levels.count(trail, &self.causes));
            }
        }
    }

    /// Whether a false literal's reason holds only literals that are false if the clause is.
    fn follows(
        &mut self,
        trail: &mut Trail,
        propagators: &mut Propagators,
        lit: Lit,
        depth: u32,
    ) -> bool {
        let reason = match trail.place(lit).reason {
            Reason::None => return false,
            // A cut takes a pass over its graph, which a shorter clause does not repay.
            Reason::Cut(id) if !propagators.graphs.is_explained(id) => return false,
            reason => reason,
        };
        let start = self.causes.len();
        propagators.explain(trail, reason, Some(!lit), &mut self.causes);
        trail.work += 20 + 3 * (self.causes.len() - start) as u64;
        let follows = (start..self.causes.len()).all(|at| {
            let (cause, level) = (self.causes[at], trail.place(self.causes[at]).level);
            if level == 0 || self.marks[cause.var()] != Mark::Unseen {
                return self.marks[cause.var()] != Mark::Needed;
            }
            let follows = depth < DEEPEST_REASON
                && self.levels.was_counted(level)
                && self.follows(trail, propagators, cause, depth + 1);
            self.marks[cause.var()] = if follows { Mark::Implied } else { Mark::Needed };
            self.marked.push(cause);
            follows
        });
        self.causes.truncate(start);
        follows
    }
}
