//! Solved counts, PAR-2 and the virtual best.

use std::collections::BTreeMap;

use super::duration;
use crate::lab::experiment::{Outcome, Record};

pub(super) const VIRTUAL_BEST: &str = "virtual best";
pub(super) const HEADINGS: [&str; 10] = [
    "engine", "runs", "solved", "timeout", "memout", "crash", "declined", "fastest", "median",
    "PAR-2",
];

/// An engine's runs.
pub(super) struct Entrant<'a> {
    pub name: &'a str,
    /// Its place among all engines, which gives it one look in every plot. None for the virtual best.
    pub place: Option<usize>,
    pub runs: Vec<&'a Record>,
}

/// Infinite for a run without a proof.
pub(super) fn time_to_proof(run: &Record) -> f64 {
    if run.outcome == Outcome::Solved { run.seconds() } else { f64::INFINITY }
}

/// Of an even number, the mean of the middle two. NaN of none.
pub(super) fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        length => (values[(length - 1) / 2] + values[length / 2]) / 2.0,
    }
}

/// The engines that have runs among these, in the order of `engines`, and last the virtual best: the
/// fastest run of each board and repeat.
pub(super) fn entrants<'a>(engines: &'a [String], runs: &[&'a Record]) -> Vec<Entrant<'a>> {
    let entrant = |(place, name): (usize, &'a String)| {
        let runs: Vec<_> = runs.iter().copied().filter(|run| run.setup.engine == *name).collect();
        (!runs.is_empty()).then_some(Entrant { name, place: Some(place), runs })
    };
    let mut entrants: Vec<_> = engines.iter().enumerate().filter_map(entrant).collect();
    let mut best = BTreeMap::new();
    for &run in runs {
        let race = (&run.case.key, run.setup.repeat, run.setup.time_limit.to_bits());
        let leader = best.entry(race).or_insert(run);
        if time_to_proof(run) < time_to_proof(leader) {
            *leader = run;
        }
    }
    if !best.is_empty() {
        entrants.push(Entrant {
            name: VIRTUAL_BEST,
            place: None,
            runs: best.into_values().collect(),
        });
    }
    entrants
}

impl<'a> Entrant<'a> {
    /// The mean time, where a run without a proof counts twice its limit.
    pub fn par2(&self) -> f64 {
        let penalised = |run: &&Record| match time_to_proof(run) {
            f64::INFINITY => 2.0 * run.setup.time_limit,
            seconds => seconds,
        };
        self.runs.iter().map(penalised).sum::<f64>() / self.runs.len() as f64
    }

    /// The repeats of each case.
    pub fn by_case(&self) -> BTreeMap<&'a str, Vec<&'a Record>> {
        let mut cases = BTreeMap::<_, Vec<_>>::new();
        self.runs.iter().for_each(|&run| cases.entry(run.case.key.as_str()).or_default().push(run));
        cases
    }
}

/// A row under [`HEADINGS`] for each entrant, the lowest PAR-2 first.
pub(super) fn table(entrants: &[Entrant<'_>]) -> Vec<[String; 10]> {
    let Some((best, engines)) = entrants.split_last() else { return Vec::new() };
    let mut ranked: Vec<_> = engines.iter().map(|entrant| (entrant.par2(), entrant)).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    let row = |(par2, entrant): (f64, &Entrant<'_>)| {
        let count =
            |outcome| entrant.runs.iter().filter(|run| run.outcome == outcome).count().to_string();
        let of_engine = |text: String| if entrant.place.is_some() { text } else { String::new() };
        let wins = best
            .runs
            .iter()
            .filter(|run| run.outcome == Outcome::Solved && run.setup.engine == entrant.name);
        let middle = median(entrant.runs.iter().map(|run| time_to_proof(run)));
        [
            entrant.name.to_owned(),
            entrant.runs.len().to_string(),
            count(Outcome::Solved),
            of_engine(count(Outcome::Timeout)),
            of_engine(count(Outcome::Memout)),
            of_engine(count(Outcome::Crash)),
            of_engine(count(Outcome::Declined)),
            of_engine(wins.count().to_string()),
            if middle.is_finite() { duration(middle) } else { "unsolved".into() },
            duration(par2),
        ]
    };
    ranked.into_iter().chain([(best.par2(), best)]).map(row).collect()
}
