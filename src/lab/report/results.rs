//! The records that a report is about, in their series.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::lab::experiment::{Conflict, Folder, Plan, Record, conflicts};
use crate::lab::{LabError, Result};
use crate::text::counted;

pub(crate) struct Results {
    pub(super) title: String,
    /// In the plan's order, whatever order they finished in.
    pub(super) records: Vec<Record>,
    /// Names, each with places in `records`.
    series: Vec<(String, Vec<usize>)>,
    pub(super) engines: Vec<String>,
    /// The cases on which runs contradict each other.
    disputed: HashSet<String>,
    /// Planned runs that have no record.
    pub missing: usize,
    damaged: Vec<usize>,
}

impl Results {
    /// The records of the plan's runs or, without a plan, all records.
    pub fn read(folder: &Folder, plan: Option<&Plan>) -> Result<Self> {
        if !folder.results().exists() {
            let cause = "`gridproof experiment run` writes it";
            return Err(LabError(format!("there is no {}; {cause}", folder.results().display())));
        }
        let planned = plan.iter().flat_map(|plan| &plan.runs);
        let place: HashMap<_, _> =
            planned.enumerate().map(|(at, run)| (run.key.as_str(), at)).collect();
        let (mut records, damaged) = folder
            .read_records(|record| plan.is_none() || place.contains_key(record.run.as_str()))?;
        records.sort_by_cached_key(|record| place.get(record.run.as_str()).copied());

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
        let racing = records.iter().filter(|record| !record.setup.certify);
        Ok(Self {
            title: plan.map_or("All recorded runs", |plan| &plan.title).to_owned(),
            series,
            engines: distinct(racing.map(|record| record.setup.engine.clone())),
            disputed: conflicts(&records)
                .iter()
                .map(|conflict| conflict.case.key.clone())
                .collect(),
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

    /// A wrong answer must not win a race, and there is no telling whose it is.
    fn is_scored(&self, record: &Record) -> bool {
        !record.setup.certify && !self.disputed.contains(&record.case.key)
    }

    pub(super) fn scored(&self) -> Vec<&Record> {
        self.records.iter().filter(|record| self.is_scored(record)).collect()
    }

    /// Each series that has scored runs, with those runs.
    pub(super) fn series(&self) -> impl Iterator<Item = (&str, Vec<&Record>)> {
        self.series.iter().filter_map(|(name, places)| {
            let runs = places.iter().map(|&at| &self.records[at]);
            let runs: Vec<_> = runs.filter(|record| self.is_scored(record)).collect();
            (!runs.is_empty()).then_some((name.as_str(), runs))
        })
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
        let mut notes = Vec::new();
        if self.missing > 0 {
            notes.push(format!("Not recorded yet: {}.", counted(self.missing, "run")));
        }
        if let Some(first) = self.damaged.first() {
            let lines = counted(self.damaged.len(), "damaged line");
            notes.push(format!("Skipped {lines} of results.jsonl, from line {first}."));
        }
        if self.has_conflicts() {
            let boards = counted(self.disputed.len(), "disputed board");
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

/// Each item once, in the order of first appearance.
pub(super) fn distinct<T: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
) -> Vec<T> {
    let mut seen = HashSet::new();
    items.into_iter().filter(|item| seen.insert(item.clone())).collect()
}
