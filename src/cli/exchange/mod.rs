//! Commands that deal with other solvers.

use super::{Exit, Refusal};

#[derive(clap::Subcommand)]
pub(super) enum Command {}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {}
    }
}
