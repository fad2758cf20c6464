//! One depth-first search over the nodes of a graph that may still be present, with Hopcroft and Tarjan's low points.
//!
//! It starts at a present node. A node that it does not reach must be absent, and one that alone joins a present node to
//! the start must be present.

use super::trail::Trail;
use crate::problem::connection::{Connection, Presence};

/// As a visiting time, it lowers no low point.
const ABSENT: u32 = u32::MAX;
const UNVISITED: u32 = 0;

/// When a node became present, and which it is. Early ones make better reasons.
type Witness = (u32, u32);
const NO_WITNESS: Witness = (u32::MAX, 0);

/// The absent nodes, with `blocked` if there is one, meet every path between two nodes.
#[derive(Clone, Copy)]
pub(super) struct Separation {
    pub from: u32,
    /// It is present.
    pub to: u32,
    pub blocked: Option<u32>,
}

struct Visit {
    node: u32,
    /// How many of its neighbours were looked at.
    looked_at: usize,
    /// The earliest visit to a neighbour of its subtree.
    low: u32,
    /// The subtree's earliest.
    witness: Witness,
}

#[derive(Default)]
pub(super) struct Sweep {
    times: Vec<u32>,
    witnesses: Vec<Witness>,
    stack: Vec<Visit>,
    /// Each has a free node that is `blocked`, and must be present, or else is `from`, and must be absent.
    pub found: Vec<Separation>,
}

impl Sweep {
    /// Fails with two present nodes that nothing can join.
    pub fn run(&mut self, connection: &Connection, trail: &mut Trail) -> Result<(), Separation> {
        self.found.clear();
        trail.work += 4 * connection.items.len() as u64;
        let (since, start) = self.read(connection, trail);
        if since == NO_WITNESS.0 {
            return Ok(());
        }
        trail.work += self.visit_all(connection, start);
        let unreached = (0..self.times.len()).filter(|&node| self.times[node] == UNVISITED);
        let apart = |from| Separation { from, to: start, blocked: None };
        match unreached.clone().map(|node| self.witnesses[node]).min() {
            Some((since, from)) if since != NO_WITNESS.0 => return Err(apart(from)),
            Some(_) => self.found.extend(unreached.map(|node| apart(node as u32))),
            None => {}
        }
        Ok(())
    }

    /// Returns the earliest of the present nodes.
    fn read(&mut self, connection: &Connection, trail: &Trail) -> Witness {
        self.times.resize(connection.items.len(), UNVISITED);
        self.witnesses.resize(connection.items.len(), NO_WITNESS);
        let mut earliest = NO_WITNESS;
        let entries = self.times.iter_mut().zip(&mut self.witnesses);
        for ((node, presence), (time, witness)) in (0..).zip(&connection.items).zip(entries) {
            (*time, *witness) = match *presence {
                Presence::Always => (UNVISITED, (0, node)),
                Presence::Never => (ABSENT, NO_WITNESS),
                Presence::If(lit) => match trail.value(lit) {
                    Some(true) => (UNVISITED, (1 + trail.place(lit).position, node)),
                    Some(false) => (ABSENT, NO_WITNESS),
                    None => (UNVISITED, NO_WITNESS),
                },
            };
            earliest = earliest.min(*witness);
        }
        earliest
    }

    /// Finds the free cut nodes, and returns its work.
    fn visit_all(&mut self, connection: &Connection, start: u32) -> u64 {
        let Self { times, witnesses, stack, found } = self;
        let (mut time, mut work) = (1, 0);
        times[start as usize] = time;
        let mut visit = Visit { node: start, looked_at: 0, low: time, witness: NO_WITNESS };
        loop {
            let neighbours = connection.graph.neighbours(visit.node);
            let unvisited = neighbours[visit.looked_at..].iter().find(|&&next| {
                let visited = times[next as usize];
                visit.looked_at += 1;
                visit.low = visit.low.min(if visited == UNVISITED { ABSENT } else { visited });
                visited == UNVISITED
            });
            if let Some(&node) = unvisited {
                time += 1;
                times[node as usize] = time;
                let child =
                    Visit { node, looked_at: 0, low: time, witness: witnesses[node as usize] };
                stack.push(std::mem::replace(&mut visit, child));
                continue;
            }
            work += 12 + 2 * neighbours.len() as u64;
            let Some(parent) = stack.pop() else { return work };
            let child = std::mem::replace(&mut visit, parent);
            if child.low >= times[visit.node as usize]
                && child.witness != NO_WITNESS
                && witnesses[visit.node as usize] == NO_WITNESS
            {
                found.push(Separation {
                    from: child.witness.1,
                    to: start,
                    blocked: Some(visit.node),
                });
            }
            (visit.low, visit.witness) =
                (visit.low.min(child.low), visit.witness.min(child.witness));
        }
    }
}
