//! A dynamic program along an order of the variables, run forwards and written backwards.
//!
//! A state says what each open row still needs. It is dropped if a Lagrangian bound shows that it cannot
//! beat the target, or if another state needs less and has cost no more. When no state is left, each
//! that was kept becomes one clause: its needs cannot all be met.

mod layout;
mod order;
mod tails;
mod write;

use rustc_hash::FxHashMap;

use self::layout::{Layout, State};
use super::log::{Id, Log};
use super::multipliers::Multipliers;
use super::{Obligation, Techniques, Unproved};

/// In place of a successor that breaks a row, or that the bound rules out.
const DROPPED: u32 = u32::MAX;

/// A state that was kept. For each value of its variable, it has the state of the next layer that
/// stands in for its successor.
#[derive(Clone, Copy)]
struct Node {
    needs: u128,
    cost: i64,
    next: [u32; 2],
}

impl Node {
    fn new(State { needs, cost }: State) -> Self {
        Self { needs, cost, next: [DROPPED; 2] }
    }

    fn state(&self) -> State {
        State { needs: self.needs, cost: self.cost }
    }
}

pub(super) struct Frontier {
    layout: Layout,
    layers: Vec<Vec<Node>>,
    /// For each state of the last layer, the sum of its needs times their multipliers.
    demands: Vec<i128>,
    /// For each bit of the last layer's states, the row's field that it lies in.
    fields: [u128; 128],
    states: usize,
    unfolded_terms: usize,
}

impl Frontier {
    /// With the tables of a layer that is being built.
    pub const PEAK_BYTES_PER_STATE: usize = 160;

    /// `None` if the problem is too wide.
    pub fn new(
        obligation: &Obligation<'_>,
        multipliers: &Multipliers,
        techniques: Techniques,
    ) -> Option<Self> {
        let order = order::narrow_order(obligation, techniques.shortest_global_row);
        let layout = Layout::new(
            obligation.problem,
            obligation.target,
            multipliers,
            &order,
            techniques.widest_state,
        )?;
        let cost = layout.rows[layout.cost_row()];
        Some(Self {
            layout,
            layers: vec![vec![Node::new(State::default())]],
            demands: vec![cost.multiplier * i128::from(cost.degree.max(0))],
            fields: [0; 128],
            states: 1,
            unfolded_terms: techniques.unfolded_terms,
        })
    }

    pub fn states(&self) -> usize {
        self.states
    }

    /// Goes on until no state is left, which is `true`, or until more than `most` were kept.
    pub fn explore(&mut self, obligation: &Obligation<'_>, most: usize) -> Result<bool, Unproved> {
        while !self.demands.is_empty() {
            if self.layers.len() > self.layout.steps.len() {
                return Err(Unproved::Refuted);
            }
            if self.states > most {
                return Ok(false);
            }
            self.add_layer(obligation)?;
        }
        Ok(true)
    }

    /// Derives the goal, once no state is left.
    pub fn derive(&self, log: &mut Log<'_>, obligation: &Obligation<'_>) -> Result<Id, Unproved> {
        write::derive(log, obligation, self)
    }

    fn add_layer(&mut self, obligation: &Obligation<'_>) -> Result<(), Unproved> {
        let depth = self.layers.len() - 1;
        let (step, layer) = (&self.layout.steps[depth], &mut self.layers[depth]);
        let mut places = FxHashMap::with_capacity_and_hasher(layer.len() * 2, Default::default());
        let mut reached: Vec<(State, i128)> = Vec::with_capacity(layer.len() * 2);
        for (at, (node, demand)) in layer.iter_mut().zip(&self.demands).enumerate() {
            if at % 4096 == 0 {
                obligation.check_time()?;
            }
            for value in [false, true] {
                if let Ok((state, change)) = self.layout.advance(step, node.state(), value)
                    && demand + change <= step.capacity
                {
                    let place = *places.entry(state.needs).or_insert(reached.len() as u32);
                    node.next[usize::from(value)] = place;
                    match reached.get_mut(place as usize) {
                        None => reached.push((state, demand + change)),
                        Some(old) if state.cost < old.0.cost => *old = (state, demand + change),
                        Some(_) => {}
                    }
                }
            }
        }
        for term in step.terms.iter().filter(|term| term.is_first && term.later > 0) {
            let row = self.layout.rows[term.row];
            self.fields[row.shift as usize..][..row.mask.count_ones() as usize]
                .fill(u128::from(row.mask) << row.shift);
        }

        let mut betters = Vec::with_capacity(reached.len());
        for (at, (state, _)) in reached.iter().enumerate() {
            if at % 4096 == 0 {
                obligation.check_time()?;
            }
            let is_no_dearer = |&&other: &&u32| reached[other as usize].0.cost <= state.cost;
            let mut easier = one_less(state.needs, &self.fields);
            betters.push(easier.find_map(|needs| places.get(&needs).filter(is_no_dearer)).copied());
        }
        let (mut kept, mut numbers) = (Vec::new(), vec![DROPPED; reached.len()]);
        self.demands.clear();
        for at in (0..reached.len()).filter(|&at| betters[at].is_none()) {
            numbers[at] = kept.len() as u32;
            kept.push(Node::new(reached[at].0));
            self.demands.push(reached[at].1);
        }
        for next in layer.iter_mut().flat_map(|node| &mut node.next).filter(|it| **it != DROPPED) {
            while let Some(better) = betters[*next as usize] {
                *next = better;
            }
            *next = numbers[*next as usize];
        }
        kept.shrink_to_fit();
        self.states += kept.len();
        self.layers.push(kept);
        Ok(())
    }
}

/// The needs that differ from these in that one row needs one less.
fn one_less(needs: u128, fields: &[u128; 128]) -> impl Iterator<Item = u128> + '_ {
    let mut rest = needs;
    std::iter::from_fn(move || {
        let field = *fields.get(rest.trailing_zeros() as usize)?;
        rest &= !field;
        Some(needs - (1 << field.trailing_zeros()))
    })
}
