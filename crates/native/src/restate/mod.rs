//! Techniques that have the scheduler solve other problems in place of their task's.

pub(crate) mod components;
pub(crate) mod hardening;
pub(crate) mod neighbourhoods;
pub(crate) mod pricing;
pub(crate) mod quotients;
pub(crate) mod shared_counts;
pub(crate) mod streamlining;
pub(crate) mod without_graphs;
