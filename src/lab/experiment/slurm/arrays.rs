//! Job arrays over a folder, whatever their tasks do.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use gridproof_host::slurm;

use crate::lab::experiment::journal::Entry;
use crate::lab::experiment::{Folder, Runner, SlurmSettings, Writer, entries};
use crate::lab::{AtPath, LabError, Result, hash, write_whole};

/// For the task's own process, beside its child.
const SPARE_MEGABYTES: u32 = 256;
/// A busy controller drops a question now and then. It is put again after each of these pauses.
const RETRY_SECONDS: [f64; 5] = [0.5, 1.0, 2.0, 4.0, 8.0];
/// In an array's folder: the name of the cluster that took the job, unless that is this machine's own.
const CLUSTER_FILE: &str = "cluster";

/// A task runs `program command FOLDER ARRAY arguments TASK`, and has these resources.
pub(crate) struct Array {
    /// The contents of its `plan.json`.
    pub plan: Vec<u8>,
    pub program: PathBuf,
    pub command: &'static [&'static str],
    pub arguments: Vec<String>,
    pub tasks: usize,
    /// Without it, the partition's own limit holds.
    pub time: Option<Duration>,
    pub megabytes: u32,
    pub threads: u32,
}

impl Runner<'_> {
    /// The most tasks that an array may have. It warns of options that have no effect.
    pub fn array_size(&self, settings: &SlurmSettings) -> Result<usize> {
        let mut array_size = usize::MAX;
        for name in settings.clusters() {
            array_size = array_size.min(slurm::array_size(name)?);
        }
        settings.warnings().for_each(|warning| self.progress.note(&format!("warning: {warning}")));
        Ok(array_size)
    }

    /// The jobs on every cluster that has an array of this folder. None if it was interrupted.
    pub fn queued_jobs(&self) -> Result<Option<HashSet<String>>> {
        let mut clusters = BTreeSet::new();
        for array in
            entries(&self.folder.arrays()).iter().filter(|array| array.join("plan.json").exists())
        {
            let path = array.join(CLUSTER_FILE);
            clusters.insert(
                path.exists().then(|| fs::read_to_string(&path)).transpose().at("read", &path)?,
            );
        }
        let (mut jobs, mut pauses) = (HashSet::new(), RETRY_SECONDS.into_iter());
        while let Some(name) = clusters.first() {
            let cause = match slurm::queued_jobs(name.as_deref()) {
                Ok(names) => {
                    jobs.extend(names);
                    clusters.pop_first();
                    continue;
                }
                Err(cause) => cause,
            };
            let Some(seconds) = pauses.next() else {
                return Err(LabError(format!(
                    "{cause}; the jobs stay in the queue, and the same command carries on"
                )));
            };
            if !self.pause(Duration::from_secs_f64(seconds)) {
                return Ok(None);
            }
            self.progress.note(&format!("{cause}; asking again"));
        }
        Ok(Some(jobs))
    }

    /// Takes in the last records of the arrays that have left the queue, and returns the others.
    pub fn sweep_up<R: Entry>(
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
                    self.progress.note(&format!("a task left a message in {}", file.display()));
                } else {
                    fs::remove_file(&file).at("remove", &file)?;
                }
            }
            // It stays if it holds a message.
            let _ = fs::remove_dir(array);
        }
        Ok(active)
    }

    /// Returns the job's number, for people.
    pub fn submit_job(&self, job: &Array, settings: &SlurmSettings) -> Result<String> {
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

        let minutes = job.time.map(|time| (time.as_secs_f64() / 60.0).ceil() + 1.0);
        let mut ours = Vec::from_iter(minutes.map(|minutes| format!("--time={minutes}")));
        ours.push(format!("--mem={}M", job.megabytes.saturating_add(SPARE_MEGABYTES)));
        ours.push(format!("--cpus-per-task={}", job.threads));
        let fixed = [
            format!("--job-name={name}"),
            settings.array_option(job.tasks),
            format!("--chdir={}", text(&array)?),
            "--output=%a.log".into(),
        ];
        let (mut number, cluster) = slurm::submit(&settings.between(&ours, &fixed), &script)?;
        if let Some(cluster) = cluster {
            write_whole(&array.join(CLUSTER_FILE), &cluster)?;
            number += &format!(" on {cluster}");
        }
        Ok(number)
    }

    /// Takes arrays out of the queue whose results are no longer needed.
    pub fn cancel_arrays(&self, arrays: &[PathBuf]) {
        for array in arrays {
            let cluster = fs::read_to_string(array.join(CLUSTER_FILE)).ok();
            let name = array.file_name().unwrap_or_default().to_string_lossy();
            if let Err(cause) = slurm::cancel(cluster.as_deref(), &name) {
                self.progress.note(&format!("warning: {cause}"));
            }
        }
    }
}
