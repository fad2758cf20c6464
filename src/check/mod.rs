//! The referee, which evaluates a model's rules on the board without the grounder, and the cross-check
//! of the engines' claims.

mod cross;
mod evaluate;
mod marks;
mod referee;
mod walk;
mod witness;

pub use cross::{Crosscheck, Status};
pub(crate) use cross::{Finding, Verdict, cross_check};
pub(crate) use referee::{Breach, Referee};
pub(crate) use witness::witnessed_bound;
