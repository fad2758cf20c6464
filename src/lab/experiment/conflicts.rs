//! The cross-check between runs: claims about one case that cannot all be true.

use std::collections::BTreeMap;

use super::{Case, Goal, Outcome, Record};
use crate::check::Status;

pub(crate) struct Conflict<'a> {
    pub case: &'a Case,
    pub cause: &'static str,
    /// Each different thing that an engine said.
    pub claims: Vec<String>,
}

pub(crate) fn conflicts(records: &[Record]) -> Vec<Conflict<'_>> {
    let mut by_case = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        by_case.entry(&record.case.key).or_default().push(record);
    }
    let mut found = Vec::new();
    for runs in by_case.values() {
        if let Some(cause) = contradiction(runs) {
            let mut claims: Vec<_> = runs.iter().map(|run| claim(run)).collect();
            claims.sort();
            claims.dedup();
            found.push(Conflict { case: &runs[0].case, cause, claims });
        }
    }
    found.sort_by_key(|conflict| conflict.case.rows * conflict.case.cols);
    found
}

fn contradiction(runs: &[&Record]) -> Option<&'static str> {
    if runs.iter().any(|run| run.outcome == Outcome::Wrong) {
        return Some("a solution or a certificate was refused");
    }
    let sign = if runs[0].case.goal == Goal::Maximize { -1 } else { 1 };
    let cheapest =
        runs.iter().filter_map(|run| run.value).map(|value| sign * i128::from(value)).min()?;
    if runs.iter().any(|run| run.status == Status::Infeasible) {
        return Some("a board that was called infeasible has a solution");
    }
    let beats = |bound: Option<i64>| bound.is_some_and(|bound| cheapest < sign * i128::from(bound));
    if runs.iter().any(|run| run.status == Status::Optimal && beats(run.value)) {
        return Some("a solution beats a value that was called optimal");
    }
    runs.iter().any(|run| beats(run.bound)).then_some("a solution beats a bound")
}

fn claim(run: &Record) -> String {
    let engine = if run.setup.certify { "certificate" } else { &run.setup.engine };
    match (run.outcome, &run.message) {
        (Outcome::Wrong, Some(message)) => format!("{engine}: refused ({message})"),
        (Outcome::Wrong, None) => format!("{engine}: refused"),
        _ => format!("{engine}: {}", crate::lab::answer::claim(run.status, run.value, run.bound)),
    }
}
