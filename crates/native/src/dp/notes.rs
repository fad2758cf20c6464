//! What a partition remembers of its groups for a graph's gates. Groups go by their numbers in the partition.

use gridproof_program::{Gate, Question};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) enum Note {
    /// A group's weight so far, counted up to `top`. It must end with at least `least`, and less than `below`.
    Weight { group: u8, weight: u16, least: u16, below: u16, top: u16 },
    /// A group's lowest node so far, and whether a gate says that it is the lowest for good.
    Lowest { group: u8, node: u32, is_claimed: Option<bool> },
    /// Two groups must end as one, or must not.
    Pair { groups: [u8; 2], are_joined: bool },
}

pub(super) type Notes = SmallVec<[Note; 32]>;

impl Note {
    pub fn weight(weight: u16, top: u16) -> Self {
        Self::Weight { group: 1, weight: weight.min(top), least: 0, below: u16::MAX, top }
    }

    /// What a gate on present nodes asks, if it has this value. Its nodes are groups 1 and 2.
    pub fn of(gate: Gate, value: bool, top: u16) -> Self {
        let number = gate.number as u16;
        match gate.question {
            Question::AtLeast if value => {
                Self::Weight { group: 1, weight: 0, least: number, below: u16::MAX, top }
            }
            Question::AtLeast => Self::Weight { group: 1, weight: 0, least: 0, below: number, top },
            Question::First => Self::Lowest { group: 1, node: gate.node, is_claimed: Some(value) },
            _ => {
                Self::Pair { groups: [1, 1 + u8::from(gate.other != gate.node)], are_joined: value }
            }
        }
    }

    pub fn renamed(mut self, rename: impl Fn(u8) -> u8) -> Self {
        match &mut self {
            Self::Weight { group, .. } | Self::Lowest { group, .. } => *group = rename(*group),
            Self::Pair { groups, .. } => {
                *groups = groups.map(rename);
                groups.sort_unstable();
            }
        }
        self
    }

    /// One note in place of two that follow each other, if they are about the same. `Err` if they contradict each other.
    fn merged(self, next: Self) -> Result<Option<Self>, ()> {
        Ok(Some(match (self, next) {
            (
                Self::Weight { group, weight, least, below, top },
                Self::Weight {
                    group: same,
                    weight: more,
                    least: other_least,
                    below: other_below,
                    ..
                },
            ) if group == same => Self::Weight {
                group,
                weight: weight.saturating_add(more).min(top),
                least: least.max(other_least),
                below: below.min(other_below),
                top,
            },
            (
                Self::Lowest { group, node, is_claimed },
                Self::Lowest { group: same, node: later, is_claimed: other },
            ) if group == same => match (node == later, is_claimed, other) {
                (true, Some(false), Some(true)) | (false, _, Some(true)) => return Err(()),
                (true, ..) => next,
                (false, ..) => self,
            },
            (Self::Pair { groups, .. }, Self::Pair { groups: same, .. }) if groups == same => {
                (self == next).then_some(self).ok_or(())?
            }
            _ => return Ok(None),
        }))
    }
}

/// The notes in their normal form, without those of the groups after the first `open`. `None` if they cannot all be met.
pub(super) fn settle(mut notes: Notes, open: u8) -> Option<Box<[Note]>> {
    notes.sort_unstable();
    let (mut rest, mut kept) = (notes.into_iter().peekable(), Notes::new());
    while let Some(mut note) = rest.next() {
        while let Some(both) = rest.peek().map_or(Ok(None), |&next| note.merged(next)).ok()? {
            note = both;
            rest.next();
        }
        let (is_possible, is_kept) = match &mut note {
            Note::Weight { group, weight, least, below, .. } => {
                *least = if weight >= least { 0 } else { *least };
                (*weight.max(least) < *below && (*group <= open || *least == 0), *group <= open)
            }
            Note::Lowest { group, is_claimed, .. } => {
                (*group <= open || *is_claimed != Some(false), *group <= open)
            }
            Note::Pair { groups: [one, other], are_joined } if one == other => (*are_joined, false),
            Note::Pair { groups: [_, later], are_joined } => {
                (*later <= open || !*are_joined, *later <= open)
            }
        };
        is_possible.then_some(())?;
        kept.extend(is_kept.then_some(note));
    }
    Some(kept[..].into())
}
