//! Engines: from a [`Program`](crate::program::Program) to an [`Outcome`](crate::program::Outcome), behind
//! one trait.
//!
//! Engines of different [`Family`] share no presolve, bound or solution, so that one bug cannot move
//! all of their answers together.

pub(crate) mod registry;
pub(crate) mod solvers_file;
#[cfg(test)]
mod tests;

#[cfg(fuzzing)]
pub use gridproof_host::outside::read_as_solver_output;
#[doc(hidden)]
pub use gridproof_program::WithoutGraphs;
pub use gridproof_program::{
    Cancel, CountsByCost, Engine, Family, Observer, Request, Unfinished, Visitor,
};
pub use registry::{Isolation, UnknownEngine, all, by_name};
