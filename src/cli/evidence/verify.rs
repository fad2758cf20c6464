//! `gridproof verify`.

use std::path::PathBuf;

use super::{certificates, solutions};
use crate::cli::puzzle::is_stdin;
use crate::cli::{EngineArgs, Exit, PuzzleArgs, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    /// The verdict on each board, in words
    Text,
    /// One line for each board
    Json,
}

#[derive(clap::Args)]
#[command(
    group = clap::ArgGroup::new("evidence").required(true),
    mut_args = |arg| match arg.get_id().as_str() {
        "model" => arg.required(false).required_unless_present_any(["proof", "program"]),
        _ => arg,
    },
    after_help = "Examples:
  gridproof solve firenet examples/firenet.in --proof proofs
  gridproof verify firenet examples/firenet.in --proof proofs
  gridproof verify --proof proofs
  gridproof verify queens --size 4 --solution examples/queens.solution
  gridproof verify --program graph.gr --solution graph.solution"
)]
pub(crate) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Have VeriPB check the certificates that `--proof` wrote to this folder; without a model, each
    /// against the model and the board that it holds
    #[arg(long, value_name = "DIR", group = "evidence")]
    proof: Option<PathBuf>,

    /// Referee the solutions in this file: JSON as `solve` prints it, the boards with the pieces drawn in, or a competition's output
    #[arg(long, value_name = "FILE", group = "evidence")]
    solution: Option<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(
        flatten,
        next_help_heading = "Limits, and engines to find the optimum for --solution"
    )]
    engines: EngineArgs,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        if let Some(folder) = self.proof.as_ref().filter(|_| self.puzzle.is_empty()) {
            return certificates::verify_held(folder, &self.engines.limits, self.format);
        }
        if self.puzzle.reads_stdin() && self.solution.as_deref().is_some_and(is_stdin) {
            return Err(
                "the boards and their solutions cannot both come from standard input".into()
            );
        }
        let (model, boards) = self.puzzle.open()?;
        match (&self.proof, &self.solution) {
            (Some(folder), _) => {
                certificates::verify(&model, boards, folder, &self.engines.limits, self.format)
            }
            (_, Some(path)) => {
                solutions::verify(&model, boards, path, self.engines.settings()?, self.format)
            }
            (None, None) => Err("there is nothing to verify".into()),
        }
    }
}
