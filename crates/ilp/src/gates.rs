//! Cycles and gates: what the fixed columns settle of them, and the rows that cut off a point which breaks them.

use std::collections::VecDeque;

use gridproof_program::{Demand, Gate, Question};

use super::domains::Conflict;
use super::separate::Cut;
use super::topology::{Setting, Topology};

/// Each cut takes a pass over the graph.
const MOST_CUTS: usize = 500;

/// The groups of some nodes.
struct Division {
    /// For each of those nodes, the place of its group.
    places: Vec<Option<usize>>,
    /// Each begins with its lowest node.
    groups: Vec<Vec<usize>>,
    weights: Vec<i64>,
}

impl Division {
    fn new(graph: &Topology, admitted: impl Fn(usize) -> bool) -> Self {
        let (groups, mut places) = (graph.groups(admitted), vec![None; graph.num_nodes()]);
        for (place, group) in groups.iter().enumerate() {
            group.iter().for_each(|&node| places[node] = Some(place));
        }
        let weigh = |group: &Vec<usize>| group.iter().filter_map(|&it| graph.weights.get(it)).sum();
        Self { places, weights: groups.iter().map(weigh).collect(), groups }
    }

    fn weight(&self, node: u32) -> i64 {
        self.places[node as usize].map_or(0, |place| self.weights[place])
    }

    fn lowest(&self, node: u32) -> Option<usize> {
        self.places[node as usize].map(|place| self.groups[place][0])
    }

    fn has_both(&self, node: u32, other: u32) -> bool {
        self.lowest(node).is_some_and(|lowest| self.lowest(other) == Some(lowest))
    }
}

/// A gate's answer, if it is the same for all groups between the `inner` and the `outer` ones.
fn answer(gate: Gate, inner: &Division, outer: &Division) -> Option<bool> {
    let Gate { question, node, other, number } = gate;
    let decided = |is_sure: bool, is_possible: bool| (is_sure || !is_possible).then_some(is_sure);
    match question {
        Question::AtLeast => decided(inner.weight(node) >= number, outer.weight(node) >= number),
        Question::Heavier if inner.has_both(node, other) => Some(number <= 0),
        Question::Heavier => decided(
            inner.weight(node) - outer.weight(other) >= number,
            outer.weight(node) - inner.weight(other) >= number,
        ),
        Question::Bit => (inner.weight(node) == outer.weight(node))
            .then(|| inner.weight(node) >> number & 1 == 1),
        Question::Joined => decided(inner.has_both(node, other), outer.has_both(node, other)),
        Question::First => {
            let (own, lowests) = (Some(node as usize), [inner.lowest(node), outer.lowest(node)]);
            decided(lowests == [own; 2], lowests[1].is_some() && lowests[0].or(own) == own)
        }
    }
}

/// Whether two of a node's neighbours lie in one group.
fn closes_cycle(graph: &Topology, node: usize, present: &Division) -> bool {
    let mut met = Vec::from_iter(graph.adjacent(node).iter().filter_map(|&it| present.places[it]));
    met.sort_unstable();
    !met.is_sorted_by(|a, b| a < b)
}

fn has_cycle(graph: &Topology, group: &[usize], present: &Division) -> bool {
    let arcs = group.iter().flat_map(|&node| graph.adjacent(node));
    arcs.filter(|&&next| present.places[next].is_some()).count() >= 2 * group.len()
}

/// Adds the settings that follow to `implied`. Without a free column, it fails exactly if the graph is broken.
pub(super) fn deduce(
    graph: &Topology,
    value: impl Fn(usize) -> Option<bool>,
    implied: &mut Vec<Setting>,
) -> Result<(), Conflict> {
    let inner = Division::new(graph, |node| value(node) == Some(true));
    let mut demand = |item: usize, wanted: bool| {
        let open = graph.items[item].filter(|_| value(item).is_none());
        implied.extend(open.map(|(column, value)| (column, value == wanted)));
        if value(item) == Some(!wanted) { Err(Conflict) } else { Ok(()) }
    };
    if graph.demand == Demand::Acyclic {
        if inner.groups.iter().any(|group| has_cycle(graph, group, &inner)) {
            return Err(Conflict);
        }
        let free = (0..graph.num_nodes()).filter(|&node| value(node).is_none());
        return free
            .filter(|&it| closes_cycle(graph, it, &inner))
            .try_for_each(|it| demand(it, false));
    }
    let outer = Division::new(graph, |node| value(node) != Some(false));
    let mut gates = graph.gates.iter().zip(graph.num_nodes()..);
    gates.try_for_each(|(&gate, item)| {
        answer(gate, &inner, &outer).map_or(Ok(()), |it| demand(item, it))
    })
}

/// There is at least one if the point breaks the graph, and it has none of any cut's settings.
pub(super) fn cuts(graph: &Topology, point: &[bool]) -> Vec<Cut> {
    let holds = |item| graph.holds(item, point);
    let present = Division::new(graph, holds);
    let tracer = Tracer { graph, present: &present };
    let culprits: Vec<Vec<usize>> = if graph.demand == Demand::Acyclic {
        let cyclic = present.groups.iter().filter(|group| has_cycle(graph, group, &present));
        cyclic.flatten().filter_map(|&node| tracer.cycle(node)).take(MOST_CUTS).collect()
    } else {
        let gates = graph.gates.iter().zip(graph.num_nodes()..);
        let wrong =
            gates.filter(|&(&gate, item)| answer(gate, &present, &present) != Some(holds(item)));
        let blame = |(&gate, item)| [tracer.grounds(gate, !holds(item)), vec![item]].concat();
        wrong.take(MOST_CUTS).map(blame).collect()
    };
    let cut = |items: Vec<usize>| {
        let columns = items.into_iter().filter_map(|item| graph.items[item]);
        let mut cut = Cut::from_iter(columns.map(|(column, _)| (column, !point[column])));
        cut.sort_unstable();
        cut.dedup();
        cut
    };
    culprits.into_iter().map(cut).collect()
}

struct Tracer<'a> {
    graph: &'a Topology,
    present: &'a Division,
}

impl Tracer<'_> {
    /// The nodes whose values give a gate this answer.
    fn grounds(&self, Gate { question, node, other, number }: Gate, answer: bool) -> Vec<usize> {
        let weight = |node| self.present.weight(node);
        let (heavy, least, light) = match question {
            Question::Joined | Question::Heavier if self.present.has_both(node, other) => {
                return self.tree(node, |reached| (reached == other as usize).into(), 1);
            }
            Question::First if !answer && self.present.lowest(node).is_some() => {
                return self.tree(node, |reached| (reached < node as usize).into(), 1);
            }
            Question::First => return [self.rim(node), vec![node as usize]].concat(),
            Question::AtLeast if answer => (node, number, None),
            Question::AtLeast | Question::Joined => (node, 0, Some(node)),
            Question::Bit => (node, weight(node), Some(node)),
            Question::Heavier if answer => (node, weight(other) + number, Some(other)),
            Question::Heavier => (other, weight(node) - number + 1, Some(node)),
        };
        let mut nodes = self.tree(heavy, |reached| self.graph.weights[reached], least);
        nodes.extend(light.into_iter().flat_map(|light| self.rim(light)));
        nodes
    }

    fn rim(&self, node: u32) -> Vec<usize> {
        let Some(place) = self.present.places[node as usize] else { return vec![node as usize] };
        let around = self.present.groups[place].iter().flat_map(|&it| self.graph.adjacent(it));
        around.copied().filter(|&it| self.present.places[it].is_none()).collect()
    }

    /// A root's group in breadth-first order, each node with its parent.
    fn explore(&self, root: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let (mut queue, mut is_seen) =
            (VecDeque::from([(root, root)]), vec![false; self.graph.num_nodes()]);
        is_seen[root] = true;
        std::iter::from_fn(move || {
            let (node, parent) = queue.pop_front()?;
            for &next in self.graph.adjacent(node) {
                if self.present.places[next].is_some()
                    && !std::mem::replace(&mut is_seen[next], true)
                {
                    queue.push_back((next, node));
                }
            }
            Some((node, parent))
        })
    }

    /// The paths from a root to the nearest nodes whose worth adds up to `wanted`.
    fn tree(&self, root: u32, worth: impl Fn(usize) -> i64, mut wanted: i64) -> Vec<usize> {
        let (mut parents, mut tree) = (vec![None; self.graph.num_nodes()], Vec::new());
        for (mut node, parent) in self.explore(root as usize) {
            if wanted <= 0 {
                break;
            }
            (parents[node], wanted) = (Some(parent), wanted - worth(node));
            if worth(node) > 0 {
                while let Some(parent) = parents[node].take() {
                    tree.push(std::mem::replace(&mut node, parent));
                }
            }
        }
        tree
    }

    /// The first cycle that a search from a node closes, if the node lies on it.
    fn cycle(&self, root: usize) -> Option<Vec<usize>> {
        let mut parents = vec![None; self.graph.num_nodes()];
        for (node, parent) in self.explore(root) {
            parents[node] = Some(parent);
            let mut others = self.graph.adjacent(node).iter().copied();
            if let Some(other) = others.find(|&it| it != parent && parents[it].is_some()) {
                let up = |end| {
                    std::iter::successors(Some(end), |&it| parents[it]).take_while(|&it| it != root)
                };
                let is_through_root = up(node).last() != up(other).last();
                return is_through_root.then(|| up(node).chain(up(other)).chain([root]).collect());
            }
        }
        None
    }
}
