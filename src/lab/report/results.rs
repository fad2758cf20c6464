//! The records that a report is about, in their series.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use gridproof_puzzle::text::counted;

use super::names::tell_files_apart;
use crate::lab::experiment::{Conflict, Folder, Limits, Plan, Record, conflicts};
use crate::lab::{BatchError, Result};

pub(crate) struct Results {
    pub(super) title: String,
    /// In the plan's order, whatever order they finished in.
    pub(super) records: Vec<Record>,
    /// Names, each with places in `records`.
    series: Vec<(String, Vec<usize>)>,
    pub(super) engines: Vec<String>,
    /// The cases on which runs contradict each other.
    pub(super) disputed: HashSet<String>,
    /// Those of them that are not scored.
    left_out: HashSet<String>,
    /// The engines that gave a wrong answer.
    pub(super) liars: Vec<String>,
    assumptions: Vec<String>,
    /// Planned runs that have no record.
    pub missing: usize,
    damaged: Vec<usize>,
}

impl Results {
    /// Those of the experiment that was run last, or of all, with what Slurm's tasks have recorded.
    pub fn latest(folder: &Folder, is_of_all: bool) -> Result<Self> {
        folder.merge_if_idle()?;
        let plan = if is_of_all { None } else { folder.read_plan()? };
        Self::read(folder, plan.as_ref())
    }

    /// The records of the plan's runs or, without a plan, all records.
    pub fn read(folder: &Folder, plan: Option<&Plan>) -> Result<Self> {
        if !folder.results().exists() {
            let cause = "`gridproof experiment run` writes it";
            return Err(BatchError(format!("there is no {}; {cause}", folder.results().display())));
        }
        let planned = plan.iter().flat_map(|plan| &plan.runs);
        let place: HashMap<_, _> =
            planned.enumerate().map(|(at, run)| (run.key.as_str(), at)).collect();
        let (mut records, damaged) = folder
            .read_records(|record| plan.is_none() || place.contains_key(record.run.as_str()))?;
        records.sort_by_cached_key(|record| place.get(record.run.as_str()).copied());
        tell_files_apart(&mut records, plan);

        let series = match plan {
            Some(plan) => planned_series(plan, &records),
            None => distinct(records.iter().map(|record| &record.case.model))
                .into_iter()
                .map(|model| {
                    let runs = (0..records.len()).filter(|&at| records[at].case.model == *model);
                    (model.clone(), runs.collect())
                })
                .collect(),
        };
        let found = conflicts(&records);
        let disputed: HashSet<_> = found.iter().map(|conflict| conflict.case.key.clone()).collect();
        let refuted = found.iter().flat_map(|conflict| &conflict.refuted);
        let refuted: HashSet<_> = refuted.map(|record| record.run.clone()).collect();
        records.iter_mut().for_each(|record| record.is_refuted = refuted.contains(&record.run));
        let racing = records.iter().filter(|record| !record.setup.certify);
        let engine = |record: &Record| record.setup.engine.clone();
        let liars = distinct(racing.clone().filter(|record| record.is_refuted).map(engine));
        Ok(Self {
            title: plan.map_or("All recorded runs", |plan| &plan.title).to_owned(),
            series: series
                .into_iter()
                .flat_map(|series| split_by_limits(series, &records))
                .collect(),
            engines: distinct(racing.map(engine)),
            left_out: left_out(&records, &disputed, &liars),
            disputed,
            liars,
            assumptions: plan.map(|plan| plan.assumptions.clone()).unwrap_or_default(),
            missing: place.len().saturating_sub(records.len()),
            records,
            damaged,
        })
    }

    pub fn has_conflicts(&self) -> bool {
        !self.disputed.is_empty()
    }

    pub(super) fn conflicts(&self) -> Vec<Conflict<'_>> {
        conflicts(&self.records)
    }

    fn is_scored(&self, record: &Record) -> bool {
        !record.setup.certify && !self.left_out.contains(&record.case.key)
    }

    pub(super) fn scored(&self) -> Vec<&Record> {
        self.records.iter().filter(|record| self.is_scored(record)).collect()
    }

    /// Each series with its scored runs.
    pub(super) fn series(&self) -> impl Iterator<Item = (&str, Vec<&Record>)> {
        self.series.iter().map(|(name, places)| {
            let runs = places.iter().map(|&at| &self.records[at]);
            (name.as_str(), runs.filter(|record| self.is_scored(record)).collect())
        })
    }

    /// Who gave how many wrong answers. Empty if nobody did.
    pub(super) fn blame(&self) -> String {
        let wrong = |engine: &String| {
            let runs = self.records.iter().filter(|run| run.is_refuted && !run.setup.certify);
            let count = runs.filter(|run| run.setup.engine == *engine).count();
            format!("{engine} gave {} and is not ranked.", counted(count, "wrong answer"))
        };
        self.liars.iter().map(wrong).collect::<Vec<_>>().join(" ")
    }

    /// The names of each record's series.
    pub(super) fn series_names(&self) -> Vec<Vec<&str>> {
        let mut names = vec![Vec::new(); self.records.len()];
        for (name, places) in &self.series {
            places.iter().for_each(|&at| names[at].push(name.as_str()));
        }
        names
    }

    /// What a reader must know before comparing figures.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = self.assumptions.clone();
        if self.missing > 0 {
            notes.push(format!("Not recorded yet: {}.", counted(self.missing, "run")));
        }
        if let Some(first) = self.damaged.first() {
            let lines = counted(self.damaged.len(), "damaged line");
            notes.push(format!("Skipped {lines} of results.jsonl, from line {first}."));
        }
        if !self.left_out.is_empty() {
            let boards = counted(self.left_out.len(), "disputed board");
            notes.push(format!("Left out of the scores and plots: {boards}."));
        }
        let certifying = self.records.iter().filter(|record| record.setup.certify).count();
        if certifying > 0 {
            let certified = self.records.iter().filter(|record| record.certified).count();
            let boards = counted(certifying, "board");
            notes.push(format!("Checked certificates: {certified} of {boards}, in proofs/."));
        }
        let builds = self.records.iter().map(|record| (&record.version, &record.machine.cpu));
        if builds.collect::<BTreeSet<_>>().len() > 1 {
            notes.push("The runs come from more than one release or kind of processor.".into());
        }
        notes
    }
}

fn planned_series(plan: &Plan, records: &[Record]) -> Vec<(String, Vec<usize>)> {
    let place: HashMap<_, _> =
        records.iter().enumerate().map(|(at, record)| (&record.run, at)).collect();
    let recorded = |runs: &[usize]| {
        runs.iter().filter_map(|&run| place.get(&plan.runs[run].key).copied()).collect()
    };
    plan.series.iter().map(|series| (series.name.clone(), recorded(&series.runs))).collect()
}

/// A disputed board still counts where it is a race between engines that gave no wrong answer: one
/// faulty solver must not empty the report. A refused certificate casts doubt on them all.
fn left_out(records: &[Record], disputed: &HashSet<String>, liars: &[String]) -> HashSet<String> {
    let mut by_case = HashMap::<_, Vec<_>>::new();
    for record in records.iter().filter(|record| disputed.contains(&record.case.key)) {
        by_case.entry(&record.case.key).or_default().push(record);
    }
    by_case.retain(|_, runs| {
        let engines = runs.iter().filter(|run| !run.setup.certify).map(|run| &run.setup.engine);
        distinct(engines.filter(|engine| !liars.contains(engine))).len() < 2
            || runs.iter().any(|run| run.setup.certify && run.is_refuted)
    });
    by_case.into_keys().cloned().collect()
}

/// Where an engine ran one board under several limits, each limit gets a series of its own.
fn split_by_limits(
    (name, places): (String, Vec<usize>),
    records: &[Record],
) -> Vec<(String, Vec<usize>)> {
    let mut first = HashMap::new();
    let is_mixed = places.iter().map(|&at| &records[at]).any(|run| {
        let key = (&run.case.key, &run.setup.engine, run.setup.certify);
        *first.entry(key).or_insert(run.limits()) != run.limits()
    });
    if !is_mixed {
        return vec![(name, places)];
    }
    let part = |(limits, label): (Limits, String)| {
        let places = places.iter().copied().filter(|&at| records[at].limits() == limits);
        (format!("{name} ({label})"), places.collect())
    };
    limit_labels(places.iter().map(|&at| &records[at])).into_iter().map(part).collect()
}

/// The limits of these runs, each named by its time and by whatever else tells it from the others.
pub(super) fn limit_labels<'a>(runs: impl Iterator<Item = &'a Record>) -> BTreeMap<Limits, String> {
    let all: BTreeSet<_> = runs.map(Record::limits).collect();
    let label = |&(time, megabytes, threads): &Limits| {
        let mut label = format!("{} s", f64::from_bits(time));
        if all.iter().any(|other| other.1 != megabytes) {
            label += &format!(", {megabytes} MB");
        }
        if all.iter().any(|other| other.2 != threads) {
            label += &format!(", {}", counted(threads as usize, "thread"));
        }
        label
    };
    all.iter().map(|limits| (*limits, label(limits))).collect()
}

/// Each item once, in the order of first appearance.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
