//! The command line: arguments, signals and exit codes. It is public only for the binary's sake.

mod evidence;
mod exchange;
mod exit;
mod lab;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use exit::{Exit, Refusal};

#[derive(Parser)]
#[command(version, about)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Evidence(evidence::Command),
    #[command(flatten)]
    Exchange(exchange::Command),
    #[command(flatten)]
    Lab(lab::Command),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let ended = match Cli::parse().command {
        Command::Evidence(command) => command.run(),
        Command::Exchange(command) => command.run(),
        Command::Lab(command) => command.run(),
    };
    ended
        .unwrap_or_else(|Refusal(cause)| {
            eprintln!("error: {cause}");
            Exit::BadInput
        })
        .into()
}
