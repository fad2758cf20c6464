//! The experiment file, read and checked in full before anything runs.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::{NonZeroU32, NonZeroUsize};
use std::ops::Range;
use std::path::{Path, PathBuf};

use gridproof_puzzle::text;
use serde::Deserialize;
use toml::Spanned;

use super::FORMAT;
use crate::lab::{AtPath, BatchError, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Settings {
    format: Option<Spanned<u32>>,
    pub title: Option<String>,
    pub engines: Option<Spanned<Vec<Spanned<String>>>>,
    pub time_limit: Option<Spanned<f64>>,
    pub memory_limit: Option<NonZeroU32>,
    pub threads: Option<NonZeroU32>,
    pub repeats: Option<NonZeroU32>,
    pub shuffle: Option<bool>,
    pub certify: Option<Spanned<bool>>,
    #[serde(default)]
    pub slurm: SlurmSettings,
    pub boards: Spanned<Vec<Spanned<Group>>>,
}

/// One `[[boards]]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Group {
    pub name: Option<String>,
    pub model: Option<Spanned<String>>,
    pub programs: Option<Spanned<Vec<Spanned<PathBuf>>>>,
    pub files: Option<Spanned<Vec<Spanned<PathBuf>>>>,
    pub sizes: Option<Spanned<Vec<Spanned<WrittenSize>>>>,
    pub densities: Option<Spanned<Vec<Spanned<f64>>>>,
    pub seeds: Option<Spanned<Seeds>>,
    pub planted: Option<Spanned<bool>>,
    pub max_open: Option<Spanned<usize>>,
    #[serde(default)]
    pub set: BTreeMap<String, Spanned<Values>>,
    #[serde(default)]
    pub tile: BTreeMap<String, Spanned<String>>,
    pub engines: Option<Spanned<Vec<Spanned<String>>>>,
    pub time_limit: Option<Spanned<f64>>,
    pub repeats: Option<NonZeroU32>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a size is a number such as 8, or a string such as \"6x10\"")]
pub(super) enum WrittenSize {
    Side(usize),
    Text(String),
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "seeds are a list such as [1, 2, 3], or a range such as { from = 1, to = 50 }")]
pub(super) enum Seeds {
    List(Vec<u64>),
    Range { from: u64, to: u64 },
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a parameter takes a whole number, or a list of them")]
pub(super) enum Values {
    One(i64),
    Many(Vec<i64>),
}

impl Group {
    pub fn model_name(&self) -> String {
        let Some(model) = &self.model else { return "programs".into() };
        Path::new(model.get_ref()).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn series_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.model_name())
    }
}

impl Seeds {
    pub fn first(&self, most: usize) -> Vec<u64> {
        match self {
            Self::List(seeds) => seeds.iter().copied().take(most).collect(),
            Self::Range { from, to } => (*from..=*to).take(most).collect(),
        }
    }
}

impl Values {
    pub fn all(&self) -> &[i64] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(values) => values,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SlurmSettings {
    /// Further arguments of `sbatch`.
    #[serde(default)]
    pub options: Vec<String>,
    pub runs_per_task: Option<NonZeroUsize>,
    /// The most tasks of an array that run at once.
    pub throttle: Option<NonZeroU32>,
}

/// An experiment file whose keys and types are right.
pub(crate) struct Experiment {
    path: PathBuf,
    source: String,
    pub(super) settings: Settings,
}

impl Experiment {
    pub fn read(path: &Path) -> Result<Self> {
        let source = text::read_file(path).at("read", path)?;
        let parsed = toml::from_str::<Settings>(source.trim_end_matches(['\u{1a}', '\n']));
        let settings = parsed.map_err(|error| {
            fault(path, &source, error.span().unwrap_or(0..0), with_help(error.message(), &source))
        })?;
        let experiment = Self { path: path.to_owned(), source, settings };
        if let Some(format) =
            experiment.settings.format.as_ref().filter(|at| *at.get_ref() != FORMAT)
        {
            return Err(experiment.fault(format, format!("this release reads format {FORMAT}")));
        }
        Ok(experiment)
    }

    pub(super) fn title(&self) -> String {
        let stem = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        self.settings.title.clone().unwrap_or_else(stem)
    }

    /// Paths in the file start at the file's own folder.
    pub(super) fn resolve(&self, path: impl AsRef<Path>) -> PathBuf {
        self.path.with_file_name("").join(path)
    }

    pub(super) fn fault<T>(&self, place: &Spanned<T>, cause: impl Display) -> BatchError {
        fault(&self.path, &self.source, place.span(), cause)
    }

    /// The entries of a list that must have some.
    pub(super) fn entries<'a, T>(&self, list: &'a Spanned<Vec<T>>) -> Result<&'a [T]> {
        if list.get_ref().is_empty() {
            return Err(self.fault(list, "this list is empty, so nothing would run"));
        }
        Ok(list.get_ref())
    }
}

fn fault(path: &Path, source: &str, span: Range<usize>, cause: impl Display) -> BatchError {
    let line = source.as_bytes()[..span.start].iter().filter(|&&byte| byte == b'\n').count();
    let quoted: String = source.lines().nth(line).unwrap_or_default().chars().take(100).collect();
    let (path, number, quoted) = (path.display(), line + 1, text::printable(quoted.trim()));
    BatchError(format!("{path}, line {number}: {cause}\n{number:>5} | {quoted}"))
}

/// Adds to the TOML reader's message what its user most likely needs.
fn with_help(message: &str, source: &str) -> String {
    let message = text::printable(message.trim());
    let mut quoted = message.split('`').skip(1).step_by(2);
    if message.starts_with("unknown field")
        && let Some(key) = quoted.next()
    {
        let known: Vec<_> = quoted.collect();
        return match text::nearest(key, known.iter().copied()) {
            Some(nearest) => format!("there is no key `{key}` here; did you mean `{nearest}`?"),
            None => format!("there is no key `{key}` here; the keys are {}", known.join(", ")),
        };
    }
    if message == "missing field `boards`" {
        return "the experiment has no `[[boards]]` table".into();
    }
    if source.contains('\0') {
        return format!("{message}; save the file as UTF-8");
    }
    if source.contains(['“', '”', '\u{a0}']) {
        return format!("{message}; TOML takes only straight quotes and plain spaces");
    }
    message
}
