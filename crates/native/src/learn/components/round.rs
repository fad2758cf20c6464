//! One look at what has changed in a graph. The trail stays as it is meanwhile, so each sure group is surveyed once.

use std::ops::Range;

use gridproof_program::{Demand, Gate, Graph, Question};

use super::Watched;
use super::explanation::Inference;
use crate::learn::trail::Trail;
use crate::problem::connection::Presence;

/// The gates of a node with more, other than thresholds, wait until its group is closed.
const MOST_EAGER_GATES: usize = 16;

/// The thresholds that bound a weight, each as its number and its item.
#[derive(Clone, Copy)]
struct Bounds {
    /// The highest that is true.
    reached: (i64, Option<u32>),
    /// The lowest that is false.
    missed: (i64, Option<u32>),
}

impl Bounds {
    const NONE: Self = Self { reached: (0, None), missed: (i64::MAX, None) };

    fn and(self, other: Self) -> Self {
        Self { reached: self.reached.max(other.reached), missed: self.missed.min(other.missed) }
    }
}

#[derive(Clone)]
struct Group {
    members: Range<usize>,
    /// Its free neighbours. One that is beside several members comes as often.
    exits: Range<usize>,
    weight: i64,
    bounds: Bounds,
    lowest: u32,
    on_cycle: Option<u32>,
    is_examined: bool,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    /// The round in which it was found in a sure group, and that group's place.
    surveyed: u64,
    group: u32,
    parent: u32,
    /// The round in which it was tried as an exit.
    tried: u64,
    reached: u64,
}

pub(super) struct Workspace {
    pub found: Vec<Inference>,
    marks: Vec<Marks>,
    stamp: u64,
    groups: Vec<Group>,
    members: Vec<u32>,
    exits: Vec<u32>,
    queue: Vec<u32>,
}

struct Round<'a> {
    space: &'a mut Workspace,
    graph: &'a Graph,
    items: &'a [Presence],
    thresholds: &'a [Vec<(u32, i64)>],
    others: &'a [Vec<u32>],
    dependants: &'a mut [u32],
    trail: &'a Trail,
    stamp: u64,
    work: u64,
}

impl Workspace {
    pub fn new(num_nodes: usize) -> Self {
        Self {
            found: Vec::new(),
            marks: vec![Marks::default(); num_nodes],
            stamp: 0,
            groups: Vec::new(),
            members: Vec::new(),
            exits: Vec::new(),
            queue: Vec::new(),
        }
    }

    /// Leaves its inferences in `self.found`, and returns the work.
    pub fn run(&mut self, watched: &mut Watched, trail: &Trail) -> u64 {
        let Watched { connection, thresholds, others, changed, is_changed, dependants } = watched;
        self.stamp += 1;
        self.groups.clear();
        self.members.clear();
        self.exits.clear();
        let (graph, items, stamp) = (&*connection.graph, &connection.items[..], self.stamp);
        let mut round = Round {
            space: self,
            graph,
            items,
            thresholds,
            others,
            dependants,
            trail,
            stamp,
            work: 0,
        };
        for node in changed.drain(..) {
            is_changed[node as usize] = false;
            round.visit(node);
        }
        round.work
    }
}

impl Round<'_> {
    #[inline]
    fn value(&self, item: u32) -> Option<bool> {
        match self.items[item as usize] {
            Presence::If(lit) => self.trail.value(lit),
            presence => Some(presence == Presence::Always),
        }
    }

    #[inline]
    fn imply(&mut self, item: u32, value: bool, why: Inference) {
        if self.value(item) != Some(value) {
            self.space.found.push(Inference { implied: (item, value), ..why });
        }
    }

    fn visit(&mut self, node: u32) {
        self.work += 15;
        let presence = self.value(node);
        if presence == Some(true) {
            return self.examine(node);
        } else if self.graph.demand() == Demand::Acyclic {
            return;
        } else if presence == Some(false) {
            self.answer_gates(node, 0, Bounds::NONE, true);
        }
        let dependant = presence.map(|_| self.dependants[node as usize]);
        for other in self.graph.neighbours(node).iter().copied().chain(dependant) {
            if self.value(other) == Some(true) {
                self.examine(other);
            }
        }
    }

    fn bounds(&mut self, node: u32) -> Bounds {
        let mut bounds = Bounds::NONE;
        for &(item, number) in &self.thresholds[node as usize] {
            match self.value(item) {
                Some(true) => bounds.reached = bounds.reached.max((number, Some(item))),
                Some(false) => bounds.missed = bounds.missed.min((number, Some(item))),
                None => {}
            }
        }
        self.work += 4 * self.thresholds[node as usize].len() as u64;
        bounds
    }

    fn weight(&self, node: u32) -> i64 {
        self.graph.weights().get(node as usize).copied().unwrap_or(0)
    }

    /// The place of a present node's sure group.
    fn survey(&mut self, first: u32) -> usize {
        let Marks { surveyed, group, .. } = self.space.marks[first as usize];
        if surveyed == self.stamp {
            return group as usize;
        }
        let (place, start) = (self.space.groups.len(), self.space.members.len());
        let (mut next, first_exit) = (start, self.space.exits.len());
        let (mut weight, mut bounds, mut lowest, mut on_cycle) = (0, Bounds::NONE, first, None);
        self.enter(first, first, place);
        while let Some(&node) = self.space.members.get(next) {
            (next, self.work) = (next + 1, self.work + 25);
            (weight, bounds) = (weight + self.weight(node), bounds.and(self.bounds(node)));
            lowest = lowest.min(node);
            for &other in self.graph.neighbours(node) {
                match self.value(other) {
                    None => self.space.exits.push(other),
                    Some(true) if self.space.marks[other as usize].surveyed != self.stamp => {
                        self.enter(other, node, place)
                    }
                    Some(true) if other != self.space.marks[node as usize].parent => {
                        on_cycle = Some(node)
                    }
                    _ => {}
                }
            }
        }
        let (members, exits) = (start..next, first_exit..self.space.exits.len());
        let is_examined = false;
        self.space.groups.push(Group {
            members,
            exits,
            weight,
            bounds,
            lowest,
            on_cycle,
            is_examined,
        });
        place
    }

    fn enter(&mut self, node: u32, parent: u32, group: usize) {
        let marks = &mut self.space.marks[node as usize];
        (marks.surveyed, marks.group, marks.parent) = (self.stamp, group as u32, parent);
        self.space.members.push(node);
    }

    fn examine(&mut self, node: u32) {
        let place = self.survey(node);
        if std::mem::replace(&mut self.space.groups[place].is_examined, true) {
            return;
        }
        let group = self.space.groups[place].clone();
        if self.graph.demand() == Demand::Gates {
            for at in group.members.clone() {
                let member = self.space.members[at];
                self.answer_gates(member, group.weight, group.bounds, group.exits.is_empty());
            }
            if group.bounds.reached.0 > group.weight && !group.exits.is_empty() {
                self.find_room(&group);
            }
        } else if let Some(node) = group.on_cycle {
            return self.imply(
                node,
                false,
                Inference { cycle: Some(node), ..Inference::default() },
            );
        }
        for at in group.exits {
            let exit = self.space.exits[at];
            if std::mem::replace(&mut self.space.marks[exit as usize].tried, self.stamp)
                != self.stamp
            {
                self.try_exit(exit);
            }
        }
    }

    fn node_of(&self, gate: Option<u32>) -> u32 {
        gate.and_then(|item| self.graph.gate(item)).expect("a bound has its gate").node
    }

    /// Rules a free node out if it would close a cycle, or join what is too heavy together.
    fn try_exit(&mut self, exit: u32) {
        let (mut weight, mut bounds) = (self.weight(exit), self.bounds(exit));
        let (mut met, mut closes_cycle) = (smallvec::SmallVec::<[usize; 8]>::new(), false);
        self.work += 25;
        for &other in self.graph.neighbours(exit) {
            if self.value(other) == Some(true) {
                let place = self.survey(other);
                if met.contains(&place) {
                    closes_cycle = true;
                    continue;
                }
                let group = &self.space.groups[place];
                (weight, bounds) = (weight + group.weight, bounds.and(group.bounds));
                met.push(place);
            }
        }
        let (Bounds { reached, missed }, none) = (bounds, Inference::default());
        let why = if closes_cycle && self.graph.demand() == Demand::Acyclic {
            Inference { cycle: Some(exit), ..none }
        } else if reached.0 >= missed.0 {
            let path = Some((self.node_of(reached.1), self.node_of(missed.1)));
            Inference { gates: [reached.1, missed.1], path, ..none }
        } else if weight >= missed.0 {
            let heavy = Some((self.node_of(missed.1), missed.0));
            Inference { gates: [missed.1, None], heavy, ..none }
        } else {
            return;
        };
        self.imply(exit, false, why);
    }

    /// A group that is too light must be able to reach more, and must take its only exit.
    fn find_room(&mut self, group: &Group) {
        let ((wanted, gate), mut weight) = (group.bounds.reached, group.weight);
        let why = Inference { rim: Some(self.node_of(gate)), ..Inference::default() };
        let exits = &self.space.exits[group.exits.clone()];
        if exits.iter().all(|&exit| exit == exits[0]) {
            return self.imply(exits[0], true, Inference { gates: [gate, None], ..why });
        }
        self.space.stamp += 1;
        let (stamp, mut queue, mut next) =
            (self.space.stamp, std::mem::take(&mut self.space.queue), 0);
        queue.clear();
        queue.extend(&self.space.members[group.members.clone()]);
        queue.iter().for_each(|&member| self.space.marks[member as usize].reached = stamp);
        while let Some(&node) = queue.get(next).filter(|_| weight < wanted) {
            (next, self.work) = (next + 1, self.work + 20);
            for &other in self.graph.neighbours(node) {
                if self.space.marks[other as usize].reached != stamp
                    && self.value(other) != Some(false)
                {
                    self.space.marks[other as usize].reached = stamp;
                    self.dependants[other as usize] = group.lowest;
                    weight += self.weight(other);
                    queue.push(other);
                }
            }
        }
        self.space.queue = queue;
        gate.filter(|_| weight < wanted).into_iter().for_each(|gate| self.imply(gate, false, why));
    }

    /// Those of a node that is absent, or present in a group with this weight and these bounds.
    fn answer_gates(&mut self, node: u32, weight: i64, bounds: Bounds, is_closed: bool) {
        let (Bounds { reached, missed }, none) = (bounds, Inference::default());
        for &(item, number) in &self.thresholds[node as usize] {
            let shared = |gate| Inference {
                gates: [gate, None],
                path: Some((node, self.node_of(gate))),
                ..none
            };
            let (value, why) = match self.value(item) {
                Some(true) if number <= weight || !is_closed && number < missed.0 => continue,
                _ if number <= weight => (true, Inference { heavy: Some((node, number)), ..none }),
                Some(false) if number > reached.0 => continue,
                _ if is_closed => (false, Inference { rim: Some(node), ..none }),
                _ if number >= missed.0 => (false, shared(missed.1)),
                _ if number <= reached.0 => (true, shared(reached.1)),
                _ => continue,
            };
            self.imply(item, value, why);
        }
        let others = &self.others[node as usize];
        self.work += 4 * self.thresholds[node as usize].len() as u64;
        if is_closed || others.len() <= MOST_EAGER_GATES {
            self.work += 12 * others.len() as u64;
            for &item in others {
                let gate = self.graph.gate(item).expect("it is a gate's item");
                if let Some((value, why)) = self.answer(gate, node) {
                    self.imply(item, value, why);
                }
            }
        }
    }

    /// A node's sure group, the weight of that, and whether it is closed.
    fn status(&mut self, node: u32) -> (Option<usize>, i64, bool) {
        match self.value(node) {
            Some(true) => {
                let place = self.survey(node);
                let group = &self.space.groups[place];
                (Some(place), group.weight, group.exits.is_empty())
            }
            presence => (None, 0, presence.is_some()),
        }
    }

    /// `own` is the one of its nodes that is being examined.
    fn answer(&mut self, gate: Gate, own: u32) -> Option<(bool, Inference)> {
        let (Gate { question, node, other, number }, none) = (gate, Inference::default());
        let between = |from, to| Inference { path: Some((from, to)), ..none };
        let apart = |heavy, least, light| Inference {
            heavy: Some((heavy, least)),
            rim: Some(light),
            ..none
        };
        let (group, weight, is_closed) =
            self.status(if question == Question::Joined { own } else { node });
        match question {
            Question::Joined => {
                let marks = self.space.marks[(node + other - own) as usize];
                if marks.surveyed == self.stamp && Some(marks.group as usize) == group {
                    return Some((true, between(node, other)));
                }
                is_closed.then_some((false, Inference { rim: Some(own), ..none }))
            }
            Question::First => match group.map(|place| self.space.groups[place].lowest) {
                Some(lowest) if lowest < node => Some((false, between(node, lowest))),
                _ => is_closed.then_some((group.is_some(), apart(node, 0, node))),
            },
            Question::Bit => {
                is_closed.then_some((weight >> number & 1 == 1, apart(node, weight, node)))
            }
            Question::Heavier => match self.status(other) {
                (theirs, ..) if group.is_some() && theirs == group => {
                    Some((number <= 0, between(node, other)))
                }
                (_, theirs, true) if weight >= theirs + number => {
                    Some((true, apart(node, theirs + number, other)))
                }
                (_, theirs, _) if is_closed && weight < theirs + number => {
                    Some((false, apart(other, weight - number + 1, node)))
                }
                _ => None,
            },
            Question::AtLeast => None,
        }
    }
}
