//! An experiment's folder: where each thing lies, and who may write.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io::{BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use super::journal::{self, Entry, Journal};
use super::{Case, FORMAT, Plan, Record};
use crate::lab::{AtPath, LabError, Result, write_whole};

pub(crate) struct Folder(PathBuf);

/// The sole right to add to `results.jsonl`. The system takes it back when its holder dies.
pub(crate) struct Writer<R = Record> {
    pub results: Journal<R>,
    _lock: File,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        // A child must not take a path for an option.
        let is_odd = path.as_os_str().as_encoded_bytes().starts_with(b"-");
        Self(if is_odd { Path::new(".").join(path) } else { path.to_owned() })
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn results(&self) -> PathBuf {
        self.0.join("results.jsonl")
    }

    pub fn model(&self, hash: &str) -> PathBuf {
        self.0.join(format!("models/{hash}.gp"))
    }

    pub fn board(&self, hash: &str) -> PathBuf {
        self.0.join(format!("boards/{hash}.txt"))
    }

    /// The first solution of this value that any run of the case found.
    pub fn solution(&self, case: &Case, value: i64) -> PathBuf {
        self.0.join(format!("solutions/{}.{value}.json", case.key))
    }

    pub fn proof(&self, run: &str) -> PathBuf {
        self.0.join(format!("proofs/{run}"))
    }

    /// Holds a folder for each job array.
    pub fn arrays(&self) -> PathBuf {
        self.0.join("slurm")
    }

    /// Writes a file that is named after its contents, unless it is there.
    pub(super) fn keep(&self, path: &Path, text: &str) -> Result<()> {
        if fs::read(path).is_ok_and(|found| found == text.as_bytes()) {
            return Ok(());
        }
        write_whole(path, text)
    }

    pub(super) fn write_plan(&self, plan: &Plan) -> Result<()> {
        let path = self.0.join("plan.json");
        write_whole(&path, serde_json::to_vec(plan).at("write", &path)?)
    }

    /// The plan of the experiment that was run last.
    pub fn read_plan(&self) -> Result<Option<Plan>> {
        read_plan(&self.0.join("plan.json"))
    }

    /// Each recorded run once, and the numbers of the lines that are damaged.
    pub fn read_records(
        &self,
        keep: impl Fn(&Record) -> bool,
    ) -> Result<(Vec<Record>, Vec<usize>)> {
        let (mut records, mut seen) = (Vec::new(), HashSet::new());
        let scan = journal::scan(&self.results(), |record: Record| {
            if keep(&record) && seen.insert(record.run.clone()) {
                records.push(Record { trace: Vec::new(), ..record });
            }
            Ok(())
        })?;
        Ok((records, scan.damaged))
    }

    /// Takes in what Slurm's tasks have recorded, unless a runner is at work, which does so itself.
    pub fn merge_if_idle(&self) -> Result<()> {
        if !entries(&self.arrays()).is_empty() {
            self.try_write::<Record>()?;
        }
        Ok(())
    }

    /// None while another process writes.
    pub(super) fn try_write<R: Entry>(&self) -> Result<Option<Writer<R>>> {
        let path = self.0.join("lock");
        fs::create_dir_all(&self.0).at("create", &self.0)?;
        let lock = File::options().create(true).append(true).open(&path).at("write", &path)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Ok(None),
            Err(TryLockError::Error(cause)) => return Err(cause).at("lock", &path),
        }
        let mut writer = Writer { results: Journal::open(&self.results())?, _lock: lock };
        for array in entries(&self.arrays()) {
            writer.merge(&array)?;
        }
        Ok(Some(writer))
    }
}

impl<R: Entry> Writer<R> {
    /// Adds the records in the files of a job array's tasks, and returns those that are new.
    pub fn merge(&mut self, array: &Path) -> Result<Vec<R>> {
        let mut added = Vec::new();
        for file in entries(array) {
            if file.extension().is_some_and(|extension| extension == "jsonl") {
                journal::scan(&file, |record: R| {
                    if !self.results.has(record.key()) {
                        self.results.append(&record)?;
                        added.push(record);
                    }
                    Ok(())
                })?;
            }
        }
        Ok(added)
    }
}

pub(super) fn read_plan(path: &Path) -> Result<Option<Plan>> {
    let file = match File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.at("read", path)?,
    };
    let plan: Plan = serde_json::from_reader(BufReader::new(file)).at("read", path)?;
    if plan.format != FORMAT {
        return Err(LabError(format!("{}: another release wrote this", path.display())));
    }
    let is_whole =
        plan.runs.iter().all(|run| run.case < plan.cases.len() && run.setup < plan.setups.len())
            && plan.series.iter().flat_map(|series| &series.runs).all(|&run| run < plan.runs.len());
    if is_whole { Ok(Some(plan)) } else { Err("it is damaged").at("read", path) }
}

/// What a folder holds, in order. One that does not exist holds nothing.
pub(crate) fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
