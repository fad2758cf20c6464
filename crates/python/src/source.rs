//! A text, or the file that holds it.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gridproof_puzzle::text;
use pyo3::prelude::*;

#[derive(FromPyObject)]
pub enum Source {
    Text(String),
    File(PathBuf),
}

impl Source {
    /// What messages about boards call it.
    pub fn name(&self) -> Cow<'_, str> {
        match self {
            Self::Text(_) => "board".into(),
            Self::File(path) => path.to_string_lossy(),
        }
    }

    pub fn open(&self) -> io::Result<Box<dyn Read + Send + '_>> {
        Ok(match self {
            Self::Text(text) => Box::new(text.as_bytes()),
            Self::File(path) if path.is_dir() => {
                return Err(cannot_read(path, io::ErrorKind::IsADirectory.into()));
            }
            Self::File(path) => {
                Box::new(File::open(path).map_err(|cause| cannot_read(path, cause))?)
            }
        })
    }
}

fn cannot_read(path: &Path, cause: io::Error) -> io::Error {
    let name = text::file_name(&path.to_string_lossy());
    io::Error::new(cause.kind(), format!("cannot read {name}: {cause}"))
}

/// The text of a file, decoded as the command does it.
#[pyfunction]
pub fn read_text(py: Python<'_>, path: PathBuf) -> io::Result<String> {
    py.detach(|| text::read_file(&path).map_err(|cause| cannot_read(&path, cause)))
}
