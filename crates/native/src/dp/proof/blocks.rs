//! A large table's values in blocks, each with a literal for each of its patterns. The checker's time goes into the terms of the
//! states' definitions, and these then have one for each block.

use rustc_hash::FxHashMap;

use super::conjunctions::{Conjunction, Conjunctions};
use super::rows::Help;
use super::{Mark, Writer};
use crate::dp::field::{Field, Kind};
use crate::dp::table::{Key, Table};
use crate::proof::Id;

/// A state's penalty for a block outweighs that for so many values.
pub(super) const LONGEST_BLOCK: usize = 16;

/// Each block's bits in the keys, and its patterns.
#[derive(Default)]
pub(super) struct Blocks(Vec<(Key, FxHashMap<Key, Conjunction>)>);

impl Blocks {
    pub fn new(
        writer: &mut Writer<'_, '_>,
        (table, helps, fields): (&Table<Mark>, &[Help], &[Field]),
        (own, sides): (&mut Conjunctions, &mut [Conjunctions]),
    ) -> Self {
        let values =
            table.layout(fields).zip(helps).filter(|((_, field, _), _)| field.kind == Kind::Value);
        let values = Vec::from_iter(values.map(|((_, _, shift), help)| (shift, help)));
        // A block has far fewer patterns than the table has states.
        let len = ((table.states.len() / LONGEST_BLOCK).max(1).ilog2() as usize).min(LONGEST_BLOCK);
        if len.min(values.len()) < 3 {
            return Self::default();
        }
        let blocks =
            values.chunks(values.len().div_ceil(values.len().div_ceil(len))).map(|block| {
                let (bits, mut patterns) =
                    (block.iter().map(|it| 1 << it.0).sum(), FxHashMap::default());
                for state in &table.states {
                    let lits = || {
                        block.iter().map(|&(shift, help)| help.value(state.key, shift)).collect()
                    };
                    patterns
                        .entry(state.key & bits)
                        .or_insert_with(|| own.name(writer, lits(), sides));
                }
                (bits, patterns)
            });
        Self(blocks.collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The patterns of a state's key, each with the bits of its block.
    pub fn of(&self, key: Key) -> impl Iterator<Item = (Key, Conjunction)> {
        self.0.iter().map(move |(bits, patterns)| (*bits, patterns[&(key & bits)]))
    }

    /// What leads from these to the state's values.
    pub fn if_trues(&self, key: Key) -> impl Iterator<Item = Id> {
        self.of(key).map(|it| it.1.definition.if_true)
    }
}
