//! Runs VeriPB, and reads its verdict strictly: it also exits with 0 on a proof of loose bounds, of
//! nothing at all, or from unchecked assumptions.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, PoisonError};

use gridproof_program::{Limit, Meter, Request};

use crate::supervisor::{self, Supervision, excerpt};

/// Names a `veripb` to run in place of any other.
const VARIABLE: &str = "GRIDPROOF_VERIPB";
/// The subcommand of a `gridproof` that has VeriPB built in.
const COMMAND: &str = "veripb";

/// VeriPB's own program, or a `gridproof` with its subcommand.
#[derive(Clone, Debug)]
pub struct Checker(PathBuf, Option<&'static str>);

/// Why VeriPB has not settled the optimum.
#[derive(Debug, thiserror::Error)]
pub enum Unchecked {
    #[error(
        "checking a certificate needs `veripb`, or a `gridproof` that has it built in, and neither is on the PATH\n\
         hint: install version 3 with `cargo install --locked veripb`"
    )]
    NotInstalled,
    #[error("{0}")]
    Unusable(String),
    #[error("VeriPB was stopped: {1}")]
    Stopped(Limit, &'static str),
    #[error("VeriPB gave no verdict ({0})")]
    Died(ExitStatus),
    #[error("{0}")]
    Refused(String),
}

/// Whether a `gridproof` has the checker. Each is asked once.
fn has_checker(gridproof: &Path) -> bool {
    static KNOWN: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if !known.contains_key(gridproof)
        && let Ok(ended) =
            Command::new(gridproof).args([COMMAND, "--version"]).process_group(0).output()
    {
        known.insert(gridproof.to_owned(), ended.status.success());
    }
    known.get(gridproof) == Some(&true)
}

impl Checker {
    /// The one that the user names, that in the caller's `gridproof`, that in the one on the PATH, or `veripb`.
    pub fn find(gridproof: Option<&Path>) -> Result<Self, Unchecked> {
        if let Some(name) = std::env::var_os(VARIABLE).filter(|name| !name.is_empty()) {
            let unusable = |_| {
                Unchecked::Unusable(format!(
                    "{VARIABLE} names {}, which is no program",
                    name.display()
                ))
            };
            return which::which(&name).map(|path| Self(path, None)).map_err(unusable);
        }
        let on_path = std::iter::once_with(|| which::which("gridproof").ok()).flatten();
        match gridproof.map(PathBuf::from).into_iter().chain(on_path).find(|it| has_checker(it)) {
            Some(path) => Ok(Self(path, Some(COMMAND))),
            None => which::which("veripb")
                .map(|path| Self(path, None))
                .map_err(|_| Unchecked::NotInstalled),
        }
    }

    /// The least cost of the formula as the proof shows it, or `None` if it shows that there is no solution.
    /// A solution of a formula without an objective costs 0.
    pub fn optimum(
        &self,
        formula: &Path,
        proof: &Path,
        has_objective: bool,
        request: &Request<'_>,
    ) -> Result<Option<i64>, Unchecked> {
        let mut command = Command::new(&self.0);
        command
            .args(self.1)
            .args(["--opb", "--"])
            .args([formula, proof])
            .env("RUST_BACKTRACE", "0");
        let supervision = Supervision { merges_streams: true, ..Supervision::of(request) };
        let finished = supervisor::run(command, Stdio::null(), supervision).map_err(|cause| {
            Unchecked::Unusable(format!("cannot run {}: {cause}", self.0.display()))
        })?;
        match finished.status.code() {
            None if let Some(limit) = finished.limit() => {
                let cause = Meter::new(*request, 0).cause(limit);
                Err(Unchecked::Stopped(limit, cause))
            }
            None => Err(Unchecked::Died(finished.status)),
            // A refusal has words. On a full disk it fails without any.
            Some(1..) if finished.stdout.is_empty() => Err(Unchecked::Died(finished.status)),
            Some(code) => {
                verdict(code == 0, has_objective, &String::from_utf8_lossy(&finished.stdout))
                    .map_err(|cause| Unchecked::Refused(format!("{}: {cause}", proof.display())))
            }
        }
    }
}

fn verdict(has_succeeded: bool, has_objective: bool, output: &str) -> Result<Option<i64>, String> {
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
        None if !has_objective && conclusion == "s VERIFIED SATISFIABLE" => Ok(Some(0)),
        None if !has_objective && conclusion == "s VERIFIED UNSATISFIABLE" => Ok(None),
        Some(("INF", "INF")) => Ok(None),
        Some((lower, upper)) if lower == upper && lower.parse::<i64>().is_ok() => {
            Ok(lower.parse().ok())
        }
        _ => Err(format!("it does not settle the optimum: {}", excerpt(conclusion.as_bytes()))),
    }
}

#[cfg(test)]
mod tests {
    use super::verdict;

    #[test]
    fn only_one_verdict_of_equal_bounds_counts() {
        let tight = "Running VeriPB version 3.0.2\ns VERIFIED BOUNDS -2 <= obj <= -2\n";
        assert_eq!(verdict(true, true, tight), Ok(Some(-2)));
        assert_eq!(verdict(true, true, "s VERIFIED BOUNDS INF <= obj <= INF\n"), Ok(None));
        assert!(verdict(false, true, tight).is_err());
        assert_eq!(verdict(true, false, "s VERIFIED SATISFIABLE\n"), Ok(Some(0)));
        assert_eq!(verdict(true, false, "s VERIFIED UNSATISFIABLE\n"), Ok(None));
        for output in [
            "",
            "s VERIFIED NO CONCLUSION\n",
            "s VERIFIED SATISFIABLE\n",
            "s VERIFIED BOUNDS -3 <= obj <= -2\n",
            "s VERIFIED BOUNDS 1 <= obj <= INF\n",
            &format!("{tight}{tight}"),
            &format!("{tight}Warning: The proof used unchecked assumptions.\n"),
        ] {
            assert!(verdict(true, true, output).is_err(), "{output}");
        }
    }
}
