//! Solves placement puzzles on grids exactly, and shows that the answer is right.

#[doc(hidden)]
pub mod cli;
pub mod engine;
mod explain;
mod export;
mod lab;
pub mod program;
mod proof;
