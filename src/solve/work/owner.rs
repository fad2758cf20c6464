//! `work.json`: the puzzle that a folder belongs to. The program decides, so a model may be reworded.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use gridproof_host::files::write_whole;
use gridproof_program::Program;
use serde::{Deserialize, Serialize};

use super::Work;
use super::fact::FORMAT;
use super::run::fingerprint;
use crate::proof::{Earlier, Puzzle};
use crate::solve::Solver;
use crate::solve::shuffle::shuffled;
use crate::subject::{Subject, with_program};
use crate::{Board, Error, Model};

#[derive(Serialize, Deserialize)]
struct Owner {
    format: u32,
    fingerprint: String,
    puzzle: Puzzle,
}

fn path(work: &Work) -> PathBuf {
    work.folder.join("work.json")
}

fn refusal(path: &Path, cause: &str) -> Error {
    Error::bad_input(format!("{}: {cause}", path.display()))
}

impl Owner {
    /// `None` for a folder that is still free.
    fn read(path: &Path) -> Result<Option<Self>, Error> {
        let text = match std::fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|cause| Error::cannot("read", path, cause))?,
        };
        let damaged = |cause| {
            let cause = format!("it is damaged ({cause}); remove it, and the journals stay in use");
            refusal(path, &cause)
        };
        let found: serde_json::Value = serde_json::from_slice(&text).map_err(damaged)?;
        if found["format"].as_u64() > Some(FORMAT.into()) {
            return Err(refusal(path, "a later release wrote this"));
        }
        serde_json::from_value(found).map_err(damaged)
    }
}

/// Takes the folder for a board, unless it belongs to another program.
pub(super) fn claim_folder(
    work: &Work,
    Subject { model, board, .. }: Subject<'_>,
    program: &Program,
) -> Result<(), Error> {
    let (path, puzzle) = (path(work), Puzzle::new(model, board));
    let own = Owner { format: FORMAT, fingerprint: fingerprint(program), puzzle };
    let Some(found) = Owner::read(&path)? else {
        let text = serde_json::to_vec_pretty(&own).expect("memory takes any JSON");
        let written = std::fs::create_dir_all(&work.folder).and_then(|()| write_whole(&path, text));
        return written.map_err(|cause| Error::cannot("write", &path, cause));
    };
    if found.fingerprint == own.fingerprint {
        return Ok(());
    }
    let difference = found.puzzle.difference(&own.puzzle);
    let words = difference.unwrap_or("it was written for other rules, or another --shuffle");
    Err(refusal(&path, &format!("{words}; give this one a folder of its own")))
}

impl Solver {
    /// The board under an earlier text of the embedded model, where only that gives the program of the folder.
    pub(in crate::solve) fn earlier_puzzle_of(
        &self,
        work: &Work,
        board: &Board,
    ) -> Option<Earlier> {
        let model = self.model();
        // Whatever is wrong with the folder comes up again when it is claimed.
        let owner = Owner::read(&path(work)).ok()??;
        let earlier = Puzzle::asked(model, board).under_earlier_text(&owner.puzzle.model)?;
        let is_owner = |model: &Model, board: &Board| {
            with_program((model, board), self.settings(), |subject, meter| {
                let program = subject.ground.program();
                let copy = self.settings().shuffle.map(|seed| shuffled(program, seed, meter));
                let copy = copy.transpose().map_err(|limit| Error::stopped(&meter, limit))?;
                Ok(fingerprint(copy.as_ref().map_or(program, |it| &it.0)) == owner.fingerprint)
            })
        };
        // Callers draw the solution with today's pieces.
        if !earlier.has_pieces_of(model)
            || is_owner(model, board).ok()?
            || !is_owner(&earlier.model, &earlier.board).ok()?
        {
            return None;
        }
        work.note(&format!(
            "warning: {}: the work carries on under {earlier}, which the folder holds; today's text gives \
             another program, and needs a new folder",
            work.folder.display()
        ));
        Some(earlier)
    }
}
