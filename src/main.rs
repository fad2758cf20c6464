//! The `gridproof` command.

use std::process::ExitCode;

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;

fn main() -> ExitCode {
    #[cfg(feature = "veripb")]
    if std::env::args_os().nth(1).is_some_and(|command| command == "veripb") {
        return check_proof();
    }
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::prepare();
    gridproof::cli::main()
}

/// `gridproof veripb`. The library must not name that crate: its `impl Add for String` would break `text + &more` for all callers.
#[cfg(feature = "veripb")]
fn check_proof() -> ExitCode {
    let arguments = clap::Parser::parse_from(std::env::args_os().skip(1));
    let checked =
        veripb::run_checker(arguments).inspect_err(|refusal| eprintln!("Error: {refusal:?}"));
    if checked.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
