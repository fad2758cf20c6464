//! Counts without listing: a search with propagation that splits what is left into components, and remembers each one's count.
//!
//! Variables are taken in a fixed order with a narrow front, so that the same components come up again and again.

use std::time::Instant;

use gridproof_program::{Limit, Request};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use rustsat::types::Lit;

use super::problem::{Problem, literal};
use super::residue::Survey;

/// Besides its key and its counts.
const BYTES_PER_ENTRY: usize = 100;
/// Each variable of a component may take a level of the stack.
const MOST_VARIABLES: usize = 1500;

/// Numbers of solutions with their costs, in ascending order.
pub(super) type Spectrum = smallvec::SmallVec<[(i64, BigUint); 1]>;

pub(super) struct Counter<'a> {
    problem: &'a Problem,
    /// Otherwise only the cheapest solutions are counted.
    keeps_all_costs: bool,
    /// For each literal, the constraints in which it weighs.
    occurrences: Vec<Vec<(u32, i64)>>,
    /// For each variable, the networks that have it.
    networks: Vec<Vec<usize>>,
    ranks: Vec<u32>,
    values: Vec<Option<bool>>,
    trail: Vec<Lit>,
    /// For each constraint, its room beside the true literals, and the weight of those that are free.
    rooms: Vec<i64>,
    free_weights: Vec<i64>,
    /// The variables, constraints and networks that the split under way has reached have its stamp.
    stamps: [Vec<u64>; 3],
    stamp: u64,
    survey: Survey,
    cache: FxHashMap<Box<[u8]>, Spectrum>,
    bytes: usize,
    nodes: u64,
}

/// What is left of a component, in full.
struct Component {
    first: usize,
    vars: Vec<u32>,
    key: Vec<u8>,
}

fn place(lit: Lit) -> usize {
    2 * lit.vidx() + usize::from(lit.is_pos())
}

pub(super) fn push_number(key: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

fn one_way(cost: i64) -> Spectrum {
    [(cost, 1_u8.into())].into()
}

/// Sorts, adds up equal costs, and drops all but the least if only that is wanted.
fn gathered(mut terms: Spectrum, keeps_all_costs: bool) -> Spectrum {
    terms.sort_by_key(|term| term.0);
    terms.dedup_by(|next, kept| {
        let is_same = next.0 == kept.0;
        if is_same {
            kept.1 += &next.1;
        }
        is_same || !keeps_all_costs
    });
    terms.shrink_to_fit();
    terms
}

fn product(one: &Spectrum, other: &Spectrum, keeps_all_costs: bool) -> Spectrum {
    let pairs = one.iter().flat_map(|a| other.iter().map(move |b| (a.0 + b.0, &a.1 * &b.1)));
    gathered(pairs.collect(), keeps_all_costs)
}

/// The problem's own order or a breadth-first one, whichever leaves fewer constraints half decided.
fn narrow_order(problem: &Problem, occurrences: &[Vec<(u32, i64)>]) -> Vec<u32> {
    let (count, mut queue) = (problem.num_vars(), Vec::new());
    let mut by_breadth = vec![u32::MAX; count];
    for root in 0..count {
        let mut next = queue.len();
        let mut reach = |var: usize, queue: &mut Vec<usize>| {
            if by_breadth[var] == u32::MAX {
                by_breadth[var] = queue.len() as u32;
                queue.push(var);
            }
        };
        reach(root, &mut queue);
        while let Some(&var) = queue.get(next) {
            let rows = occurrences[2 * var..][..2]
                .iter()
                .flatten()
                .map(|it| &problem.constraints[it.0 as usize]);
            let local = rows.filter(|row| 2 * row.terms.len() <= count);
            local.flat_map(|row| row.lits()).for_each(|lit| reach(lit.vidx(), &mut queue));
            next += 1;
        }
    }
    // A variable that the earlier ones imply is never branched on, so it holds no constraint open.
    let stretch = |ranks: &[u32]| -> u64 {
        let mut spans = Vec::from_iter(problem.constraints.iter().filter_map(|row| {
            let ranks = row.lits().map(|lit| ranks[lit.vidx()]);
            Some(ranks.clone().max()? - ranks.min()?)
        }));
        spans.sort_unstable();
        spans.retain(|&span| 2 * span as usize <= count);
        spans.get(spans.len() * 3 / 4).map_or(0, |&span| span.into())
    };
    let own = Vec::from_iter(0..count as u32);
    if 3 * stretch(&by_breadth) < stretch(&own) { by_breadth } else { own }
}

impl<'a> Counter<'a> {
    /// `None` if the problem is too large.
    pub fn new(problem: &'a Problem, keeps_all_costs: bool) -> Option<Self> {
        let count = Some(problem.num_vars()).filter(|&count| count <= MOST_VARIABLES)?;
        let (mut occurrences, mut networks) =
            (vec![Vec::new(); 2 * count], vec![Vec::new(); count]);
        for (id, constraint) in (0..).zip(&problem.constraints) {
            constraint
                .terms
                .iter()
                .for_each(|&(lit, weight)| occurrences[place(lit)].push((id, weight)));
        }
        for (id, network) in problem.networks.iter().enumerate() {
            network.vars().for_each(|var| networks[var].push(id));
        }
        Some(Self {
            ranks: narrow_order(problem, &occurrences),
            values: vec![None; count],
            trail: Vec::new(),
            rooms: problem.constraints.iter().map(|it| it.room).collect(),
            free_weights: problem.constraints.iter().map(|it| it.total()).collect(),
            stamps: [count, problem.constraints.len(), problem.networks.len()]
                .map(|len| vec![0; len]),
            stamp: 0,
            survey: Survey::default(),
            cache: FxHashMap::default(),
            bytes: 0,
            nodes: 0,
            problem,
            keeps_all_costs,
            occurrences,
            networks,
        })
    }

    /// A call that `pause` ends, with the time limit, leaves all that it has counted to the next.
    pub fn count(
        &mut self,
        request: &Request<'_>,
        pause: Option<Instant>,
    ) -> Result<Spectrum, Limit> {
        let is_possible = (0..self.rooms.len()).all(|id| self.imply(id));
        let all = Vec::from_iter(0..self.values.len() as u32);
        let counted =
            if is_possible { self.branch(0, &all, (request, pause)) } else { Ok(Spectrum::new()) };
        self.undo(0);
        counted
    }

    fn assign(&mut self, lit: Lit) {
        self.values[lit.vidx()] = Some(lit.is_pos());
        self.trail.push(lit);
        self.weigh(lit, -1);
    }

    fn weigh(&mut self, lit: Lit, sign: i64) {
        for &(id, weight) in &self.occurrences[place(lit)] {
            self.rooms[id as usize] += sign * weight;
            self.free_weights[id as usize] += sign * weight;
        }
        for &(id, weight) in &self.occurrences[place(!lit)] {
            self.free_weights[id as usize] += sign * weight;
        }
    }

    fn undo(&mut self, kept: usize) {
        while let Some(lit) = (self.trail.len() > kept).then(|| self.trail.pop()).flatten() {
            self.values[lit.vidx()] = None;
            self.weigh(lit, 1);
        }
    }

    /// Makes false what a constraint has no room for. False if it is broken.
    fn imply(&mut self, id: usize) -> bool {
        let (problem, room) = (self.problem, self.rooms[id]);
        if (0..self.free_weights[id]).contains(&room) {
            for &(lit, weight) in &problem.constraints[id].terms {
                if weight > room && self.values[lit.vidx()].is_none() {
                    self.assign(!lit);
                }
            }
        }
        room >= 0
    }

    /// Counts the ways to go on from the trail's literals after `start`, which are among these variables.
    fn branch(
        &mut self,
        start: usize,
        vars: &[u32],
        limits: (&Request<'_>, Option<Instant>),
    ) -> Result<Spectrum, Limit> {
        let mut next = start;
        while let Some(&lit) = self.trail.get(next) {
            for at in 0..self.occurrences[place(lit)].len() {
                if !self.imply(self.occurrences[place(lit)][at].0 as usize) {
                    return Ok(Spectrum::new());
                }
            }
            next += 1;
        }
        let Some(components) = self.split(start, vars) else { return Ok(Spectrum::new()) };
        let chosen = self.trail[start..].iter().filter(|lit| lit.is_pos());
        let mut all = one_way(chosen.map(|lit| self.problem.costs[lit.vidx()]).sum());
        for component in components {
            all = match self.cache.get(&component.key[..]) {
                Some(known) => product(&all, known, self.keeps_all_costs),
                None => product(&all, &self.search(component, limits)?, self.keeps_all_costs),
            };
            if all.is_empty() {
                break;
            }
        }
        Ok(all)
    }

    fn search(
        &mut self,
        component: Component,
        limits @ (request, pause): (&Request<'_>, Option<Instant>),
    ) -> Result<Spectrum, Limit> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(256)
            && (request.should_stop() || pause.is_some_and(|it| Instant::now() > it))
        {
            return Err(Limit::Time);
        }
        let (start, mut both) = (self.trail.len(), Spectrum::new());
        for value in [false, true] {
            self.assign(literal(component.first, value));
            both.extend(self.branch(start, &component.vars, limits)?);
            self.undo(start);
        }
        let both = gathered(both, self.keeps_all_costs);
        let counts = both.iter().map(|term| 48 + term.1.bits() as usize / 8);
        self.bytes += BYTES_PER_ENTRY + component.key.len() + counts.sum::<usize>();
        if self.bytes > request.memory_limit / 4 * 3 {
            return Err(Limit::Memory);
        }
        self.cache.insert(component.key.into(), both.clone());
        Ok(both)
    }

    /// The components of the free ones among these variables. `None` if a network is broken.
    fn split(&mut self, start: usize, among: &[u32]) -> Option<Vec<Component>> {
        self.stamp += 1;
        let Self { problem, values, stamp, stamps: [of_vars, of_rows, of_networks], .. } = self;
        let reach =
            |stamps: &mut [u64], at: usize| std::mem::replace(&mut stamps[at], *stamp) != *stamp;
        let mut components = Vec::new();
        for &root in among {
            if values[root as usize].is_some() || !reach(of_vars, root as usize) {
                continue;
            }
            let (mut vars, mut touched, mut networks, mut next) =
                (Vec::with_capacity(among.len()), Vec::new(), Vec::new(), 0);
            vars.push(root);
            while let Some(&var) = vars.get(next) {
                let mut take = |other: usize| {
                    if values[other].is_none() && reach(of_vars, other) {
                        vars.push(other as u32);
                    }
                };
                for &(id, _) in self.occurrences[2 * var as usize..][..2].iter().flatten() {
                    let (id, room) = (id as usize, self.rooms[id as usize]);
                    if !reach(of_rows, id) {
                        continue;
                    }
                    let (constraint, mut is_whole) = (&problem.constraints[id], true);
                    if room < self.free_weights[id] {
                        for lit in constraint.lits() {
                            is_whole &= values[lit.vidx()].is_none();
                            take(lit.vidx());
                        }
                        // The variables alone do not tell whether it still binds, or its room.
                        touched.extend((!is_whole).then_some((id, room)));
                    }
                }
                for &id in &self.networks[var as usize] {
                    if reach(of_networks, id) {
                        networks.push(id);
                        problem.networks[id].vars().for_each(&mut take);
                    }
                }
                next += 1;
            }
            let (lowest, highest) =
                vars.iter().fold((root, root), |ends, &it| (ends.0.min(it), ends.1.max(it)));
            let mut key = Vec::with_capacity(128);
            [lowest, highest].into_iter().for_each(|end| push_number(&mut key, end.into()));
            let bits = key.len();
            key.resize(bits + (highest - lowest) as usize / 8 + 1, 0);
            vars.iter().for_each(|var| {
                key[bits + (var - lowest) as usize / 8] |= 1 << ((var - lowest) % 8)
            });
            touched.sort_unstable();
            let mut last = 0;
            push_number(&mut key, touched.len() as u64);
            for (id, room) in touched {
                push_number(&mut key, (id - std::mem::replace(&mut last, id)) as u64);
                push_number(&mut key, room as u64);
            }
            networks.sort_unstable();
            for id in networks {
                self.survey.describe(&problem.networks[id], values, &mut key).then_some(())?;
            }
            let first = vars.iter().map(|&var| var as usize).min_by_key(|&var| self.ranks[var])?;
            components.push(Component { first, vars, key });
        }
        // A network whose last variable has just been set is in no component.
        for &id in self.trail[start..].iter().flat_map(|lit| &self.networks[lit.vidx()]) {
            if reach(of_networks, id) {
                self.survey
                    .describe(&problem.networks[id], values, &mut Vec::new())
                    .then_some(())?;
            }
        }
        Some(components)
    }
}
