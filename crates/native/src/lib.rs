//! The native family.

mod auto;
mod backtrack;
mod budget;
mod certify;
#[cfg(test)]
mod conformance;
mod connection;
mod cost_splitting;
mod counting;
mod dp;
mod engines;
mod matching;
mod neighbourhood;
mod parts;
mod pipeline;
mod problem;
mod reduce;
mod shared_counts;
mod task;
#[cfg(test)]
mod tests;
mod thresholds;

pub use backtrack::symmetry_generators;
pub use certify::{Proved, Unproved, certify};
use gridproof_program::Builtin;

pub const BUILTINS: &[Builtin] =
    &[auto::BUILTIN, engines::MATCHING, engines::DP, backtrack::BUILTIN];
