//! Connectivity as a propagator. What a [sweep](super::sweep) finds is explained, only when asked, by a minimal cut.
//!
//! A sweep takes time in the size of its graph, however little has changed. So on a large graph it waits until the rest of
//! the search has done comparable work, and its conflict may then lie below the latest level.

use gridproof_program::Cut;

use super::by_lit::ByLit;
use super::sweep::{Separation, Sweep};
use super::trail::{Conflict, Propagated, Reason, Trail};
use crate::problem::connection::{Connection, Presence};
use crate::problem::{Lit, Problem};
use crate::search::journal::Event;
use crate::thresholds::SWEEPING_PER_WORK;

#[derive(Clone, Copy)]
struct Schedule {
    has_changed: bool,
    /// The trail's length at the latest sweep.
    swept_at: usize,
    /// The work outside sweeps from which the next is affordable.
    due: u64,
}

struct Inference {
    graph: usize,
    separation: Separation,
    /// The trail's length at its sweep.
    len: u32,
    clause: Option<Vec<Lit>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Unseen,
    Reached,
    /// An absent neighbour of the first side.
    Border,
}

pub(super) struct Graphs {
    connections: Vec<Connection>,
    /// For each literal, the graphs that have a node of its variable.
    occurrences: ByLit<u32>,
    schedules: Vec<Schedule>,
    sweep: Sweep,
    sweeping_work: u64,
    inferences: Vec<Inference>,
    sides: Vec<Side>,
}

impl Graphs {
    pub fn new(problem: &Problem, num_vars: usize) -> Self {
        let own = problem.connections.iter().filter(|it| it.must_be_connected());
        let connections = &Vec::from_iter(own.cloned());
        let entries = (0..).zip(connections).flat_map(|(graph, connection)| {
            connection.lits().flat_map(move |lit| [(lit, graph), (!lit, graph)])
        });
        Self {
            connections: connections.to_vec(),
            occurrences: ByLit::new(num_vars, entries),
            schedules: vec![Schedule { has_changed: true, swept_at: 0, due: 0 }; connections.len()],
            sweep: Sweep::default(),
            sweeping_work: 0,
            inferences: Vec::new(),
            sides: Vec::new(),
        }
    }

    pub fn add_var(&mut self) {
        self.occurrences.add_var();
    }

    #[inline]
    pub fn wake(&mut self, fallen: Lit) {
        for &graph in self.occurrences.of(fallen) {
            self.schedules[graph as usize].has_changed = true;
        }
    }

    /// The trail is cut back to this length, at which a sweep may have been put off.
    pub fn undo(&mut self, len: usize) {
        for schedule in self.schedules.iter_mut().filter(|schedule| schedule.swept_at > len) {
            schedule.has_changed = true;
        }
        while self.inferences.pop_if(|inference| inference.len as usize >= len).is_some() {}
    }

    /// Sweeps until a graph implies something. None waits when every variable has a value.
    pub fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let (len, is_urgent) = (trail.lits.len(), trail.is_complete());
        trail.work += self.connections.len() as u64;
        for graph in 0..self.connections.len() {
            let (schedule, before) = (self.schedules[graph], trail.work);
            let other_work = before - self.sweeping_work;
            if !schedule.has_changed || !is_urgent && other_work < schedule.due {
                continue;
            }
            let swept = self.sweep.run(&self.connections[graph], trail);
            self.sweeping_work += trail.work - before;
            let due = other_work + (trail.work - before) / SWEEPING_PER_WORK;
            self.schedules[graph] = Schedule { has_changed: false, swept_at: len, due };
            let mut record = |separation| {
                self.inferences.push(Inference {
                    graph,
                    separation,
                    len: len as u32,
                    clause: None,
                });
                Reason::Cut(self.inferences.len() as u32 - 1)
            };
            swept.map_err(|separation| Conflict(record(separation), None))?;
            for &separation in &self.sweep.found {
                let node = separation.blocked.unwrap_or(separation.from);
                // Nodes may share a variable. If they disagree about it, the next sweep fails.
                if let Presence::If(lit) = self.connections[graph].items[node as usize]
                    && trail.is_free(lit)
                {
                    let implied = if separation.blocked.is_some() { lit } else { !lit };
                    trail.assign(implied, record(separation));
                }
            }
            if trail.lits.len() > len {
                break;
            }
        }
        Ok(())
    }

    pub fn is_explained(&self, id: u32) -> bool {
        self.inferences[id as usize].clause.is_some()
    }

    pub fn explain(
        &mut self,
        trail: &mut Trail,
        id: u32,
        implied: Option<Lit>,
        out: &mut Vec<Lit>,
    ) {
        let inference = &mut self.inferences[id as usize];
        let (connection, separation) = (&self.connections[inference.graph], inference.separation);
        let clause = inference.clause.get_or_insert_with(|| {
            let is_absent = |node: u32| match connection.items[node as usize] {
                _ if separation.blocked == Some(node) => true,
                Presence::If(lit) => trail.was_false(lit, inference.len),
                presence => presence == Presence::Never,
            };
            let separator = separator(connection, separation, is_absent, &mut self.sides);
            trail.work += 15 * connection.items.len() as u64;
            let lit = |&node: &u32| connection.items[node as usize].lit();
            let Separation { from, to, .. } = separation;
            let mut clause: Vec<_> = separator.iter().filter_map(lit).collect();
            clause.extend([from, to].iter().filter_map(lit).map(|lit| !lit));
            let cut = Cut { graph: connection.place, holding: vec![from, to], failing: separator };
            trail.journal.note(|| Event::Cut(Box::new(cut)));
            clause
        });
        out.extend(clause.iter().filter(|&&lit| implied != Some(lit)));
    }
}

/// The absent nodes around `from`'s side that `to` can reach without passing another of them.
fn separator(
    connection: &Connection,
    Separation { from, to, .. }: Separation,
    is_absent: impl Fn(u32) -> bool,
    sides: &mut Vec<Side>,
) -> Vec<u32> {
    sides.clear();
    sides.resize(connection.items.len(), Side::Unseen);
    let (mut open, mut separator) = (Vec::new(), Vec::new());
    for start in [from, to] {
        debug_assert!(sides[start as usize] == Side::Unseen);
        sides[start as usize] = Side::Reached;
        open.push(start);
        while let Some(node) = open.pop() {
            for &next in connection.graph.neighbours(node) {
                let side = &mut sides[next as usize];
                match *side {
                    Side::Unseen if start == from && is_absent(next) => *side = Side::Border,
                    Side::Unseen => {
                        *side = Side::Reached;
                        open.push(next);
                    }
                    Side::Border if start == to => {
                        *side = Side::Reached;
                        separator.push(next);
                    }
                    _ => {}
                }
            }
        }
    }
    separator
}
