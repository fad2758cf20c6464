//! Runs VeriPB, and reads its verdict strictly: it also exits with 0 on a proof of loose bounds, of
//! nothing at all, or from unchecked assumptions.

use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::Failure;
use crate::engine::child::{Supervised, excerpt};
use crate::engine::{Meter, Request};
use crate::program::Limit;

const LONGEST_POLL: Duration = Duration::from_millis(10);

/// The `veripb` program.
#[derive(Clone, Debug)]
pub(crate) struct Checker(PathBuf);

/// There is no `veripb` to run.
#[derive(Debug, thiserror::Error)]
#[error(
    "checking a certificate needs `veripb`, which is not on the PATH\n\
     hint: install version 3 with `cargo install --locked veripb`"
)]
pub(crate) struct NoChecker;

impl Checker {
    pub fn find() -> Result<Self, NoChecker> {
        which::which("veripb").map(Self).map_err(|_| NoChecker)
    }

    /// Without VeriPB a test says that it is skipped, unless `GRIDPROOF_REQUIRE_TOOLS` is set.
    #[cfg(test)]
    pub fn for_test() -> Option<Self> {
        let found = Self::find().ok();
        if found.is_none() {
            assert!(std::env::var_os("GRIDPROOF_REQUIRE_TOOLS").is_none(), "{NoChecker}");
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let note = format!("skipped {test}: veripb is not on the PATH\n");
            io::Write::write_all(&mut io::stderr(), note.as_bytes()).unwrap();
        }
        found
    }

    /// The least cost of the formula as the proof shows it, or `None` if it shows that there is no solution.
    pub fn optimum(
        &self,
        formula: &Path,
        proof: &Path,
        request: &Request<'_>,
    ) -> Result<Option<i64>, Failure> {
        let ran = self.run(formula, proof, request);
        let (exit, stopped, output) =
            ran.map_err(|cause| Failure::cannot("run", &self.0, cause))?;
        match exit.code() {
            None if let Some(limit) = stopped => {
                let cause = Meter::new(*request, 0).cause(limit);
                Err(Failure::Unfinished(format!("VeriPB was stopped: {cause}")))
            }
            None => Err(Failure::Unfinished(format!("VeriPB gave no verdict ({exit})"))),
            Some(code) => verdict(code == 0, &output)
                .map_err(|cause| Failure::Refused(format!("{}: {cause}", proof.display()))),
        }
    }

    fn run(
        &self,
        formula: &Path,
        proof: &Path,
        request: &Request<'_>,
    ) -> io::Result<(ExitStatus, Option<Limit>, String)> {
        let mut output = tempfile::tempfile()?;
        let mut command = Command::new(&self.0);
        command.args(["--opb", "--"]).args([formula, proof]).env("RUST_BACKTRACE", "0");
        command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output.try_clone()?);
        let (mut child, started) = (Supervised::start(&mut command)?, Instant::now());
        let mut stopped = None;
        while !child.has_exited() && stopped.is_none() {
            std::thread::sleep((started.elapsed() / 20).clamp(LONGEST_POLL / 50, LONGEST_POLL));
            stopped = child.limit_reached(request);
        }
        let (exit, mut bytes) = (child.finish()?, Vec::new());
        output.rewind()?;
        output.read_to_end(&mut bytes)?;
        Ok((exit, stopped, String::from_utf8_lossy(&bytes).into_owned()))
    }
}

pub(super) fn verdict(has_succeeded: bool, output: &str) -> Result<Option<i64>, String> {
    let said = || output.lines().filter(|line| !line.is_empty() && !line.starts_with("Running "));
    if !has_succeeded {
        let complaint = said().filter(|&line| line != "Caused by:").take(2);
        let complaint: Vec<_> = complaint.map(|line| excerpt(line.as_bytes())).collect();
        return Err(format!("VeriPB refused it: {}", complaint.join(" ")));
    }
    if let Some(warning) = said().find(|line| line.to_lowercase().contains("warning")) {
        return Err(format!("VeriPB has doubts: {}", excerpt(warning.as_bytes())));
    }
    let [conclusion] = said().filter(|line| line.starts_with("s ")).collect::<Vec<_>>()[..] else {
        return Err("VeriPB did not give exactly one verdict".into());
    };
    let bounds = conclusion.strip_prefix("s VERIFIED BOUNDS ");
    match bounds.and_then(|bounds| bounds.split_once(" <= obj <= ")) {
        Some(("INF", "INF")) => Ok(None),
        Some((lower, upper)) if lower == upper && lower.parse::<i64>().is_ok() => {
            Ok(lower.parse().ok())
        }
        _ => Err(format!("it does not settle the optimum: {}", excerpt(conclusion.as_bytes()))),
    }
}
