//! Solves placement puzzles on grids exactly, and shows that the answer is right.

mod board;
mod check;
#[doc(hidden)]
pub mod cli;
mod dice;
pub mod engine;
mod explain;
mod export;
mod ground;
mod lab;
pub mod limits;
mod model;
pub mod program;
mod proof;
mod render;
mod solve;
mod text;

pub use board::{Board, BoardError, BoardReader, InputFormat};
pub use check::{Crosscheck, Status};
pub use model::{Model, ModelError};
pub use solve::{
    Answer, EngineReport, Listener, PlacedPiece, Progress, Settings, SolveError, Solver, Until,
};
