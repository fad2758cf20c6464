//! Solvers that are programs of their own, as engines.
//!
//! The program goes to a file, the solver runs on it, and what it prints is read and doubted.

mod answer;
mod catalogue;
mod precision;
mod run;
#[cfg(test)]
mod tests;
mod verdict;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

pub use catalogue::{Catalogue, KNOWN_NAMES};
use gridproof_program::{Claim, Engine, Family, Outcome, Program, Request};
use precision::Magnitude;

use crate::export::Format;

/// How a solver is called, and how it answers.
#[derive(Clone, Debug)]
enum Dialect {
    /// It reads this format and prints `s`, `o` and `v` lines.
    Competition(Format),
    Highs,
    Scip,
}

/// A solver that may or may not be installed.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub family: Family,
    /// How to get it.
    pub advice: String,
    command: OsString,
    /// With `{file}` and `{seed}` still in them.
    arguments: Vec<String>,
    dialect: Dialect,
    /// It declines a program with larger numbers.
    largest: Magnitude,
    /// Where this is `None`, the solver is asked with `--version`.
    version: Option<String>,
}

impl Definition {
    /// The engine, or why it cannot run.
    pub fn locate(&self) -> Result<Outside, String> {
        let executable = which::which(&self.command).ok().and_then(|p| std::path::absolute(p).ok());
        let executable = executable.ok_or_else(|| {
            format!("the program `{}` was not found; {}", self.command.display(), self.advice)
        })?;
        Ok(Outside { definition: self.clone(), executable, version: OnceLock::new() })
    }
}

pub struct Outside {
    definition: Definition,
    pub executable: PathBuf,
    version: OnceLock<Option<String>>,
}

impl Engine for Outside {
    fn name(&self) -> &str {
        &self.definition.name
    }

    fn family(&self) -> Family {
        self.definition.family
    }

    fn backend(&self) -> Option<String> {
        let ask = || self.definition.version.clone().or_else(|| run::version(&self.executable));
        self.version.get_or_init(ask).clone()
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        let magnitude = Magnitude::of(program);
        if let Some(cause) = magnitude.excess_over(self.definition.largest) {
            return Claim::Declined(cause).into();
        }
        match run::solve(self, program, magnitude, request) {
            Ok(run) => verdict::judge(program, run),
            Err(cause) => verdict::unable_to_run(&cause),
        }
        .into()
    }
}

/// Gives any bytes to every reader of solvers' output and of the solvers file. None may panic.
#[cfg(fuzzing)]
pub fn read_as_solver_output(bytes: &[u8], num_vars: usize) {
    let _ = answer::competition(bytes, num_vars, true);
    let _ = answer::competition(bytes, num_vars, false);
    let _ = answer::highs(bytes, bytes, num_vars);
    let _ = answer::scip(bytes, bytes, num_vars);
    let _ = Catalogue::parse(&String::from_utf8_lossy(bytes), "solvers.toml".as_ref(), &[]);
}
