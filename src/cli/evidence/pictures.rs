//! `--svg DIR`.

use std::fs;
use std::path::PathBuf;

use gridproof_puzzle::text::printable;

use crate::Error;
use crate::cli::pipeline::Printed;
use crate::cli::{Exit, Refusal};
use crate::files::write_whole;
use crate::render::Place;

/// A folder that takes one picture for each board.
pub(crate) struct PictureFolder(PathBuf);

impl PictureFolder {
    pub fn open(folder: Option<PathBuf>) -> Result<Option<Self>, Refusal> {
        let Some(folder) = folder else { return Ok(None) };
        fs::create_dir_all(&folder)
            .map_err(|cause| format!("cannot make the folder {}: {cause}", folder.display()))?;
        Ok(Some(Self(folder)))
    }

    pub fn add(&self, place: &Place, svg: Result<String, Error>, printed: &mut Printed) {
        let path = self.0.join(format!("board-{}.svg", place.board));
        match svg.map(|svg| write_whole(&path, svg)) {
            Ok(Ok(())) => {}
            Ok(Err(cause)) => {
                let path = printable(&path.to_string_lossy());
                printed.fail(Exit::BadInput, format!("cannot write {path}: {cause}"));
            }
            Err(cause) => printed.messages.push(format!("warning: {place}: {cause}")),
        }
    }
}
