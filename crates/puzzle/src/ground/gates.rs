//! The variables that answer questions about groups, and the graphs that define them.

use gridproof_program::{Gate, Graph, Literal, Node, Question, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Pass;
use super::budget::{Grounded, Table};
use super::formula::Truth;
use super::graph_loops::Key;
use super::graphs::GraphOrigin;
use super::networks::Network;
use super::scope::Member;
use super::weights::Tally;

/// In its lists, in the table that finds it again, and in its graph.
const BYTES_PER_GATE: usize = 200;

/// A weight on a network's node, which counts where its literal is true.
pub(super) type Term = (u32, Node, i64);

/// A way to weigh the groups of a network.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Measure {
    pub network: usize,
    /// In order, and with positive weights.
    pub terms: Vec<Term>,
    pub total: i64,
    /// For a reader.
    pub noun: &'static str,
}

/// A gate on a network. Only one that asks for a weight has a measure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Query {
    pub network: usize,
    pub measure: Option<usize>,
    pub gate: Gate,
}

/// All that a board's rules have asked about groups.
#[derive(Default)]
pub(super) struct Groups {
    pub networks: Vec<Network>,
    pub networks_by_key: FxHashMap<Key, usize>,
    network_places: FxHashMap<Network, usize>,
    pub measures: Vec<Measure>,
    measure_places: FxHashMap<Measure, usize>,
    pub tallies: FxHashMap<Key, Tally>,
    /// A measure and a node for each variable that stands for a weight in a form.
    pub weighings: Vec<(usize, u32)>,
    pub weighing_places: FxHashMap<(usize, u32), usize>,
    /// In the order of their variables.
    pub queries: Vec<(Var, Query)>,
    pub vars: FxHashMap<Query, Var>,
    /// The gates that rows define as well, so that the program needs no graph for them.
    pub restated: FxHashSet<Var>,
}

impl Groups {
    pub fn intern(&mut self, network: Network) -> usize {
        *self.network_places.entry(network).or_insert_with_key(|network| {
            self.networks.push(network.clone());
            self.networks.len() - 1
        })
    }

    pub fn intern_measure(&mut self, measure: Measure) -> usize {
        *self.measure_places.entry(measure).or_insert_with_key(|measure| {
            self.measures.push(measure.clone());
            self.measures.len() - 1
        })
    }

    pub fn query(&self, var: Var) -> Option<Query> {
        self.queries.binary_search_by_key(&var, |it| it.0).ok().map(|at| self.queries[at].1)
    }

    /// A weight with a literal becomes a further node, which hangs on its cell.
    pub fn weighted(&self, network: usize, measure: Option<usize>) -> (Network, Vec<i64>) {
        let mut network = self.networks[network].clone();
        let mut weights = vec![0; network.nodes.len()];
        for &(node, literal, weight) in measure.iter().flat_map(|&it| &self.measures[it].terms) {
            if literal.is_some() {
                network.attach(literal, [node]);
                weights.push(weight);
            } else {
                weights[node as usize] += weight;
            }
        }
        (network, weights)
    }
}

impl Pass<'_> {
    pub fn gate(&mut self, network: usize, measure: Option<usize>, gate: Gate) -> Grounded<Truth> {
        let query = Query { network, measure, gate };
        let total = measure.map_or(0, |it| self.tables.groups.measures[it].total);
        if gate.question == Question::AtLeast && !(1..=total).contains(&gate.number) {
            return Ok(Truth::Known(gate.number < 1));
        } else if let Some(&var) = self.tables.groups.vars.get(&query) {
            return Ok(Truth::Open(Literal { var, value: true }));
        }
        self.budget.grow(Table::Graphs, BYTES_PER_GATE).and(self.budget.spend(64))?;
        let var = self.auxiliary(|_, _| Ok(()))?;
        self.tables.groups.vars.insert(query, var);
        self.tables.groups.queries.push((var, query));
        Ok(Truth::Open(Literal { var, value: true }))
    }

    pub fn joined(&mut self, network: usize, one: u32, other: u32) -> Grounded<Truth> {
        match one == other {
            true => Ok(self.tables.groups.networks[network].nodes[one as usize].into()),
            false => self.gate(network, None, Gate::joined(one, other)),
        }
    }

    /// Ends the program, once all its questions are known.
    pub fn conclude_groups(&mut self) -> Grounded {
        self.tables.first_rows.push(self.program.num_rows() as u32);
        self.budget.begin_rule();
        if !self.tables.keeps_duplicates {
            self.write_implied_rows()?;
        }
        self.define_gates()
    }

    /// Adds a graph for each measure. The gates without one go with the first of their network.
    fn define_gates(&mut self) -> Grounded {
        let groups = &self.tables.groups;
        let mut open =
            Vec::from_iter(groups.queries.iter().filter(|it| !groups.restated.contains(&it.0)));
        open.sort_by_key(|(_, query)| (query.network, query.measure));
        for of_network in open.chunk_by(|a, b| a.1.network == b.1.network) {
            let host = of_network.iter().find_map(|it| it.1.measure);
            for queries in of_network.chunk_by(|a, b| a.1.measure.or(host) == b.1.measure.or(host))
            {
                let Query { network, measure, .. } = queries[0].1;
                let (network, weights) = groups.weighted(network, measure.or(host));
                let cells = network.homes();
                let gates = queries
                    .iter()
                    .map(|&&(var, query)| (query.gate, Some(Literal { var, value: true })));
                let graph = Graph::new(network.nodes, network.edges).with_gates(weights, gates);
                self.budget
                    .grow(Table::Graphs, graph.bytes())
                    .and(self.budget.spend(16 * graph.size()))?;
                let rule_index = self.tables.first_rows.len() - 1;
                self.tables.graphs.push(GraphOrigin { rule_index, member: Member::NONE, cells });
                self.program.add_graph(graph);
            }
        }
        Ok(())
    }
}
