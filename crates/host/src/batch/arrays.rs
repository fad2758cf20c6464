//! Job arrays over a folder, whatever their tasks do.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gridproof_program::Request;

use super::journal::Entry;
use super::{AtPath, Client, Folder, Result, SbatchOptions, Writer, write_whole};
use crate::files::{entries, hash};
use crate::slurm::{self, Cause, SlurmError};

/// For the task's own process, beside its child.
const SPARE_MEGABYTES: u32 = 256;
/// In an array's folder: the name of the cluster that took the job, unless that is this machine's own.
const CLUSTER_FILE: &str = "cluster";

/// A task runs `program command FOLDER ARRAY arguments TASK`, and has these resources.
pub struct Array {
    /// The contents of its `plan.json`.
    pub plan: Vec<u8>,
    pub program: PathBuf,
    pub command: &'static [&'static str],
    pub arguments: Vec<String>,
    /// Without it, the partition's own limit holds.
    pub time: Option<Duration>,
    pub megabytes: u32,
    pub threads: u32,
}

impl Client<'_> {
    /// The cluster of each array of this folder. None is this machine's own.
    pub(super) fn clusters_in_use(&self) -> Result<Vec<Option<String>>> {
        let cluster = |array: &PathBuf| {
            let path = array.join(CLUSTER_FILE);
            path.exists().then(|| fs::read_to_string(&path)).transpose().at("read", &path)
        };
        let arrays = entries(&self.folder.arrays());
        arrays.iter().filter(|array| array.join("plan.json").exists()).map(cluster).collect()
    }

    /// Takes in the last records of the arrays that have left the queue, and returns the others.
    pub fn collect_ended<R: Entry>(
        &self,
        writer: &mut Writer<R>,
        queued: &HashSet<String>,
    ) -> Result<Vec<PathBuf>> {
        let is_queued = |array: &PathBuf| {
            queued.contains(&*array.file_name().unwrap_or_default().to_string_lossy())
        };
        let (active, ended): (Vec<_>, Vec<_>) =
            entries(&self.folder.arrays()).into_iter().partition(is_queued);
        for array in ended.iter().filter(|array| array.join("plan.json").exists()) {
            writer.merge(array)?;
            writer.results.sync()?;
            for file in entries(array) {
                let is_log = file.extension().is_some_and(|extension| extension == "log");
                if is_log && file.metadata().is_ok_and(|log| log.len() > 0) {
                    self.note(&format!("a task left a message in {}", file.display()));
                } else {
                    fs::remove_file(&file).at("remove", &file)?;
                }
            }
            // It stays if it holds a message.
            let _ = fs::remove_dir(array);
        }
        Ok(active)
    }

    /// Returns the job's number, for people, or why Slurm did not take it.
    pub(super) fn submit_job(
        &self,
        job: &Array,
        (tasks, minutes): (usize, Option<u64>),
        settings: &SbatchOptions,
        limits: &Request<'_>,
    ) -> Result<std::result::Result<String, SlurmError>> {
        let root = fs::canonicalize(self.folder.path()).at("find", self.folder.path())?;
        let unique = hash(&format!("{root:?} {:?} {:?}", SystemTime::now(), job.plan));
        let name = format!("gridproof-{}", &unique[..12]);
        let array = Folder::new(&root).arrays().join(&name);
        write_whole(&array.join("plan.json"), &job.plan)?;

        let text = |path: &Path| {
            path.to_str().map(str::to_owned).ok_or("it is not UTF-8").at("pass on", path)
        };
        let mut command = vec![text(&job.program)?];
        command.extend(job.command.iter().map(|&word| word.to_owned()));
        command.extend([text(&root)?, name.clone()].into_iter().chain(job.arguments.clone()));
        let script =
            format!("#!/bin/sh\nexec {} \"$SLURM_ARRAY_TASK_ID\"\n", shell_words::join(command));

        let mut ours = Vec::from_iter(minutes.map(|minutes| format!("--time={minutes}")));
        ours.push(format!("--mem={}M", job.megabytes.saturating_add(SPARE_MEGABYTES)));
        ours.push(format!("--cpus-per-task={}", job.threads));
        let fixed = [
            format!("--job-name={name}"),
            settings.array_option(tasks),
            format!("--chdir={}", text(&array)?),
            "--output=%a.log".into(),
        ];
        let submitted = slurm::submit(&settings.between(&ours, &fixed), &script, limits);
        let (mut number, cluster) = match submitted {
            Ok(job) => job,
            Err(error) => {
                // An `sbatch` that was stopped may have got its job through. The queue will tell.
                if error.cause != Cause::Stopped {
                    let _ = fs::remove_dir_all(&array);
                }
                return Ok(Err(error));
            }
        };
        if let Some(cluster) = cluster {
            write_whole(&array.join(CLUSTER_FILE), &cluster)?;
            number += &format!(" on {cluster}");
        }
        Ok(Ok(number))
    }

    /// Takes arrays out of the queue whose results are no longer needed.
    pub fn cancel_arrays(&self, arrays: &[PathBuf]) {
        for array in arrays {
            let cluster = fs::read_to_string(array.join(CLUSTER_FILE)).ok();
            let name = array.file_name().unwrap_or_default().to_string_lossy();
            if let Err(cause) = slurm::cancel(cluster.as_deref(), &name) {
                self.note(&format!("warning: {cause}"));
            }
        }
    }
}
