//! Groups as sets of cells and as families. A variable holds a group as one of its cells, the *anchor*.
//!
//! A loop over such a family visits each cell that might belong to it, under a guard that says whether it does.

use gridproof_program::{Gate, Question};
use smallvec::SmallVec;

use super::Pass;
use super::budget::Grounded;
use super::formula::{Formula, Truth};
use super::networks::Purpose;
use super::scope::Member;
use crate::board::Cell;
use crate::model::{Binding, Cells, Family, Graph, Loops, Variable};

/// How often a loop may visit a group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Visit {
    /// From each of its cells, as a rule or an `all` may.
    Any,
    Once,
}

/// What a variable over groups, or over the cells of one, holds beside its cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Anchored {
    pub network: u32,
    pub anchor: u32,
    /// For a variable over groups, a later one of its loop that runs over its cells. That one takes only the anchor.
    walker: Option<Binding>,
}

/// A group, or what some sets that the board decides have of it.
pub(super) struct Group<'r> {
    pub network: usize,
    /// None for a cell that is no node.
    pub anchor: Option<u32>,
    /// The variable that holds the group.
    pub holder: Option<Binding>,
    pub within: SmallVec<[&'r Cells; 2]>,
}

pub(super) type Key = SmallVec<[i64; 4]>;

impl Pass<'_> {
    /// Tells a part of the model from all others, and from itself where these variables hold something else.
    pub fn key<T>(&self, part: &T, inputs: &[Binding]) -> Key {
        let (mut key, scope) =
            (Key::from_slice(&[std::ptr::from_ref(part).addr() as i64]), &self.tables.scope);
        for &binding in inputs {
            let held = scope.held[binding.0];
            key.extend([
                held.member.0.into(),
                held.numbers[0],
                held.numbers[1],
                held.anchored.network.into(),
            ]);
            key.extend(scope.cells(binding).iter().map(|cell| cell.0.into()).chain([-1]));
        }
        key
    }

    /// The place of a graph's network among those of this board.
    fn network_place(&mut self, graph: &Graph) -> Grounded<usize> {
        let key = self.key(graph, &graph.inputs);
        if let Some(&place) = self.tables.groups.networks_by_key.get(&key) {
            return Ok(place);
        }
        let network = self.network(graph, Purpose::Groups)?;
        let place = self.tables.groups.intern(network);
        self.tables.groups.networks_by_key.insert(key, place);
        Ok(place)
    }

    /// The set [is a group](Cells::is_group).
    pub fn group<'r>(&mut self, set: &'r Cells) -> Grounded<Group<'r>> {
        let (network, anchor, holder) = match set {
            &Cells::Component(binding) => {
                let Anchored { network, anchor, .. } = self.tables.scope.held[binding.0].anchored;
                (network as usize, Some(anchor), Some(binding))
            }
            Cells::Group(graph, point) => {
                let (network, cell) =
                    (self.network_place(graph)?, self.geometry.cell_at(self.locate(point)?));
                (
                    network,
                    cell.and_then(|cell| self.tables.groups.networks[network].node_of(cell)),
                    None,
                )
            }
            Cells::Both(parts) => {
                let mut group = self.group(&parts[0])?;
                group.within.push(&parts[1]);
                return Ok(group);
            }
            _ => unreachable!("it is a group"),
        };
        Ok(Group { network, anchor, holder, within: SmallVec::new() })
    }

    /// The cells that a group might hold, in reading order.
    pub fn candidates(&mut self, group: &Group<'_>) -> Grounded<Vec<Cell>> {
        let Some((first, others)) = group.within.split_first() else {
            let cells = self.tables.groups.networks[group.network].cells.clone();
            return self.budget.spend(cells.len()).map(|()| cells);
        };
        let mut cells = Vec::new();
        self.list_cells(first, &mut cells)?;
        cells.sort_unstable();
        cells.retain(|&cell| self.tables.groups.networks[group.network].node_of(cell).is_some());
        others.iter().try_for_each(|set| self.retain(&mut cells, set, true))?;
        Ok(cells)
    }

    pub fn holds_cell(&mut self, set: &Cells, cell: Cell) -> Grounded<Truth> {
        let (group, mut cells) = (self.group(set)?, vec![cell]);
        group.within.iter().try_for_each(|set| self.retain(&mut cells, set, true))?;
        let network = &self.tables.groups.networks[group.network];
        match group.anchor.zip(cells.first().and_then(|&cell| network.node_of(cell))) {
            Some((anchor, node)) => self.joined(group.network, anchor, node),
            None => Ok(Truth::Known(false)),
        }
    }

    /// Binds a variable over groups to each cell in turn. `inner` are the later variables of its loop.
    pub fn for_components(
        &mut self,
        (binding, graph): (Binding, &Graph),
        inner: &[Variable],
        body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let network = self.network_place(graph)?;
        let walks = |it: &&Variable| matches!(&it.family, Family::Cells(set) if set.holder() == Some(binding));
        let walker = inner.iter().find(walks).map(|it| it.binding);
        self.repeat(self.tables.groups.networks[network].cells.len(), |pass, at| {
            let cell = pass.tables.groups.networks[network].cells[at];
            pass.tables.scope.held[binding.0].anchored =
                Anchored { network: network as u32, anchor: at as u32, walker };
            pass.bind(binding, Member::new(cell, 0), |into| into.push(cell), &mut &mut *body)
        })
    }

    pub fn for_cells_of_group(
        &mut self,
        binding: Binding,
        set: &Cells,
        body: &mut dyn FnMut(&mut Self, Member) -> Grounded,
    ) -> Grounded {
        let group = self.group(set)?;
        let Some(anchor) = group.anchor else { return Ok(()) };
        let mut cells = vec![self.tables.groups.networks[group.network].cells[anchor as usize]];
        if group
            .holder
            .is_some_and(|it| self.tables.scope.held[it.0].anchored.walker == Some(binding))
        {
            group.within.iter().try_for_each(|set| self.retain(&mut cells, set, true))?;
        } else {
            self.budget.watch_loops();
            cells = self.candidates(&group)?;
        }
        self.tables.scope.held[binding.0].anchored =
            Anchored { network: group.network as u32, anchor, walker: None };
        self.for_cells(binding, &cells, body)
    }

    /// Whether these variables hold what their families have. It is true unless those depend on the placements.
    pub fn guard(&mut self, variables: &[Variable], visit: Visit) -> Grounded<Formula> {
        let mut all = Formula::from(true);
        for Variable { binding, family, .. } in variables.iter().filter(|it| it.family.is_open()) {
            let held = self.tables.scope.held[binding.0];
            let (Anchored { anchor, walker, .. }, network) =
                (held.anchored, held.anchored.network as usize);
            let truth = match family {
                Family::Components(_) if visit == Visit::Once && walker.is_none() => {
                    self.gate(network, None, Gate::on(Question::First, anchor, 0))?
                }
                _ => {
                    let node = self.tables.groups.networks[network].node_of(held.member.cell());
                    self.joined(network, anchor, node.expect("it is a candidate"))?
                }
            };
            all = all.and(truth.into());
        }
        Ok(all)
    }

    /// A loop's `if`, and its guard.
    #[inline]
    pub fn filter(&mut self, loops: &Loops, visit: Visit) -> Grounded<Formula> {
        let own =
            loops.filter.as_ref().map_or_else(|| Ok(true.into()), |filter| self.formula(filter))?;
        if !loops.is_open() || own.known() == Some(false) {
            return Ok(own);
        }
        Ok(own.and(self.guard(&loops.variables, visit)?))
    }
}
