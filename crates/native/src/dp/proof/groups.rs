//! A table's partitions in a proof. Each is a conjunction: no group is joined to another open node within the table, and where
//! a graph is complete, its last present node is one of the table's closed ones.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::conjunctions::{Conjunction, Conjunctions, Lits};
use super::graphs::{Graphs, Node};
use super::{Mark, Writer};
use crate::dp::partition::Partition;
use crate::dp::table::Table;
use crate::problem::Lit;
use crate::proof::{Id, Log, TRIVIAL, Unproved};

/// Some nodes of a list, by their places in it.
type Members = u64;

/// A literal that is true if a table joins two of its open nodes directly: by their edge, or by way of a closed node.
#[derive(Clone)]
struct Joint {
    lit: Lit,
    /// The clauses that lead to it from those ways.
    lifts: Vec<Id>,
}

#[derive(Default)]
pub(super) struct Groups {
    /// The open ones, in the order of the boundary.
    nodes: Vec<Node>,
    joints: BTreeMap<[Node; 2], Joint>,
    /// By graph, the places of its closed nodes, and the clause that a set which is over at their start is so at their end.
    spans: BTreeMap<usize, (Range<u32>, Id)>,
    /// That some open nodes have no joint with the others.
    apart: FxHashMap<Members, Conjunction>,
    /// By their places in the table. Those without a state have no name.
    pub partitions: Vec<Conjunction>,
}

/// What a join, or a leaf, does to the joints. Its nodes are those that are open on either side.
pub(super) struct Merging {
    nodes: Vec<Node>,
    /// For each side and then the result, the place among these of each of its open nodes.
    places: [Vec<usize>; 3],
    closing: Members,
    /// Each clause with two nodes. In this order they show that no joint is new between a set of nodes and the others.
    steps: Vec<(Members, Id)>,
    /// What shows where in the order the set is over.
    ladders: Vec<Id>,
    /// By a merged group and the conjunctions of its pieces.
    group_links: FxHashMap<(Members, Lits), Id>,
    /// By the two sides' partitions: the result's, unless they clash, and the clause that says so.
    links: FxHashMap<[u32; 2], (Option<u32>, Id)>,
    result_places: FxHashMap<Partition, u32>,
    pub garbage: Vec<Id>,
}

fn members(mut set: Members) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(at)
    })
}

impl Groups {
    /// Those of a leaf, whose open nodes are the ends of an edge if there are two.
    pub fn of_leaf(graphs: &Graphs, boundary: &[u32]) -> (Self, Vec<Id>) {
        let (mut this, mut hints) =
            (Self { nodes: graphs.among(boundary), ..Self::default() }, Vec::new());
        if let [one, other] = this.nodes[..] {
            let ([first, second], linked) =
                ([one.min(other), one.max(other)], &graphs.all[one.0].linked);
            let edge = &linked.linking.links[&[first.1, second.1]];
            this.joints.insert(
                [first, second],
                Joint { lit: linked.lit(edge.literal), lifts: Vec::new() },
            );
            hints.extend([0, 1].map(|end| linked.row(edge.clause + end)));
        }
        (this, hints)
    }

    /// Those of the leaf of a node without neighbours, which closes at once.
    pub fn of_lone_node(graphs: &Graphs, (graph, node): Node) -> (Self, Vec<Id>) {
        let own = &graphs.all[graph];
        let ([ladder, absence], step) =
            (own.ladder(node), &own.linked.linking.steps[node as usize]);
        let spans = [(graph, (node..node + 1, ladder))].into();
        let hints =
            vec![own.is_within, own.units[node as usize], absence, own.linked.row(step.clause)];
        (Self { spans, ..Self::default() }, hints)
    }

    /// Names the partitions that have a state.
    pub fn name(
        &mut self,
        writer: &mut Writer<'_, '_>,
        table: &Table<Mark>,
        (own, sides): (&mut Conjunctions, &mut [Conjunctions]),
    ) {
        let place = |node: &Node| self.nodes.iter().position(|it| it == node).expect("it is open");
        let joints = self
            .joints
            .iter()
            .map(|(ends, it)| (1 << place(&ends[0]) | 1 << place(&ends[1]), it.lit));
        let (joints, mut is_used): (Vec<(Members, _)>, _) =
            (joints.collect(), vec![false; table.partitions().len()]);
        table.states.iter().for_each(|state| {
            is_used.get_mut(state.partition as usize).into_iter().for_each(|it| *it = true)
        });
        for (partition, is_used) in table.partitions().iter().zip(is_used) {
            let mut lits = Lits::new();
            for group in partition.groups().into_iter().filter(|_| is_used) {
                let crossing = joints.iter().filter(|it| (it.0 & group).count_ones() == 1);
                let name = || own.name(writer, crossing.map(|it| !it.1).collect(), sides);
                lits.extend(self.apart.entry(group).or_insert_with(name).lit);
            }
            for (&graph, (span, _)) in
                self.spans.iter().filter(|it| is_used && partition.is_complete(*it.0))
            {
                let graph = &writer.graphs.all[graph];
                lits.extend([!graph.over(span.start), graph.over(span.end)]);
            }
            lits.sort_unstable();
            lits.dedup();
            self.partitions.push(own.name(writer, lits, sides));
        }
    }

    /// What leads from the joints to its partitions' literals.
    pub fn definitions(&self) -> impl Iterator<Item = Id> {
        self.apart.values().chain(&self.partitions).map(|it| it.definition.if_false)
    }

    pub fn partition(&self, place: u32) -> Conjunction {
        self.partitions.get(place as usize).copied().unwrap_or_default()
    }
}

impl Merging {
    /// Also returns the result's groups, without names yet.
    pub fn new(
        log: &mut Log<'_>,
        graphs: &Graphs,
        sides: [&mut Groups; 2],
        result: &Table<Mark>,
    ) -> (Self, Groups) {
        let mut groups = Groups { nodes: graphs.among(&result.boundary), ..Groups::default() };
        let mut nodes = [&sides[0].nodes[..], &sides[1].nodes].concat();
        nodes.sort_unstable();
        nodes.dedup();
        let place = |node: &Node| nodes.partition_point(|it| it < node);
        let places =
            [&*sides[0], &*sides[1], &groups].map(|it| Vec::from_iter(it.nodes.iter().map(place)));
        let closing =
            (0..nodes.len()).filter(|at| !places[2].contains(at)).fold(0, |all, at| all | 1 << at);
        let (steps, ladders, group_links, links, garbage) = Default::default();
        let result_places = result.partitions().iter().cloned().zip(0..).collect();
        let mut this = Self {
            nodes,
            places,
            closing,
            steps,
            ladders,
            group_links,
            links,
            result_places,
            garbage,
        };

        let mut inputs = BTreeMap::<_, Vec<Joint>>::new();
        for side in sides {
            std::mem::take(&mut side.joints)
                .into_iter()
                .for_each(|(ends, it)| inputs.entry(ends).or_default().push(it));
            for (&graph, (span, clause)) in &side.spans {
                this.ladders.push(*clause);
                groups.widen(graph, span.clone());
            }
        }
        for (graph, node) in Vec::from_iter(members(closing).map(|at| this.nodes[at])) {
            this.close(log, graphs, (graph, node), &mut inputs);
            this.ladders.extend(graphs.all[graph].ladder(node));
            groups.widen(graph, node..node + 1);
        }
        for (&graph, (span, clause)) in &mut groups.spans {
            let graph = &graphs.all[graph];
            *clause = log.clause([!graph.over(span.start), graph.over(span.end)], &this.ladders);
        }
        for (ends, mut inputs) in inputs {
            let joint =
                if inputs.len() == 1 { inputs.remove(0) } else { this.either(log, ends, inputs) };
            groups.joints.insert(ends, joint);
        }
        (this, groups)
    }

    fn pair(&self, ends: [Node; 2]) -> Members {
        ends.iter().map(|end| 1 << self.nodes.partition_point(|it| it < end)).sum()
    }

    /// States a node's links over the joints, and adds the ways through it to those.
    fn close(
        &mut self,
        log: &mut Log<'_>,
        graphs: &Graphs,
        node: Node,
        inputs: &mut BTreeMap<[Node; 2], Vec<Joint>>,
    ) {
        let (linked, in_graph) = (&graphs.all[node.0].linked, |place: u32| (node.0, place));
        let step = &linked.linking.steps[node.1 as usize];
        for &later in &step.later {
            let (ends, link) = ([node, in_graph(later)], &linked.linking.links[&[node.1, later]]);
            let joints = inputs.remove(&ends).unwrap_or_default();
            if !link.is_edge {
                let lifts = joints.iter().flat_map(|it| it.lifts.iter().rev().copied());
                let hints = Vec::from_iter(lifts.chain([linked.row(link.clause)]));
                let clause = log.clause(
                    joints.iter().map(|it| it.lit).chain([!linked.lit(link.literal)]),
                    &hints,
                );
                self.steps.push((self.pair(ends), clause));
                self.garbage.extend(hints.into_iter().rev().skip(1).chain([clause]));
            }
        }
        for (ends, way) in &step.ways {
            for (at, &end) in ends.iter().enumerate() {
                self.steps.push((self.pair([node, in_graph(end)]), linked.row(way.clause + at)));
            }
            let joint = Joint { lit: linked.lit(way.literal), lifts: Vec::new() };
            inputs.entry(ends.map(in_graph)).or_default().push(joint);
        }
    }

    fn either(&mut self, log: &mut Log<'_>, ends: [Node; 2], inputs: Vec<Joint>) -> Joint {
        let lit = log.fresh();
        let definition = log.define(lit, &Vec::from_iter(inputs.iter().map(|it| (it.lit, 1))), 1);
        self.steps.push((self.pair(ends), definition.if_true));
        self.garbage.push(definition.if_true);
        Joint {
            lit,
            lifts: inputs
                .into_iter()
                .flat_map(|it| it.lifts)
                .chain([definition.if_false])
                .collect(),
        }
    }

    /// The place in the result of the partition that those at `places` give, unless they clash, and the clause that says so.
    /// That may also ask for some nodes to be present, as the states' values say they are.
    pub fn link(
        &mut self,
        writer: &mut Writer<'_, '_>,
        groups: [&Groups; 3],
        (places, partitions): ([u32; 2], [Partition; 2]),
        joined: Option<Partition>,
    ) -> Result<(Option<u32>, Id), Unproved> {
        if let Some(&known) = self.links.get(&places) {
            return Ok(known);
        }
        let place = joined
            .map(|it| self.result_places.get(&it).copied().ok_or(Unproved::Refuted))
            .transpose()?;
        let premises = [0, 1].map(|side| groups[side].partition(places[side]));
        let goal = place.map(|place| groups[2].partition(place));
        if goal
            .is_some_and(|goal| goal.lit.is_none() || premises.iter().any(|it| it.lit == goal.lit))
        {
            return Ok(*self.links.entry(places).or_insert((place, TRIVIAL)));
        }
        let mut lits = Lits::from_iter(
            premises.iter().filter_map(|it| Some(!it.lit?)).chain(goal.and_then(|it| it.lit)),
        );
        let mut hints = Vec::from_iter(premises.map(|it| it.definition.if_true));
        let (mut complete, mut open) =
            (partitions[0].complete | partitions[1].complete, SmallVec::<[Node; 8]>::new());
        let mut presume = |hints: &mut Vec<Id>, graphs: &Graphs, (graph, node): Node| match graphs
            .all[graph]
            .units[node as usize]
        {
            TRIVIAL => lits.push(!graphs.all[graph].present(node)),
            unit => hints.push(unit),
        };
        for (group, pieces) in self.merged([groups[0], groups[1]], partitions) {
            let last = self.nodes[group.ilog2() as usize];
            if group & !self.closing == 0 {
                presume(&mut hints, &writer.graphs, last);
                complete |= 1 << last.0;
            } else {
                open.push(last);
            }
            if group & !self.closing == 0 || goal.is_some() {
                hints.push(self.group_link(writer, groups[2], group, &pieces));
            }
        }
        if complete != 0 {
            if let Some(&(graph, node)) = open.iter().find(|node| complete >> node.0 & 1 == 1) {
                presume(&mut hints, &writer.graphs, (graph, node));
                hints.push(writer.graphs.all[graph].absence(
                    writer.log,
                    groups[2].spans[&graph].0.end,
                    node,
                ));
            }
            hints.extend(&self.ladders);
        }
        hints.extend(goal.map(|it| it.definition.if_false));
        lits.sort_unstable();
        lits.dedup();
        let clause = writer.log.clause(lits, &hints);
        self.garbage.push(clause);
        Ok(*self.links.entry(places).or_insert((place, clause)))
    }

    /// The groups of both sides together, each with the conjunctions of its pieces.
    fn merged(
        &self,
        sides: [&Groups; 2],
        partitions: [Partition; 2],
    ) -> Vec<(Members, SmallVec<[Conjunction; 4]>)> {
        let mut merged = Vec::<(Members, SmallVec<_>)>::new();
        for side in 0..2 {
            for own in partitions[side].groups() {
                let mut group = members(own).map(|at| 1 << self.places[side][at]).sum::<Members>();
                let (piece, mut pieces) = (group, SmallVec::from_elem(sides[side].apart[&own], 1));
                for (other, more) in merged.extract_if(.., |it| it.0 & piece != 0) {
                    group |= other;
                    pieces.extend(more);
                }
                merged.push((group, pieces));
            }
        }
        merged
    }

    /// The clause that a merged group is apart if its pieces are. If all its nodes close, the set is over after the last.
    fn group_link(
        &mut self,
        writer: &mut Writer<'_, '_>,
        result: &Groups,
        group: Members,
        pieces: &[Conjunction],
    ) -> Id {
        let mut premises = Lits::from_iter(pieces.iter().filter_map(|it| Some(!it.lit?)));
        premises.sort_unstable();
        premises.dedup();
        let open = self.places[2]
            .iter()
            .zip(0..)
            .map(|(&at, own)| (group >> at & 1) << own)
            .sum::<Members>();
        let goal = (open != 0).then(|| result.apart[&open]);
        if goal.is_some_and(|goal| goal.lit.is_none_or(|lit| premises.contains(&!lit))) {
            return TRIVIAL;
        }
        *self.group_links.entry((group, premises)).or_insert_with_key(|(_, premises)| {
            let crossing =
                self.steps.iter().filter(|it| (it.0 & group).count_ones() == 1).map(|it| it.1);
            let mut hints =
                Vec::from_iter(pieces.iter().map(|it| it.definition.if_true).chain(crossing));
            let mut lits = premises.clone();
            if let Some(goal) = goal {
                lits.extend(goal.lit);
                hints.push(goal.definition.if_false);
            } else {
                let (graph, node) = self.nodes[group.ilog2() as usize];
                let graph = &writer.graphs.all[graph];
                lits.extend([!graph.present(node), graph.over(node + 1)]);
                hints.extend([
                    graph.is_within,
                    graph.linked.row(graph.linked.linking.steps[node as usize].clause),
                ]);
            }
            self.garbage.push(writer.log.clause(lits, &hints));
            self.garbage[self.garbage.len() - 1]
        })
    }
}

impl Groups {
    fn widen(&mut self, graph: usize, more: Range<u32>) {
        let (span, _) = self.spans.entry(graph).or_insert((more.clone(), TRIVIAL));
        *span = span.start.min(more.start)..span.end.max(more.end);
    }
}
