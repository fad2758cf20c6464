//! Solves placement puzzles on grids exactly, and shows that the answer is right.
//!
//! A [`Model`] holds a puzzle's rules, and reads its [`Board`]s. A [`Solver`] turns each board into a 0-1
//! [`program`], runs some [`engine`]s on it, has a referee check their solutions against the rules, and
//! holds their claims against each other.
//!
//! ```
//! use gridproof::{Crosscheck, Model, Settings, Solver};
//!
//! let model = Model::embedded("lights")?;
//! let boards = model.read_boards("2 3\n#..\n...\n0 0\n".as_bytes());
//! let mut solver = Solver::new(model, Settings::default());
//! for board in boards {
//!     let answer = solver.solve(&board?)?;
//!     assert_eq!((answer.value, answer.crosscheck), (Some(2), Crosscheck::Agreed));
//!     for lamp in &answer.placements {
//!         println!("{} at ({},{}), turned {}", lamp.piece, lamp.row, lamp.col, lamp.turn);
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To add an engine, implement [`engine::Engine`] and put it in [`Settings::engines`], as
//! `examples/own_engine.rs` does.
//!
//! The library prints nothing and installs no signal handler. Its limits on time and memory are
//! cooperative: each engine keeps to them itself, and may overrun them on a large program.

mod board;
mod check;
#[doc(hidden)]
pub mod cli;
mod dice;
pub mod engine;
mod explain;
mod export;
mod files;
mod ground;
mod lab;
pub mod limits;
mod model;
pub mod program;
mod proof;
mod render;
mod solve;
mod submission;
mod text;

pub use board::{Board, BoardError, BoardReader, InputFormat};
pub use check::{Crosscheck, Status};
pub use model::{Model, ModelError};
pub use num_bigint::BigUint;
pub use solve::{
    Answer, EngineReport, Listener, PlacedPiece, Progress, Question, Settings, SolveError, Solver,
    Tally, TallyReport, Until,
};
