//! Commands that check and explain answers.

mod certificates;
mod pictures;
mod verify;

pub(super) use pictures::Album;

use super::{Exit, Refusal};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Check the certificates of boards
    Verify(verify::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {
            Self::Verify(args) => args.run(),
        }
    }
}
