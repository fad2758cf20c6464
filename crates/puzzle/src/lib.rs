//! A puzzle's own side of gridproof: boards, the rule language, other people's programs, the grounder that turns these
//! into a program, and the referee. It knows no engine.
//!
//! This crate is internal. Depend on `gridproof`, which promises compatibility.

mod archive;
pub mod board;
mod boards;
pub mod check;
pub mod dice;
pub mod ground;
pub mod limits;
pub mod model;
pub mod program_file;
pub mod text;
