//! The native family.

mod auto;
mod backtrack;
mod budget;
mod certify;
#[cfg(test)]
mod conformance;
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

pub use certify::{PLAN, Plan, Unproved, certify, certify_by};
use gridproof_program::Builtin;

pub const BUILTINS: &[Builtin] =
    &[auto::BUILTIN, engines::MATCHING, engines::DP, backtrack::BUILTIN];
