//! What every other crate of gridproof shares: a 0-1 [`Program`], the [`Engine`] that solves it under a
//! [`Request`], and its [`Outcome`].
//!
//! This crate is internal. Depend on `gridproof`, which promises compatibility.

mod assignment;
mod builder;
mod builtin;
pub mod elimination;
mod engine;
pub mod limits;
pub mod meter;
mod options;
mod outcome;
mod program;
mod relaxation;
mod request;
pub mod spanning;
pub mod threshold;
mod without_graphs;
mod witness;

pub use assignment::Assignment;
pub use builder::{ProgramBuilder, ProgramError, merge_terms};
pub use builtin::Builtin;
pub use engine::{CountsByCost, Engine, Family, Unfinished, Visitor, list_by_cost};
pub use meter::Meter;
pub use options::{OptionSpec, Options};
pub use outcome::{Claim, Limit, Outcome, Stats, Witness};
pub use program::{
    Closure, Cut, Demand, Gate, Graph, Literal, MAX_MAGNITUDE, Node, Objective, Program, Question,
    Relation, Row, RowId, Sense, Var,
};
pub use relaxation::Relaxation;
pub use request::{Cancel, Observer, Request};
pub use without_graphs::WithoutGraphs;
pub use witness::witnessed_bound;
