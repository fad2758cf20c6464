//! Clauses that every connected set of nodes can be extended to meet. They give a proof names for what is joined to what.
//!
//! The nodes are eliminated in some order, as in Rankooh and Rintanen's encoding of reachability. Two nodes are *linked* if
//! a path of present, earlier nodes joins them. In a connected set, each node but the last is linked to a later one.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Assignment, Demand, Graph, Limit, Literal, Meter, Var};

/// A link with its clauses, and its share of a formula that holds them.
const BYTES_PER_VARIABLE: usize = 400;

/// An order of a graph's nodes. A stored format: it determines the clauses and the numbers of their variables.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elimination {
    /// The place of its graph in the program.
    pub graph: usize,
    /// The clauses say nothing of a set that has a node outside this order.
    pub order: Vec<u32>,
    /// So many of the first nodes are eliminated.
    pub steps: usize,
}

/// An added variable, and the first of the clauses that say what it implies.
#[derive(Clone, Copy)]
pub struct Implying {
    pub literal: Literal,
    pub clause: usize,
}

#[derive(Clone)]
pub struct Link {
    pub literal: Literal,
    /// An edge implies each of its ends. Any other link implies one of its `ways`, if its first end is eliminated.
    pub clause: usize,
    pub is_edge: bool,
    ways: Vec<Literal>,
}

/// What the elimination of one node adds.
pub struct Step {
    /// If the node is present, it is linked to one of `later`, or the set is over or is stray.
    pub clause: usize,
    pub later: Vec<u32>,
    /// For two of these that no edge joins: the node is linked to the first, and to the second.
    pub ways: Vec<([u32; 2], Implying)>,
}

/// The clauses of an [`Elimination`], which knows nodes by their places in its order. The first says that `truth` is true.
pub struct Linking {
    pub clauses: Vec<Vec<Literal>>,
    pub present: Vec<Literal>,
    /// A node outside the order is present.
    pub stray: Implying,
    /// For each place and one more: no node from there on is present. That implies the next, and that the node is absent.
    pub over: Vec<Implying>,
    pub links: BTreeMap<[u32; 2], Link>,
    pub steps: Vec<Step>,
    truth: Literal,
    next_var: usize,
}

impl Elimination {
    /// Whether it orders distinct nodes of one of these graphs. It may come from anywhere.
    pub fn suits(&self, graphs: &[Graph]) -> bool {
        let nodes = BTreeSet::from_iter(self.order.iter().map(|&node| node as usize));
        let is_within = |graph: &Graph| nodes.last().is_none_or(|&last| last < graph.nodes().len());
        graphs.get(self.graph).is_some_and(|it| it.demand() == Demand::Connected && is_within(it))
            && nodes.len() == self.order.len()
            && self.steps <= nodes.len()
    }
}

impl Linking {
    /// Its variables are numbered from `first_var` on. The elimination [suits](Elimination::suits) the graph.
    pub fn new(
        graph: &Graph,
        Elimination { order, steps, .. }: &Elimination,
        first_var: usize,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Limit> {
        let [truth, stray] =
            [0, 1].map(|at| Literal { var: Var::new(first_var + at), value: true });
        let mut places = vec![None; graph.nodes().len()];
        (0..).zip(order).for_each(|(place, &node)| places[node as usize] = Some(place));
        let presence = |node: usize| graph.nodes()[node].unwrap_or(truth);
        let outside = (0..places.len()).filter(|&node| places[node].is_none()).map(presence);
        let outside = Vec::from_iter(BTreeSet::from_iter(outside.chain([!stray])));
        let always_holds = !outside.is_sorted_by(|one, next| one.var < next.var);
        let mut this = Self {
            clauses: vec![vec![truth], if always_holds { vec![truth] } else { outside }],
            present: order.iter().map(|&node| presence(node as usize)).collect(),
            stray: Implying { literal: stray, clause: 1 },
            over: Vec::new(),
            links: BTreeMap::new(),
            steps: Vec::new(),
            truth,
            next_var: first_var + 2,
        };
        meter.take(graph.size() * BYTES_PER_VARIABLE)?;
        let over = Vec::from_iter((0..=order.len()).map(|_| this.fresh()));
        for (place, &literal) in over.iter().enumerate() {
            this.over.push(Implying { literal, clause: this.clauses.len() });
            if let Some(&present) = this.present.get(place) {
                this.imply(literal, [over[place + 1], !present]);
            }
        }
        let edges = graph.edges().filter_map(|(a, b)| places[a as usize].zip(places[b as usize]));
        for ends in BTreeSet::from_iter(edges.map(|(a, b): (u32, u32)| [a.min(b), a.max(b)])) {
            let literal = this.fresh();
            let clause = this.imply(literal, ends.map(|end| this.present[end as usize]));
            this.links.insert(ends, Link { literal, clause, is_edge: true, ways: Vec::new() });
        }
        (0..*steps as u32).try_for_each(|node| this.eliminate(node, meter))?;
        Ok(this)
    }

    pub fn num_vars(&self) -> usize {
        self.next_var - self.truth.var.index()
    }

    fn fresh(&mut self) -> Literal {
        self.next_var += 1;
        Literal { var: Var::new(self.next_var - 1), value: true }
    }

    fn add(&mut self, literals: impl IntoIterator<Item = Literal>) -> usize {
        self.clauses.push(literals.into_iter().collect());
        self.clauses.last_mut().into_iter().for_each(|clause| clause.sort_unstable());
        self.clauses.len() - 1
    }

    fn imply(&mut self, literal: Literal, both: [Literal; 2]) -> usize {
        both.map(|each| self.add([!literal, each]))[0]
    }

    fn eliminate(&mut self, node: u32, meter: &mut Meter<'_>) -> Result<(), Limit> {
        let links = self.links.range([node, 0]..[node + 1, 0]);
        let (later, literals): (Vec<_>, Vec<_>) =
            links.map(|(ends, it)| (ends[1], it.literal)).unzip();
        meter.spend(later.len().pow(2)).and(meter.take(later.len().pow(2) * BYTES_PER_VARIABLE))?;
        let excuses = [
            !self.present[node as usize],
            self.stray.literal,
            self.over[node as usize + 1].literal,
        ];
        let (clause, mut ways) = (self.add(literals.iter().copied().chain(excuses)), Vec::new());
        for (at, &one) in later.iter().enumerate() {
            let link = self.links[&[node, one]].clone();
            if !link.is_edge {
                let clause = self.add(link.ways.iter().copied().chain([!link.literal]));
                self.links.insert([node, one], Link { clause, ..link });
            }
            for (other, to_other) in
                later.iter().copied().zip(literals.iter().copied()).skip(at + 1)
            {
                let mut link = self.links.remove(&[one, other]).unwrap_or_else(|| Link {
                    literal: self.fresh(),
                    clause: 0,
                    is_edge: false,
                    ways: Vec::new(),
                });
                if !link.is_edge {
                    let literal = self.fresh();
                    let clause = self.imply(literal, [literals[at], to_other]);
                    link.ways.push(literal);
                    ways.push(([one, other], Implying { literal, clause }));
                }
                self.links.insert([one, other], link);
            }
        }
        self.steps.push(Step { clause, later, ways });
        Ok(())
    }

    /// Appends its variables to the values of all before them. If those are connected, the clauses hold.
    pub fn extend(&self, assignment: &Assignment) -> Assignment {
        let mut values = assignment.values().to_vec();
        values.resize(self.next_var, false);
        let holds = |values: &[bool], it: Literal| values[it.var.index()] == it.value;
        values[self.truth.var.index()] = true;
        let mut outside =
            self.clauses[self.stray.clause].iter().filter(|it| it.var != self.stray.literal.var);
        values[self.stray.literal.var.index()] = outside.any(|&it| holds(&values, it));
        let last = self.present.iter().rposition(|&it| holds(&values, it));
        for over in &self.over[last.map_or(0, |last| last + 1)..] {
            values[over.literal.var.index()] = true;
        }
        for (ends, edge) in self.links.iter().filter(|it| it.1.is_edge) {
            let are_present = ends.map(|end| holds(&values, self.present[end as usize]));
            values[edge.literal.var.index()] = are_present == [true; 2];
        }
        for (node, step) in (0..).zip(&self.steps) {
            for (ends, way) in &step.ways {
                if ends.iter().all(|&end| holds(&values, self.links[&[node, end]].literal)) {
                    values[way.literal.var.index()] = true;
                    values[self.links[ends].literal.var.index()] = true;
                }
            }
        }
        values.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Request;

    #[test]
    fn every_connected_set_meets_the_clauses_and_no_other_does_after_all_steps() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut refusals = 0;
        for _ in 0..400 {
            let count = random.u32(1..8);
            let mut node = |_| {
                let literal =
                    Literal { var: Var::new(random.usize(..6)), value: random.u8(..5) > 0 };
                Some(literal).filter(|_| random.u8(..8) > 0)
            };
            let nodes = (0..count).map(&mut node).collect();
            let pairs = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
            let graph = Graph::new(nodes, pairs.filter(|_| random.u8(..5) < 2).collect());
            let mut order = Vec::from_iter(0..count);
            random.shuffle(&mut order);
            let is_whole = random.bool();
            order.truncate(if is_whole { usize::MAX } else { random.usize(..=order.len()) });
            let steps = if is_whole { order.len() } else { random.usize(..=order.len()) };
            let mut meter = Meter::new(Request::default(), 0);
            let linking =
                Linking::new(&graph, &Elimination { graph: 0, order, steps }, 6, &mut meter)
                    .unwrap();
            for bits in 0..64 {
                let own = Assignment::from(Vec::from_iter((0..6).map(|at| bits >> at & 1 == 1)));
                let all = linking.extend(&own);
                let holds = |it: &Literal| all.values()[it.var.index()] == it.value;
                let is_met = linking.clauses.iter().all(|clause| clause.iter().any(holds));
                assert!(is_met == graph.holds(&own) || is_met && !is_whole, "{graph:?} {bits}");
                refusals += usize::from(!is_met);
            }
        }
        assert!(refusals > 1000, "{refusals}");
    }
}
