//! Commands that check and explain answers.

use super::{Exit, Refusal};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {}
    }
}
