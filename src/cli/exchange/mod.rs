//! Commands that deal with other solvers.

mod engines;
mod export;

use gridproof_host::isolate;

use super::{Exit, Refusal};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Write a board's constraints in another solver's format
    Export(Box<export::Args>),
    /// List the engines with their options, the outside solvers found, and how to get the rest
    #[command(after_help = "Examples:\n  gridproof engines")]
    Engines,
    #[command(name = isolate::WORKER_COMMAND, hide = true)]
    EngineWorker,
}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {
            Self::Export(args) => args.run(),
            Self::Engines => engines::run(),
            Self::EngineWorker => {
                crate::engine::registry::serve().map(|()| Exit::Done).map_err(Refusal)
            }
        }
    }
}
