//! The cross-check between runs: claims about one case that cannot all be true.

use std::collections::BTreeMap;

use gridproof_puzzle::check::Status;

use super::{Case, Direction, Outcome, Record};

pub(crate) struct Conflict<'a> {
    pub case: &'a Case,
    pub cause: &'static str,
    /// Each different thing that an engine said.
    pub claims: Vec<String>,
    /// The runs that are shown to be wrong.
    pub refuted: Vec<&'a Record>,
}

pub(crate) fn conflicts(records: &[Record]) -> Vec<Conflict<'_>> {
    let mut by_case = BTreeMap::<_, Vec<_>>::new();
    for record in records {
        by_case.entry(&record.case.key).or_default().push(record);
    }
    let mut found = Vec::new();
    for runs in by_case.values() {
        let faults = faults(runs);
        if let Some(&(_, cause)) = faults.first() {
            let mut claims: Vec<_> = runs.iter().map(|run| claim(run)).collect();
            claims.sort();
            claims.dedup();
            let refuted = faults.into_iter().map(|(run, _)| run).collect();
            found.push(Conflict { case: &runs[0].case, cause, claims, refuted });
        }
    }
    found.sort_by_key(|conflict| conflict.case.rows * conflict.case.cols);
    found
}

/// The wrong runs, each with why. Every value is that of a solution which the referee accepted, so a
/// claim that it contradicts is the false one.
fn faults<'a>(runs: &[&'a Record]) -> Vec<(&'a Record, &'static str)> {
    let sign = if runs[0].case.goal == Direction::Maximize { -1 } else { 1 };
    let cost = |value: i64| sign * i128::from(value);
    let accepted = runs.iter().filter(|run| run.outcome != Outcome::Wrong);
    let cheapest = accepted.filter_map(|run| run.value).map(cost).min();
    let beats =
        |bound: Option<i64>| cheapest.zip(bound).is_some_and(|(least, bound)| least < cost(bound));
    let fault = |run: &Record| match run.status {
        _ if run.outcome == Outcome::Wrong => Some("a solution or a certificate was refused"),
        Status::Infeasible if cheapest.is_some() => {
            Some("a board that was called infeasible has a solution")
        }
        Status::Optimal if beats(run.value) => {
            Some("a solution beats a value that was called optimal")
        }
        _ => beats(run.bound).then_some("a solution beats a bound"),
    };
    runs.iter().filter_map(|&run| Some((run, fault(run)?))).collect()
}

fn claim(run: &Record) -> String {
    let engine = if run.setup.certify { "certificate" } else { &run.setup.engine };
    match (run.outcome, &run.message) {
        (Outcome::Wrong, Some(message)) => format!("{engine}: refused ({message})"),
        (Outcome::Wrong, None) => format!("{engine}: refused"),
        _ => format!("{engine}: {}", run.claim()),
    }
}
