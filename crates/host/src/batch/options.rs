//! The options of `sbatch`: the user's, between those that it may change and those that it may not.

use std::num::NonZeroU32;

/// Each of ours gives way to options that `sbatch` refuses beside it.
const EXCLUSIVE: [(&str, &str); 3] =
    [("--mem=", "mem-per-cpu"), ("--mem=", "mem-per-gpu"), ("--cpus-per-task=", "cpus-per-gpu")];

/// The queue and the folder are read by these.
const FIXED: [(&str, char); 4] =
    [("array", 'a'), ("job-name", 'J'), ("chdir", 'D'), ("output", 'o')];

#[derive(Default)]
pub struct SbatchOptions {
    /// Further arguments of `sbatch`.
    pub options: Vec<String>,
    /// The most tasks of an array that run at once.
    pub throttle: Option<NonZeroU32>,
}

impl SbatchOptions {
    /// The last value of an option, in any of the ways to write it.
    fn value(&self, long: &str, short: Option<char>) -> Option<&str> {
        (0..self.options.len()).rev().find_map(|at| {
            let (word, next) = (&self.options[at], self.options.get(at + 1).map(String::as_str));
            match word.strip_prefix("--") {
                Some(word) if word == long => next,
                Some(word) => word.strip_prefix(long)?.strip_prefix('='),
                None => match word.strip_prefix('-')?.strip_prefix(short?)? {
                    "" => next,
                    value => Some(value),
                },
            }
        })
    }

    /// The clusters that the user names. None is the one that this machine belongs to.
    pub(super) fn clusters(&self) -> Vec<Option<&str>> {
        match self.value("clusters", Some('M')).or_else(|| self.value("cluster", None)) {
            None | Some("all") => vec![None],
            Some(names) => names.split(',').map(Some).collect(),
        }
    }

    /// Between commas. None is the cluster's default.
    pub(super) fn partitions(&self) -> Option<String> {
        let written = self.value("partition", Some('p')).map(String::from);
        written.or_else(|| std::env::var("SBATCH_PARTITION").ok())
    }

    /// The time limit that takes the place of ours.
    pub(super) fn time(&self) -> Option<&str> {
        self.value("time", Some('t'))
    }

    pub(super) fn array_option(&self, tasks: usize) -> String {
        let written = || self.value("array", Some('a'))?.split_once('%')?.1.parse().ok();
        let throttle = self.throttle.or_else(written).map(|most| format!("%{most}"));
        format!("--array=0-{}{}", tasks - 1, throttle.unwrap_or_default())
    }

    /// Of two equal options the later counts.
    pub(super) fn between(&self, resources: &[String], fixed: &[String]) -> Vec<String> {
        let gives_way = |ours: &str| {
            EXCLUSIVE
                .iter()
                .any(|(start, other)| ours.starts_with(start) && self.value(other, None).is_some())
        };
        let resources = resources.iter().filter(|ours| !gives_way(ours));
        resources.chain(&self.options).chain(fixed).cloned().collect()
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        let written =
            FIXED.into_iter().filter(|&(long, short)| self.value(long, Some(short)).is_some());
        written.map(|(long, _)| match long {
            "array" => "gridproof numbers the tasks itself, so of `--array` only a `%N` counts; \
                        `throttle = N` under `[slurm]` says the same"
                .into(),
            _ => format!("gridproof sets `--{long}` itself, so the one in `options` has no effect"),
        })
    }
}
