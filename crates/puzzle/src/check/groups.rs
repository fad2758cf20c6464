//! The groups of a solution's cells or placements, and whether they are one, or hold a cycle.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::evaluate::{Evaluator, Scope};
use crate::board::Cell;
use crate::model::{Count, Graph, Nodes};

/// Why a graph is not as demanded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Some cells, in row-major order, are cut off from this one or else from the outside.
    CutOff(Vec<Cell>, Option<Cell>),
    /// These cells lie on a cycle, in its order.
    Cycle(Vec<Cell>),
}

impl Flaw {
    pub fn cells(&self) -> &[Cell] {
        let (Self::CutOff(cells, _) | Self::Cycle(cells)) = self;
        cells
    }
}

/// Each node's neighbours. One that two placements join it to comes twice.
type Neighbours = BTreeMap<Cell, Vec<Cell>>;

#[derive(Default)]
pub(super) struct Division {
    /// Each in row-major order, as are their first cells.
    pub groups: Vec<Vec<Cell>>,
    places: BTreeMap<Cell, usize>,
}

/// A graph, and for each variable that it depends on what that holds.
pub(super) type Question = (usize, Vec<(Vec<Cell>, Option<usize>, [i64; 2])>);

impl Division {
    fn new(neighbours: &Neighbours) -> Self {
        let mut division = Self::default();
        for &first in neighbours.keys() {
            let (mut open, mut group) = (vec![first], Vec::new());
            while let Some(cell) = open.pop() {
                if let std::collections::btree_map::Entry::Vacant(place) =
                    division.places.entry(cell)
                {
                    place.insert(division.groups.len());
                    group.push(cell);
                    open.extend(&neighbours[&cell]);
                }
            }
            group.sort_unstable();
            division.groups.extend(Some(group).filter(|group| !group.is_empty()));
        }
        division
    }

    pub fn group_of(&self, cell: Cell) -> &[Cell] {
        self.places.get(&cell).map_or(&[], |&place| &self.groups[place])
    }
}

impl Evaluator<'_> {
    fn neighbours(&mut self, graph: &Graph, scope: &Scope<'_>) -> Neighbours {
        let (walker, mut neighbours) = (self.walker, Neighbours::new());
        let (members, joined) = match &graph.nodes {
            Nodes::Cells { members, joined } => (members, joined),
            Nodes::Pieces(pieces) => {
                self.each_counted(
                    &Count { pieces: pieces.clone(), place: None },
                    scope,
                    |placement| {
                        neighbours.entry(placement.cell).or_default();
                        for cell in BTreeSet::from_iter(walker.held(placement)) {
                            if cell != placement.cell {
                                neighbours.entry(cell).or_default().push(placement.cell);
                                neighbours.entry(placement.cell).or_default().push(cell);
                            }
                        }
                    },
                );
                return neighbours;
            }
        };
        let mut named = Vec::new();
        self.for_all(&members.variables, scope, &mut |this, scope| {
            if !this.passes(members, scope) {
                return;
            }
            let (cell, sides) = (scope.cells[0], walker.model.lattice.sides());
            neighbours.insert(cell, Vec::new());
            match joined {
                None => named
                    .extend(sides.iter().filter_map(|&it| Some((cell, walker.shifted(cell, it)?)))),
                Some(joined) => this.for_all(&joined.variables, scope, &mut |this, scope| {
                    named.extend(this.passes(joined, scope).then_some((cell, scope.cells[0])));
                }),
            }
        });
        for (cell, other) in named {
            if cell != other && neighbours.contains_key(&other) {
                for (from, to) in [(cell, other), (other, cell)] {
                    neighbours.entry(from).or_default().push(to);
                }
            }
        }
        for own in neighbours.values_mut() {
            own.sort_unstable();
            own.dedup();
        }
        neighbours
    }

    /// It is worked out once for a verdict.
    pub fn division(&mut self, graph: &Graph, scope: &Scope<'_>) -> Rc<Division> {
        let held = graph
            .inputs
            .iter()
            .map(|&it| scope.get(it))
            .map(|it| (it.cells.to_vec(), it.piece, it.numbers));
        let question = (std::ptr::from_ref(graph).addr(), held.collect());
        if let Some(known) = self.answers.divisions.get(&question) {
            return known.clone();
        }
        let division = Rc::new(Division::new(&self.neighbours(graph, scope)));
        self.answers.divisions.insert(question, division.clone());
        division
    }

    /// The first group that does not hold the first cell or, with the outside, a cell at the edge.
    pub fn gap(&mut self, graph: &Graph, has_outside: bool, scope: &Scope<'_>) -> Option<Flaw> {
        let (walker, mut groups) =
            (self.walker, Division::new(&self.neighbours(graph, scope)).groups.into_iter());
        if has_outside {
            let sides = walker.model.lattice.sides();
            let is_at_edge =
                |&cell: &Cell| sides.iter().any(|&side| walker.shifted(cell, side).is_none());
            return Some(Flaw::CutOff(groups.find(|group| !group.iter().any(is_at_edge))?, None));
        }
        let first = groups.next()?[0];
        Some(Flaw::CutOff(groups.next()?, Some(first)))
    }

    /// Once the leaves are taken off again and again, any walk that does not turn back runs into a cycle.
    pub fn cycle(&mut self, graph: &Graph, scope: &Scope<'_>) -> Option<Flaw> {
        let mut neighbours = self.neighbours(graph, scope);
        let mut suspects = Vec::from_iter(neighbours.keys().copied());
        while let Some(cell) = suspects.pop() {
            if neighbours.get(&cell).is_some_and(|own| own.len() < 2) {
                for stem in neighbours.remove(&cell).unwrap_or_default() {
                    neighbours.entry(stem).or_default().retain(|&other| other != cell);
                    suspects.push(stem);
                }
            }
        }
        let (mut walk, mut steps) = (vec![*neighbours.keys().next()?], BTreeMap::new());
        loop {
            let (here, before) =
                (walk[walk.len() - 1], walk.len().checked_sub(2).map(|at| walk[at]));
            if let Some(earlier) = steps.insert(here, walk.len()) {
                return Some(Flaw::Cycle(walk[earlier - 1..walk.len() - 1].to_vec()));
            }
            let own = &neighbours[&here];
            walk.push(own[usize::from(Some(own[0]) == before)]);
        }
    }
}
