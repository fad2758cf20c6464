//! Commands for research: boards, experiments and stress tests.

use super::{Exit, Refusal};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {}
    }
}
