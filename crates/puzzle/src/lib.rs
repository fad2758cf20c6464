//! A puzzle's own side of gridproof: boards, the rule language, the grounder that turns both into a
//! program, and the referee. It knows no engine.
//!
//! This crate is internal. Depend on `gridproof`, which promises compatibility.

pub mod board;
pub mod check;
pub mod dice;
pub mod ground;
pub mod limits;
pub mod model;
pub mod text;
