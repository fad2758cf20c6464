//! A file of records that one writer appends to, and that survives that writer's death.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{AtPath, BatchError, Result};

/// What a journal holds. Its JSON has the version in `format`.
pub trait Entry: Serialize + DeserializeOwned {
    const FORMAT: u32;

    /// Whether it is of this version, and whole.
    fn is_sound(&self) -> bool;

    /// Of two with the same key, only the first is kept.
    fn key(&self) -> &str;
}

/// What a pass over a journal met besides records.
#[derive(Default)]
pub struct Scan {
    /// The numbers of whole lines that hold no record.
    pub damaged: Vec<usize>,
    /// The length without a last line that was cut short.
    length: u64,
    lacks_line_end: bool,
}

/// Shows `visit` the records of a file. One that does not exist has none.
pub fn scan<R: Entry>(path: &Path, mut visit: impl FnMut(R) -> Result<()>) -> Result<Scan> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let mut scan = Scan::default();
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(scan),
        opened => BufReader::new(opened.at("read", path)?),
    };
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if file.read_until(b'\n', &mut line).at("read", path)? == 0 {
            break;
        }
        let is_whole = line.ends_with(b"\n");
        match serde_json::from_slice::<R>(&line) {
            Ok(record) if record.is_sound() => visit(record)?,
            _ if serde_json::from_slice(&line)
                .is_ok_and(|line: Versioned| line.format > R::FORMAT) =>
            {
                let path = path.display();
                return Err(BatchError(format!(
                    "{path}, line {number}: a later release wrote this"
                )));
            }
            _ if !is_whole => break,
            _ if line.trim_ascii().is_empty() => {}
            _ => scan.damaged.push(number),
        }
        (scan.length, scan.lacks_line_end) = (scan.length + line.len() as u64, !is_whole);
    }
    Ok(scan)
}

/// Holds each key at most once. Its opener makes sure that there is no other writer.
pub struct Journal<R> {
    path: PathBuf,
    file: File,
    recorded: HashSet<String>,
    entries: PhantomData<R>,
}

impl<R: Entry> Journal<R> {
    /// Drops a last line that a killed writer left unfinished.
    pub fn open(path: &Path) -> Result<Self> {
        let mut recorded = HashSet::new();
        let scan = scan(path, |record: R| {
            recorded.insert(record.key().to_owned());
            Ok(())
        })?;
        let mut file = OpenOptions::new().create(true).append(true).open(path).at("write", path)?;
        if file.metadata().at("read", path)?.len() > scan.length {
            file.set_len(scan.length).at("write", path)?;
        }
        if scan.lacks_line_end {
            file.write_all(b"\n").at("write", path)?;
        }
        Ok(Self { path: path.to_owned(), file, recorded, entries: PhantomData })
    }

    pub fn has(&self, key: &str) -> bool {
        self.recorded.contains(key)
    }

    /// Adds a record whole or not at all, unless its key is recorded already.
    pub fn append(&mut self, record: &R) -> Result<()> {
        if self.has(record.key()) {
            return Ok(());
        }
        let line = serde_json::to_string(record).at("write", &self.path)? + "\n";
        let length = self.file.metadata().at("read", &self.path)?.len();
        if let Err(cause) = self.file.write_all(line.as_bytes()) {
            // Should this fail too, the next opener drops the fragment.
            let _ = self.file.set_len(length);
            return Err(cause).at("write", &self.path);
        }
        self.recorded.insert(record.key().to_owned());
        Ok(())
    }

    /// Returns once the records would survive a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().at("write", &self.path)
    }
}
