//! A folder with a journal, and the lock that gives it one writer.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::journal::{self, Entry, Journal};
use super::{AtPath, Result};
use crate::files::entries;

pub struct Folder(PathBuf);

/// The sole right to add to `results.jsonl`. The system takes it back when its holder dies.
pub struct Writer<R> {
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

    /// Holds a folder for each job array.
    pub fn arrays(&self) -> PathBuf {
        self.0.join("slurm")
    }

    /// None while another process writes.
    pub fn try_write<R: Entry>(&self) -> Result<Option<Writer<R>>> {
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
