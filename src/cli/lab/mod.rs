//! Commands for research: boards, experiments and stress tests.

mod experiment;
mod generate;
mod stress;

use super::{Exit, Refusal};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Make random boards for a model
    Generate(generate::Args),
    /// Run engines on many boards from one file, and report on the results
    #[command(subcommand, after_help = experiment::EXAMPLES)]
    Experiment(experiment::Command),
    /// Search for a board on which the engines disagree, or another program is wrong
    Stress(stress::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {
            Self::Generate(args) => args.run(),
            Self::Experiment(command) => command.run(),
            Self::Stress(args) => args.run(),
        }
    }
}
