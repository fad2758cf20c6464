//! An engine's runs, their PAR-2, and which of them can be compared with another engine's.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::Results;
use crate::lab::experiment::{Limits, Outcome, Record};

/// A case, its limits and a repeat. Only runs of one race are compared.
pub(super) type Race<'a> = (&'a str, Limits, u32);

/// An engine's runs.
#[derive(Clone)]
pub(super) struct Entrant<'a> {
    pub name: &'a str,
    /// Its place among all engines, which gives it one look in every plot. None for the virtual best.
    pub place: Option<usize>,
    /// It gave a wrong answer, here or in another series, so its other answers prove little.
    pub is_liar: bool,
    pub runs: Vec<&'a Record>,
}

pub(super) fn race(run: &Record) -> Race<'_> {
    (&run.case.key, run.limits(), run.setup.repeat)
}

/// Infinite for a run without a proof.
pub(super) fn time_to_proof(run: &Record) -> f64 {
    if run.verdict() == Outcome::Solved { run.seconds() } else { f64::INFINITY }
}

/// A declined run has no time: it says nothing about how fast the engine is.
pub(super) fn is_declined(run: &Record) -> bool {
    run.verdict() == Outcome::Declined
}

/// The median time to a proof. None if every run was declined.
pub(super) fn median_time(runs: &[&Record]) -> Option<f64> {
    let times = runs.iter().filter(|run| !is_declined(run)).map(|run| time_to_proof(run));
    Some(median(times)).filter(|time| !time.is_nan())
}

/// Whether the engine took the program on and gave no proof.
pub(super) fn is_unsolved(run: &Record) -> bool {
    !matches!(run.verdict(), Outcome::Solved | Outcome::Declined)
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

/// The engines that have runs among these, in the experiment's order.
pub(super) fn entrants<'a>(results: &'a Results, runs: &[&'a Record]) -> Vec<Entrant<'a>> {
    let entrant = |(place, name): (usize, &'a String)| {
        let runs: Vec<_> = runs.iter().copied().filter(|run| run.setup.engine == *name).collect();
        let is_liar = results.liars.contains(name);
        (!runs.is_empty()).then_some(Entrant { name, place: Some(place), is_liar, runs })
    };
    results.engines.iter().enumerate().filter_map(entrant).collect()
}

/// The races that all these engines ran, liars aside. Where there are none, those of the largest group
/// of engines that met. Empty if no two ever did.
pub(super) fn shared_races<'a>(engines: &[Entrant<'a>]) -> HashSet<Race<'a>> {
    let all_lie = engines.iter().all(|engine| engine.is_liar);
    let honest: Vec<_> = engines.iter().filter(|engine| all_lie || !engine.is_liar).collect();
    let mut starters = HashMap::<_, Vec<_>>::new();
    for (at, engine) in honest.iter().enumerate() {
        engine.runs.iter().for_each(|run| starters.entry(race(run)).or_default().push(at));
    }
    let mut groups = HashMap::<_, HashSet<_>>::new();
    for (race, mut group) in starters {
        group.dedup();
        groups.entry(group).or_default().insert(race);
    }
    let met = groups.into_iter().filter(|(group, _)| group.len() >= honest.len().min(2));
    let largest =
        met.max_by_key(|(group, races)| (group.len(), races.len(), Reverse(group.clone())));
    largest.map(|(_, races)| races).unwrap_or_default()
}

/// The fastest run of each race, liars aside.
pub(super) fn virtual_best<'a>(engines: &[Entrant<'a>]) -> Option<Entrant<'a>> {
    let mut best = BTreeMap::new();
    for &run in engines.iter().filter(|engine| !engine.is_liar).flat_map(|engine| &engine.runs) {
        let leader = best.entry(race(run)).or_insert(run);
        if time_to_proof(run) < time_to_proof(leader) {
            *leader = run;
        }
    }
    let runs: Vec<_> = best.into_values().collect();
    (!runs.is_empty()).then_some(Entrant {
        name: "virtual best",
        place: None,
        is_liar: false,
        runs,
    })
}

impl<'a> Entrant<'a> {
    /// The engine with some of its runs. None if that leaves it none.
    pub fn only(&self, keep: impl Fn(&'a Record) -> bool) -> Option<Self> {
        let runs: Vec<_> = self.runs.iter().copied().filter(|run| keep(run)).collect();
        (!runs.is_empty()).then_some(Self { runs, ..*self })
    }

    pub fn count(&self, outcome: Outcome) -> usize {
        self.runs.iter().filter(|run| run.verdict() == outcome).count()
    }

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
