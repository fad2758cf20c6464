//! The command line: arguments, signals and exit codes. It is public only for the binary's sake.

mod boards;
mod engines;
mod evidence;
mod exchange;
mod exit;
mod inspect;
mod interrupt;
mod lab;
#[cfg(test)]
mod liars;
mod manuals;
mod output;
mod pipeline;
mod programs;
mod progress;
mod puzzle;
mod solve;
mod starts;
mod table;
mod work;

use std::fmt::Display;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use engines::{EngineArgs, LimitArgs, isolation};
use exit::Exit;
use interrupt::interrupt;
use puzzle::PuzzleArgs;

use crate::frontend::{Entry, load_model};

/// Ends a command early, with exit code 2.
#[derive(Debug)]
pub(crate) struct Refusal(pub String);

impl<E: Display> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Examples:
  gridproof solve firenet examples/firenet.in
  gridproof solve queen-domination --size 8
  gridproof models"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Solve boards or a 0-1 program, and cross-check the answers
    Solve(solve::Args),
    /// Tabulate the optimum or the count over a range of sizes
    Table(table::Args),
    /// List the embedded models, or print one
    Models(inspect::ModelsArgs),
    /// Show a board's constraints under their rules' names
    Ground(inspect::GroundArgs),
    #[command(flatten)]
    Evidence(evidence::Command),
    #[command(flatten)]
    Exchange(exchange::Command),
    #[command(flatten)]
    Lab(lab::Command),
    /// Print a shell's script for tab completion
    Completions(manuals::CompletionsArgs),
    /// Print the man page, or install one for each command
    Man(manuals::ManArgs),
    #[command(hide = true, name = crate::solve::TASK_COMMAND)]
    WorkTask(work::TaskArgs),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    interrupt::survive_file_size_limit();
    let ended = match Cli::parse().command {
        Command::Solve(args) => args.run(),
        Command::Table(args) => args.run(),
        Command::Models(args) => args.run(),
        Command::Ground(args) => args.run(),
        Command::Evidence(command) => command.run(),
        Command::Exchange(command) => command.run(),
        Command::Lab(command) => command.run(),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
        Command::WorkTask(args) => args.run(),
    };
    ended
        .unwrap_or_else(|Refusal(cause)| {
            output::say(format!("error: {cause}"));
            Exit::BadInput
        })
        .into()
}
