//! Cycles and gates as a propagator. It looks only at the sure groups, of present nodes, that have changed.
//!
//! A sure group weighs no more than the group that it ends up in, and all its nodes share their bounds on that weight. Once no
//! neighbour is free it is closed, and every gate on it has its answer.

mod explanation;
mod round;

use explanation::{Inference, Tracer};
use gridproof_program::{Graph, Question};
use round::Workspace;

use super::by_lit::ByLit;
use super::trail::{Conflict, Propagated, Reason, Trail};
use crate::problem::connection::{Connection, Presence};
use crate::problem::{Lit, Problem};
use crate::search::journal::Event;

/// A graph with its gates by node.
struct Watched {
    connection: Connection,
    /// The items of the gates `AtLeast`, each with its number.
    thresholds: Vec<Vec<(u32, i64)>>,
    others: Vec<Vec<u32>>,
    /// The nodes at which something has changed.
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    /// For each node, one of a group that has counted on it to gain weight.
    dependants: Vec<u32>,
}

impl Watched {
    fn new(connection: &Connection) -> Self {
        let count = connection.graph.nodes().len();
        let (mut thresholds, mut others) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (item, gate) in connection.graph.gates() {
            if gate.question == Question::AtLeast {
                thresholds[gate.node as usize].push((item, gate.number));
                continue;
            }
            others[gate.node as usize].push(item);
            others[gate.other as usize].extend((gate.other != gate.node).then_some(item));
        }
        let all = Vec::from_iter(0..count as u32);
        let (connection, is_changed) = (connection.clone(), vec![true; count]);
        Self { connection, thresholds, others, changed: all.clone(), is_changed, dependants: all }
    }
}

/// The nodes that an item speaks of.
fn nodes_of(graph: &Graph, item: u32) -> impl Iterator<Item = u32> + Clone + use<> {
    let [node, other] = graph.gate(item).map_or([item; 2], |gate| [gate.node, gate.other]);
    std::iter::once(node).chain((other != node).then_some(other))
}

pub(super) struct Components {
    graphs: Vec<Watched>,
    /// For each variable, by its positive literal, the graphs and nodes that it bears on.
    occurrences: ByLit<(u32, u32)>,
    has_changed: bool,
    workspace: Workspace,
    tracer: Tracer,
    /// Each with its graph, and the trail's length at its round.
    inferences: Vec<(Inference, u32, u32)>,
}

impl Components {
    pub fn new(problem: &Problem, num_vars: usize) -> Self {
        let own = problem.connections.iter().filter(|it| !it.must_be_connected());
        let entries = (0..).zip(own.clone()).flat_map(|(graph, connection)| {
            let items = (0..).zip(&connection.items);
            items.filter_map(|(item, it)| Some((item, it.lit()?))).flat_map(move |(item, lit)| {
                let nodes = nodes_of(&connection.graph, item);
                nodes.map(move |node| (Lit::new(lit.var(), true), (graph, node)))
            })
        });
        let graphs = Vec::from_iter(own.map(Watched::new));
        let most_nodes = graphs.iter().map(|it| it.is_changed.len()).max().unwrap_or(0);
        Self {
            occurrences: ByLit::new(if graphs.is_empty() { 0 } else { num_vars }, entries),
            has_changed: !graphs.is_empty(),
            graphs,
            workspace: Workspace::new(most_nodes),
            tracer: Tracer::new(most_nodes),
            inferences: Vec::new(),
        }
    }

    pub fn add_var(&mut self) {
        self.occurrences.add_var();
    }

    #[inline]
    pub fn wake(&mut self, fallen: Lit) {
        if self.graphs.is_empty() {
            return;
        }
        for &(graph, node) in self.occurrences.of(Lit::new(fallen.var(), true)) {
            let graph = &mut self.graphs[graph as usize];
            if !std::mem::replace(&mut graph.is_changed[node as usize], true) {
                graph.changed.push(node);
                self.has_changed = true;
            }
        }
    }

    pub fn undo(&mut self, len: usize) {
        while self.inferences.pop_if(|inference| inference.2 as usize >= len).is_some() {}
    }

    /// Runs until a graph implies something.
    pub fn propagate(&mut self, trail: &mut Trail) -> Propagated {
        let len = trail.lits.len();
        if !self.has_changed {
            return Ok(());
        }
        for (at, graph) in (0..).zip(&mut self.graphs).filter(|it| !it.1.changed.is_empty()) {
            trail.work += self.workspace.run(graph, trail);
            for inference in self.workspace.found.drain(..) {
                let reason = Reason::Component(self.inferences.len() as u32);
                let (item, value) = inference.implied;
                let lit = match graph.connection.items[item as usize] {
                    Presence::If(lit) => Some(if value { lit } else { !lit }),
                    _ => None,
                };
                if lit.is_some_and(|lit| trail.is_true(lit)) {
                    continue;
                }
                self.inferences.push((inference, at, len as u32));
                match lit.filter(|&lit| trail.is_free(lit)) {
                    Some(lit) => trail.assign(lit, reason),
                    None => return Err(Conflict(reason, None)),
                }
            }
            if trail.lits.len() > len {
                return Ok(());
            }
        }
        self.has_changed = false;
        Ok(())
    }

    pub fn explain(
        &mut self,
        trail: &mut Trail,
        id: u32,
        implied: Option<Lit>,
        out: &mut Vec<Lit>,
    ) {
        let (inference, graph, len) = self.inferences[id as usize];
        let connection = &self.graphs[graph as usize].connection;
        let value = |item: u32| match connection.items[item as usize] {
            _ if item == inference.implied.0 => Some(!inference.implied.1),
            Presence::If(lit) => trail.value(lit).filter(|_| trail.place(lit).position < len),
            presence => Some(presence == Presence::Always),
        };
        trail.work += self.tracer.trace(&connection.graph, inference, value);
        let cut = &mut self.tracer.cut;
        let lit = |&item: &u32| connection.items[item as usize].lit();
        let lits = cut.holding.iter().filter_map(lit).map(|lit| !lit);
        out.extend(
            lits.chain(cut.failing.iter().filter_map(lit)).filter(|&it| implied != Some(it)),
        );
        cut.graph = connection.place;
        trail.journal.note(|| Event::Cut(Box::new(cut.clone())));
    }
}
