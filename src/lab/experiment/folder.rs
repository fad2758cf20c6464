//! An experiment's folder: where each thing lies.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{BufReader, ErrorKind};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use gridproof_host::batch::{self, journal};
use gridproof_host::files::entries;

use super::{Case, FORMAT, Plan, Record};
use crate::lab::{AtPath, BatchError, Result, write_whole};

pub(crate) struct Folder(batch::Folder);

impl Deref for Folder {
    type Target = batch::Folder;

    fn deref(&self) -> &batch::Folder {
        &self.0
    }
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self(batch::Folder::new(path))
    }

    pub fn model(&self, hash: &str) -> PathBuf {
        self.path().join(format!("models/{hash}.gp"))
    }

    pub fn board(&self, hash: &str) -> PathBuf {
        self.path().join(format!("boards/{hash}.txt"))
    }

    /// The first solution of this value that any run of the case found.
    pub fn solution(&self, case: &Case, value: i64) -> PathBuf {
        self.path().join(format!("solutions/{}.{value}.json", case.key))
    }

    pub fn proof(&self, run: &str) -> PathBuf {
        self.path().join(format!("proofs/{run}"))
    }

    /// Writes a file that is named after its contents, unless it is there.
    pub(super) fn keep(&self, path: &Path, text: &str) -> Result<()> {
        if fs::read(path).is_ok_and(|found| found == text.as_bytes()) {
            return Ok(());
        }
        write_whole(path, text)
    }

    pub(super) fn write_plan(&self, plan: &Plan) -> Result<()> {
        let path = self.path().join("plan.json");
        write_whole(&path, serde_json::to_vec(plan).at("write", &path)?)
    }

    /// The plan of the experiment that was run last.
    pub fn read_plan(&self) -> Result<Option<Plan>> {
        read_plan(&self.path().join("plan.json"))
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
}

pub(super) fn read_plan(path: &Path) -> Result<Option<Plan>> {
    let file = match File::open(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.at("read", path)?,
    };
    let plan: Plan = serde_json::from_reader(BufReader::new(file)).at("read", path)?;
    if plan.format != FORMAT {
        return Err(BatchError(format!("{}: another release wrote this", path.display())));
    }
    let is_whole =
        plan.runs.iter().all(|run| run.case < plan.cases.len() && run.setup < plan.setups.len())
            && plan.series.iter().flat_map(|series| &series.runs).all(|&run| run < plan.runs.len());
    if is_whole { Ok(Some(plan)) } else { Err("it is damaged").at("read", path) }
}
