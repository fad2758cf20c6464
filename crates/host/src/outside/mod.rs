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
    /// That of the competition on OPB, with a bound and a time of its own. It comes with the Python package.
    CpSat,
}

/// A solver that may or may not be installed.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub family: Family,
    /// How to get it.
    pub advice: String,
    command: OsString,
    /// With `{file}`, `{seed}` and `{threads}` still in them.
    arguments: Vec<String>,
    dialect: Dialect,
    /// It declines a program with larger numbers.
    largest: Magnitude,
    /// Where this is `None`, the solver is asked with `--version`.
    version: Option<String>,
}

impl Definition {
    fn is_from_python(&self) -> bool {
        matches!(self.dialect, Dialect::CpSat)
    }

    /// The engine, or why it cannot run.
    pub fn locate(&self) -> Result<Outside, String> {
        // An environment of Python need not be active for its commands to find each other.
        let sibling = || {
            Some(std::env::current_exe().ok()?.with_file_name(&self.command))
                .filter(|it| it.is_file())
        };
        let found = self
            .is_from_python()
            .then(sibling)
            .flatten()
            .or_else(|| which::which(&self.command).ok());
        let executable = found.and_then(|path| std::path::absolute(path).ok());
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
        let run = match run::solve(self, program, magnitude, request) {
            Ok(run) => run,
            Err(cause) => return verdict::unable_to_run(&cause).into(),
        };
        let own_time = run
            .answer
            .as_ref()
            .ok()
            .and_then(|answer| answer.time)
            .filter(|_| run.stopped.is_none());
        let mut outcome = Outcome::from(verdict::judge(program, run));
        outcome.own_time = own_time;
        outcome
    }
}

/// Gives any bytes to every reader of solvers' output and of the solvers file. None may panic.
#[cfg(fuzzing)]
pub fn read_as_solver_output(bytes: &[u8], num_vars: usize) {
    let _ = answer::competition(bytes, num_vars, true);
    let _ = answer::competition(bytes, num_vars, false);
    let _ = answer::cp_sat(bytes, num_vars);
    let _ = answer::highs(bytes, bytes, num_vars);
    let _ = answer::scip(bytes, bytes, num_vars);
    let _ = Catalogue::parse(&String::from_utf8_lossy(bytes), "solvers.toml".as_ref(), &[]);
}
