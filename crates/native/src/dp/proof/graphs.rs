//! A problem's graphs in a proof. The formula gains the clauses of an elimination, which takes each node when it closes.
//!
//! The joins are first made without writing, to learn their tree. Its order then gives the closed nodes of each table an
//! unbroken span of places.

use gridproof_program::elimination::{Elimination, Linking};
use rustc_hash::FxHashMap;

use super::{Mark, Unmarked, place};
use crate::dp::Stages;
use crate::dp::forest::{JoinContext, Joined, Watcher};
use crate::dp::semiring::Semiring;
use crate::dp::table::Table;
use crate::problem::Lit;
use crate::problem::connection::Presence;
use crate::proof::{Id, Linked, Log, Obligation, TRIVIAL, Unproved};
use crate::task::Halt;

/// A graph, and a place in the order of its elimination.
pub(super) type Node = (usize, u32);

/// For each table that stands, the fields of its closed nodes.
struct Rehearsal(Vec<Vec<u32>>);

impl Watcher<Mark> for Rehearsal {
    fn joined<T: Semiring>(
        &mut self,
        Joined { sides, seam, .. }: Joined<'_, Mark>,
        result: &mut Table<Mark>,
        _: &[Option<Table<Mark>>],
        context: &JoinContext<T>,
    ) {
        let places = sides.map(|side| place(&side.states));
        let mut closed = places.map(|at| std::mem::take(&mut self.0[at]));
        closed.sort_by_key(Vec::len);
        let [short, mut all] = closed;
        let closes =
            |id: &&u32| context.fields[**id as usize].is_node() && !result.boundary.contains(id);
        all.extend(short.iter().chain(seam.shared.iter().filter(closes)));
        self.0[places[0]] = all;
        result.states.iter_mut().for_each(|state| state.mark.table = places[0] as u32);
    }
}

/// The fields of the nodes that the stages close, table by table.
pub(super) fn closing_order(
    mut stages: Stages<Unmarked>,
    obligation: Obligation<'_>,
) -> Result<Vec<u32>, Halt> {
    let mut rehearsal = Rehearsal(vec![Vec::new(); stages.forest.tables.len()]);
    for (leaf, at) in stages.forest.tables.iter_mut().flatten().zip(0..) {
        leaf.states.iter_mut().for_each(|state| state.mark.table = at);
    }
    stages.lone_nodes.iter().for_each(|&(leaf, field)| rehearsal.0[leaf].push(field));
    stages.run_to_end(obligation.bound - 1, obligation.request, &mut rehearsal)?;
    Ok(rehearsal.0.concat())
}

pub(super) struct Graph {
    pub linked: Linked,
    /// The unit clause that the nodes outside the order are absent.
    pub is_within: Id,
    /// For each place, the unit clause that its node is present, if the problem says so.
    pub units: Vec<Id>,
    /// For a node, the clauses that it is absent if the set is over at its own place, at the one before, and so on.
    absences: FxHashMap<u32, Vec<Id>>,
}

#[derive(Default)]
pub(super) struct Graphs {
    pub all: Vec<Graph>,
    /// By field.
    nodes: FxHashMap<u32, Node>,
}

impl Graphs {
    pub fn new(
        log: &mut Log<'_>,
        obligation: Obligation<'_>,
        closed: &[u32],
    ) -> Result<Self, Unproved> {
        let (problem, mut this) = (obligation.problem, Self::default());
        let mut first = (problem.num_constraints() + problem.num_vars()) as u32;
        for (at, connection) in problem.connections.iter().enumerate() {
            let fields = first..first + connection.items.len() as u32;
            let mut order =
                Vec::from_iter(closed.iter().filter(|id| fields.contains(id)).map(|id| id - first));
            let (steps, mut is_left) = (
                order.len(),
                Vec::from_iter(connection.items.iter().map(|&it| it != Presence::Never)),
            );
            order.iter().for_each(|&node| is_left[node as usize] = false);
            order.extend((0..).zip(is_left).filter(|it| it.1).map(|it| it.0));
            this.nodes
                .extend(order.iter().zip(0..).map(|(node, place)| (first + node, (at, place))));
            let is_always = Vec::from_iter(
                order.iter().map(|&node| connection.items[node as usize] == Presence::Always),
            );
            log.stats.add("eliminated nodes", steps as u64);
            let elimination = Elimination { graph: connection.place, order, steps };
            let linked = log.link(&connection.graph, elimination, obligation.request)?;
            let Linking { stray, present, .. } = &*linked.linking;
            let is_within = log.clause([!linked.lit(stray.literal)], &[]);
            let unit = |(&it, is_always)| {
                if is_always { log.clause([linked.lit(it)], &[]) } else { TRIVIAL }
            };
            let units = present.iter().zip(is_always).map(unit).collect();
            this.all.push(Graph { linked, is_within, units, absences: FxHashMap::default() });
            first = fields.end;
        }
        Ok(this)
    }

    /// The nodes among some fields.
    pub fn among(&self, fields: &[u32]) -> Vec<Node> {
        fields.iter().filter_map(|id| self.nodes.get(id)).copied().collect()
    }
}

impl Graph {
    pub fn present(&self, node: u32) -> Lit {
        self.linked.lit(self.linked.linking.present[node as usize])
    }

    /// No node from this place on is present.
    pub fn over(&self, place: u32) -> Lit {
        self.linked.lit(self.linked.linking.over[place as usize].literal)
    }

    /// The clauses that the set, if it is over at a place, is over at the next and lacks its node.
    pub fn ladder(&self, place: u32) -> [Id; 2] {
        [0, 1].map(|at| self.linked.row(self.linked.linking.over[place as usize].clause + at))
    }

    /// The clause that a set which is over at `place` lacks a node that is no earlier.
    pub fn absence(&mut self, log: &mut Log<'_>, place: u32, node: u32) -> Id {
        let mut known = self.absences.remove(&node).unwrap_or_else(|| vec![self.ladder(node)[1]]);
        for earlier in (place..node + 1 - known.len() as u32).rev() {
            let hints = [self.ladder(earlier)[0], known[known.len() - 1]];
            known.push(log.clause([!self.over(earlier), !self.present(node)], &hints));
        }
        self.absences.entry(node).or_insert(known)[(node - place) as usize]
    }
}
