//! The native family.

mod auto;
mod backtrack;
mod budget;
mod certify;
mod counting;
mod dp;
mod engines;
mod matching;
mod neighbourhood;
mod parts;
mod pipeline;
mod problem;
mod reduce;
mod shares;
mod task;
#[cfg(test)]
mod tests;

pub(crate) use certify::{Unproved, certify};

use super::registry::Builtin;

pub(crate) const BUILTINS: &[Builtin] =
    &[auto::BUILTIN, engines::MATCHING, engines::DP, backtrack::BUILTIN];
