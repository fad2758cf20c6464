//! `gridproof verify`.

use std::path::PathBuf;

use super::certificates;
use crate::cli::{Exit, PuzzleArgs, Refusal};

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
    after_help = "Examples:
  gridproof solve firenet examples/firenet.in --proof proofs
  gridproof verify firenet examples/firenet.in --proof proofs"
)]
pub(crate) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// Have VeriPB check the certificates that `solve --proof` wrote to this folder
    #[arg(long, value_name = "DIR", group = "evidence")]
    proof: Option<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        let (model, boards) = self.puzzle.open()?;
        match &self.proof {
            Some(folder) => certificates::verify(&model, boards, folder, self.format),
            None => Err("there is nothing to verify".into()),
        }
    }
}
