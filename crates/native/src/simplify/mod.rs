//! Other rows for the same question, which some searches do better on.

pub(crate) mod cliques;
mod counters;
mod elimination;
pub(crate) mod packings;

pub(crate) use counters::{Counter, Counters};
pub(crate) use elimination::{Elimination, eliminate};
