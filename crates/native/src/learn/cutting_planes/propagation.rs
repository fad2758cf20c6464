//! Linear constraints with watched literals, and the trail of what they imply.
//!
//! A constraint watches literals that are not false, until their weight reaches its degree plus its largest weight. If
//! there are too few, it watches them all, and the false ones that were assigned last.

use crate::problem::Lit;
use crate::proof::Id;

pub(super) const DECIDED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Inequality {
    /// The watched ones come first. A deleted constraint has none.
    pub terms: Vec<(Lit, i64)>,
    pub degree: i64,
    pub id: Id,
    /// The number of conflicts when it last took part in one.
    pub used: u64,
    watched: usize,
    largest: i64,
}

/// A constraint, and a literal that meets it alone, or else the watched literal itself.
type Watch = (u32, Lit);

pub(super) struct Propagator {
    pub inequalities: Vec<Inequality>,
    pub trail: Vec<Lit>,
    /// Where each level above 0 starts on the trail.
    pub starts: Vec<usize>,
    pub levels: Vec<u32>,
    pub reasons: Vec<u32>,
    pub work: u64,
    is_true: Vec<bool>,
    watches: Vec<Vec<Watch>>,
    propagated: usize,
}

impl Propagator {
    pub fn new(num_vars: usize) -> Self {
        Self {
            inequalities: Vec::new(),
            trail: Vec::new(),
            starts: Vec::new(),
            levels: vec![0; num_vars],
            reasons: vec![DECIDED; num_vars],
            work: 0,
            is_true: vec![false; 2 * num_vars],
            watches: vec![Vec::new(); 2 * num_vars],
            propagated: 0,
        }
    }

    pub fn is_false(&self, lit: Lit) -> bool {
        self.is_true[(!lit).index()]
    }

    pub fn is_free(&self, lit: Lit) -> bool {
        !self.is_false(lit) && !self.is_false(!lit)
    }

    pub fn assign(&mut self, lit: Lit, reason: u32) {
        self.is_true[lit.index()] = true;
        (self.levels[lit.var()], self.reasons[lit.var()]) = (self.starts.len() as u32, reason);
        self.trail.push(lit);
    }

    pub fn pop(&mut self) -> Option<Lit> {
        let lit = self.trail.pop()?;
        self.is_true[lit.index()] = false;
        self.starts.pop_if(|start| *start == self.trail.len());
        self.propagated = self.propagated.min(self.trail.len());
        Some(lit)
    }

    /// Adds a constraint that implies nothing below the current level. Fails with its place if it is violated.
    pub fn add(&mut self, mut terms: Vec<(Lit, i64)>, degree: i64, id: Id) -> Result<(), u32> {
        let place = self.inequalities.len() as u32;
        let depth = |lit: Lit| if self.is_false(lit) { self.levels[lit.var()] } else { u32::MAX };
        terms.sort_by_key(|&(lit, weight)| std::cmp::Reverse((depth(lit), weight)));
        let largest = terms.iter().map(|term| term.1).max().unwrap_or(0);
        let (mut watched, mut covered) = (0, 0);
        while let Some(&(lit, weight)) = terms.get(watched).filter(|_| covered < degree + largest) {
            self.watches[lit.index()].push((place, lit));
            (watched, covered) = (watched + 1, covered + weight);
        }
        self.work += 30 * terms.len() as u64;
        let open: i64 = terms.iter().filter(|term| !self.is_false(term.0)).map(|it| it.1).sum();
        self.inequalities.push(Inequality { terms, degree, id, used: 0, watched, largest });
        self.imply(place, open - degree)
    }

    fn imply(&mut self, place: u32, slack: i64) -> Result<(), u32> {
        if slack < 0 {
            return Err(place);
        }
        for at in 0..self.inequalities[place as usize].watched {
            let (lit, weight) = self.inequalities[place as usize].terms[at];
            if weight > slack && self.is_free(lit) {
                self.assign(lit, place);
            }
        }
        Ok(())
    }

    /// Fails with the place of a violated constraint.
    pub fn propagate(&mut self) -> Result<(), u32> {
        while let Some(&lit) = self.trail.get(self.propagated) {
            self.propagated += 1;
            let (mut watches, mut result) =
                (std::mem::take(&mut self.watches[(!lit).index()]), Ok(()));
            self.work += 20 + 3 * watches.len() as u64;
            watches.retain_mut(|watch| {
                if result.is_err() || self.is_false(!watch.1) {
                    return true;
                }
                let slack = self.replace(watch, !lit);
                result = slack.map_or(Ok(()), |slack| self.imply(watch.0, slack));
                slack.is_some()
            });
            self.watches[(!lit).index()] = watches;
            result?;
        }
        Ok(())
    }

    /// Looks for literals to watch in place of a false one. Returns the slack if that has to stay.
    fn replace(&mut self, watch: &mut Watch, falsified: Lit) -> Option<i64> {
        let Inequality { terms, degree, watched, largest, .. } =
            &mut self.inequalities[watch.0 as usize];
        let (mut slack, mut own) = (-*degree, None);
        for (at, &(lit, weight)) in terms.iter().take(*watched).enumerate() {
            slack += if self.is_true[(!lit).index()] { 0 } else { weight };
            own = if lit == falsified { Some(at) } else { own };
            watch.1 = if weight >= *degree && lit != falsified { lit } else { watch.1 };
        }
        let (own, mut next) = (own?, *watched);
        while slack < *largest && next < terms.len() {
            let (lit, weight) = terms[next];
            if !self.is_true[(!lit).index()] {
                terms.swap(next, *watched);
                self.watches[lit.index()].push((watch.0, lit));
                (*watched, slack) = (*watched + 1, slack + weight);
            }
            next += 1;
        }
        self.work += 25 + 2 * next as u64;
        if slack < *largest {
            return Some(slack);
        }
        *watched -= 1;
        terms.swap(own, *watched);
        None
    }
}
