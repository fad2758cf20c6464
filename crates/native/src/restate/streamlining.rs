//! Streamlining (Gomes and Sellmann): further rows that many solutions lack, but under which one is far easier to find.
//!
//! Paths and trees that may wander have a great many forms that differ only in detours. So this looks for groups without
//! chords: where an edge could join two nodes of one group, it does. One search also wants every node in some group.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use gridproof_program::{Demand, Graph, Question};

use crate::problem::Problem;
use crate::problem::connection::{Connection, Presence};
use crate::proof::Why;
use crate::subsolver::{Instance, Portfolio, Restated, Restatement, Started, Subsolver, Turn};
use crate::task::{Halt, Task};

/// Around a node with more edges, short cycles are too many to list.
const MOST_EDGES: usize = 8;

struct Streamlined(Arc<Problem>);

struct Searches {
    open: Vec<Restated<Streamlined>>,
    turns: usize,
}

/// The ends of a node that stands for an edge, which comes after them.
fn ends(graph: &Graph, node: u32) -> Option<[u32; 2]> {
    graph
        .neighbours(node)
        .try_into()
        .ok()
        .filter(|ends: &[u32; 2]| ends.iter().all(|&end| end < node))
}

fn edges(graph: &Graph) -> impl Iterator<Item = (u32, [u32; 2])> {
    (0..graph.nodes().len() as u32).filter_map(|node| Some((node, ends(graph, node)?)))
}

/// A detour is no mere detour where a group's weight matters.
fn suits(connection: &&Connection) -> bool {
    !connection.must_be_connected()
        && connection.graph.gates().all(|it| it.1.question == Question::Joined)
        && edges(&connection.graph).next().is_some()
}

pub(crate) fn applies(instance: &Instance) -> bool {
    !instance.has_costs && instance.problem.connections.iter().any(|it| suits(&it))
}

/// Adds that one of these items has the value beside it.
fn add_clause(
    problem: &mut Problem,
    connection: &Connection,
    any: impl IntoIterator<Item = (u32, bool)>,
) {
    let mut terms = Vec::new();
    for (item, value) in any {
        match connection.items[item as usize] {
            Presence::If(lit) => terms.push((if value { lit } else { !lit }, 1)),
            constant if (constant == Presence::Always) == value => return,
            _ => {}
        }
    }
    let (terms, degree) = Problem::merge_terms(terms, 1);
    problem.add(terms.into_iter(), degree, 0);
}

fn forbid_chords(problem: &mut Problem, connection: &Connection) {
    let graph = &*connection.graph;
    let steps = |from: u32| {
        let around =
            Some(graph.neighbours(from)).filter(|it| it.len() <= MOST_EDGES).into_iter().flatten();
        around.filter_map(move |&edge| {
            Some((edge, ends(graph, edge)?.into_iter().find(|&end| end != from)?))
        })
    };
    // For each node, the gates that ask whether another is in its group.
    let mut partners = vec![BTreeMap::new(); graph.nodes().len()];
    for (item, gate) in graph.gates().filter(|it| it.1.question == Question::Joined) {
        partners[gate.node as usize].insert(gate.other, item);
        partners[gate.other as usize].insert(gate.node, item);
    }
    for (chord, [start, end]) in edges(graph) {
        let is_present = (graph.demand() != Demand::Acyclic).then_some((chord, true));
        let mut paths = vec![(Vec::new(), start)];
        while let Some((path, at)) = paths.pop() {
            if at == end {
                add_clause(
                    problem,
                    connection,
                    path.into_iter().map(|edge| (edge, false)).chain(is_present),
                );
            } else if path.len() < 3 {
                let next = steps(at).filter(|step| step.0 != chord && !path.contains(&step.0));
                paths.extend(next.map(|(edge, to)| ([&path[..], &[edge]].concat(), to)));
            }
        }
        for (&third, &one) in &partners[start as usize] {
            let other = partners[end as usize].get(&third).map(|&other| (other, false));
            if other.is_some() || third == end {
                add_clause(
                    problem,
                    connection,
                    [(one, false), (chord, true)].into_iter().chain(other),
                );
            }
        }
    }
}

pub(crate) fn start<'a>(
    instance: &'a Instance,
    task: &mut Task<'_>,
    portfolio: Portfolio,
) -> Started<'a> {
    let connections = || instance.problem.connections.iter().filter(suits);
    let mut chordless = Problem::clone(&instance.problem);
    for connection in connections() {
        task.check_time()?;
        forbid_chords(&mut chordless, connection);
    }
    let mut spanning = chordless.clone();
    for connection in connections() {
        let nodes = BTreeSet::from_iter(edges(&connection.graph).flat_map(|edge| edge.1));
        let free =
            nodes.into_iter().filter(|&node| connection.items[node as usize].lit().is_some());
        free.for_each(|node| add_clause(&mut spanning, connection, [(node, true)]));
    }
    let spanning = Some(spanning).filter(|it| it.num_constraints() > chordless.num_constraints());
    let search =
        |problem: Problem| Restated::new(Streamlined(problem.into()), |it| portfolio.start(it));
    Ok(Some(Box::new(Searches {
        open: spanning.into_iter().chain([chordless]).map(search).collect(),
        turns: 0,
    })))
}

impl Subsolver for Searches {
    /// The narrower search has three turns of four.
    fn step(&mut self, task: &mut Task<'_>, work: u64) -> Result<Turn, Halt> {
        self.turns += 1;
        let at = if self.turns.is_multiple_of(4) { self.open.len() - 1 } else { 0 };
        let turn = self.open[at].step(task, work)?;
        if turn.is_done {
            self.open.remove(at);
        }
        Ok(Turn::of(turn.work).done_if(self.open.is_empty()))
    }
}

impl Restatement for Streamlined {
    fn problem(&self) -> &Arc<Problem> {
        &self.0
    }

    fn lift(&self, values: &[bool]) -> Vec<bool> {
        values.to_vec()
    }

    fn lift_bound(&self, _: i64, _: &Why) -> Option<(i64, Why)> {
        None
    }
}
