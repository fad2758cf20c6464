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
//! | to | call |
//! |---|---|
//! | solve | [`Solver::solve`], or [`Solver::decide`] for a [`Solved`] that can be asked further |
//! | solve or count as the command does, with its check and `--require` | [`CheckedSolver`] |
//! | begin from a known solution | [`Solver::read_start`], [`Solver::decide_from`] |
//! | admit only symmetric solutions | [`Model::require_symmetry`] |
//! | count or list the optimal solutions | [`Solver::count`], [`Solver::list`] |
//! | tabulate optima or counts by size | [`Solver::table`], [`TableLayout`], [`BFile::compare`] |
//! | carry a long run through restarts, or over a cluster | [`Solver::keep_work`] |
//! | explain an answer | [`Solved::explain`] |
//! | certify it | [`Solved::certify`], [`Solved::write_certificate`] |
//! | have a second family or VeriPB confirm it, whichever is quicker | [`Solved::check`] |
//! | draw it | [`Solved::draw`], [`Solved::svg`], [`Solved::plain_svg`], [`Solved::tikz`] |
//! | verify a certificate | [`Solver::verify_certificate`] |
//! | referee a solution | [`Solver::verify_solutions`], [`Solver::verify_placements`] |
//! | export for another solver | [`Solver::export`] |
//! | generate a board | [`BoardSpec::generate`] |
//! | solve an OPB, CNF, WCNF or PACE file | [`Model::from_program_file`], [`Model::program_board`], and then as for a board |
//! | solve a program of your own | [`program::Program::builder`] |
//!
//! A program in a competition's format is a model with one board:
//!
//! ```
//! use gridproof::{Model, Settings, Solver};
//!
//! let model = Model::read_program("p ds 3 2\n1 2\n2 3\n".as_bytes())?;
//! let board = model.program_board().unwrap();
//! let solved = Solver::new(model, Settings::default()).decide(&board)?;
//! assert_eq!(solved.answer().true_variables(), [2]);
//! assert_eq!(solved.competition_output().unwrap(), "1\n2\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What goes wrong after the model and the board are read has an [`ErrorKind`] to match on.
//!
//! To add an engine, implement [`engine::Engine`] and put it in [`Settings::engines`], as
//! `examples/own_engine.rs` does.
//!
//! The library prints nothing and installs no signal handler. Its limits on time and memory are
//! cooperative: each engine keeps to them itself, and may overrun them on a large program.
//! [`engine::Isolation`] enforces them with a child process, as the command line does.
//!
//! The default feature `cli` builds the command, with its experiments and their report. With `default-features = false`
//! the library has all that is documented here, and builds neither clap, plotters, askama nor ctrlc.
//! The default feature `veripb` builds the proof checker into the command, with malachite, which is under the LGPL. The library
//! checks a certificate in a child process: the program that `GRIDPROOF_VERIPB` names, or else a `gridproof` or `veripb` on the PATH.

#![warn(missing_docs)]
// Only the command calls some private items. The default build still finds those that nothing calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod certify;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cube;
mod draw;
pub mod engine;
mod error;
mod explain;
mod export;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod frontend;
mod generate;
#[cfg(feature = "cli")]
mod lab;
pub mod limits;
pub mod program;
mod progress;
mod proof;
mod render;
mod require;
mod settings;
mod solve;
mod subject;
mod submission;
mod table;

pub use error::{Error, ErrorKind, SolveError};
pub use explain::{Explanation, ExplanationKind, RuleInstance};
pub use generate::BoardSpec;
pub use gridproof_host::export::Format as ExportFormat;
pub use gridproof_puzzle::board::{Board, BoardError, BoardReader, InputFormat};
pub use gridproof_puzzle::check::{Crosscheck, Status};
pub use gridproof_puzzle::model::{Model, ModelError, RuleSource, Symmetry};
pub use gridproof_puzzle::program_file::ProgramFormat;
pub use num_bigint::{BigInt, BigUint};
pub use progress::{Listener, Phase, Progress, WorkReport};
pub use proof::Certificate;
pub use require::{CheckedSolver, Checks, Examined, Faults, Requirement};
pub use settings::{Settings, Until};
pub use solve::{
    Answer, Check, Common, EngineReport, PlacedPiece, Question, Slurm, Solved, Solver, Tally,
    TallyReport, Work, WorkProofs,
};
pub use submission::{Judgement, Violation};
pub use table::{BFile, Comparison, Sizes, TableFormat, TableLayout, Term};
