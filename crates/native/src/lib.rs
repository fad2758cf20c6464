//! The native family: one scheduler, and a table of subsolvers that share a task's solutions and bounds.
//!
//! Each module imports only those above it in this list.
//!
//! | modules | hold |
//! |---|---|
//! | `thresholds`, `settings`, `problem`, `proof`, `task` | the normal form, the steps of a proof, and what is known of an optimum |
//! | `reduce`, `parts`, `simplify`, `simplex`, `symmetry` | what can be read off a problem |
//! | `subsolver`, `search` | the traits of the techniques |
//! | `cost_splitting`, `matching`, `primal`, `learn`, `tree`, `dp`, `listing` | the techniques |
//! | `restate` | techniques that have the scheduler solve another problem |
//! | `schedule` | the scheduler and its table |
//! | `engines`, `certify` | subsets of the table as engines, and their proofs |

mod certify;
#[cfg(test)]
mod conformance;
mod cost_splitting;
mod dp;
mod engines;
mod learn;
mod listing;
mod matching;
mod parts;
mod primal;
mod problem;
mod proof;
mod reduce;
mod restate;
mod schedule;
mod search;
mod settings;
mod simplex;
mod simplify;
mod subsolver;
mod symmetry;
mod task;
#[cfg(test)]
mod tests;
mod thresholds;
mod tree;

pub use certify::{Proved, certify};
pub use engines::BUILTINS;
pub use proof::Unproved;
pub use symmetry::symmetry_generators;
