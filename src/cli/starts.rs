//! `solve --start FILE`.

use std::path::Path;
use std::sync::Arc;

use gridproof_puzzle::text::{file_name, printable};

use super::boards::Boards;
use super::evidence::read_solutions;
use super::{Exit, Refusal, interrupt, output};
use crate::solve::Start;
use crate::{Model, Settings, Solver};

/// A start for each board, or the exit code once the referee has refused one. No board is solved before that.
pub(super) fn read_starts(
    path: &Path,
    model: &Arc<Model>,
    boards: &mut Boards,
    settings: &Settings,
) -> Result<Result<Vec<Start>, Exit>, Refusal> {
    let entries = boards.read_ahead()?;
    let submissions =
        read_solutions(path, model, &Vec::from_iter(entries.iter().map(|it| &it.board)))?;
    let solver =
        Solver::new(model.clone(), Settings { cancel: interrupt().clone(), ..settings.clone() });
    let starts = entries.iter().zip(submissions).map(|(entry, submissions)| {
        solver.best_start(&entry.board, &submissions).map_err(|cause| {
            let (file, words) = (file_name(&path.to_string_lossy()), printable(&cause.to_string()));
            output::say(format!("error: {file}: board {}: {words}", entry.place.board));
            Exit::from(&cause)
        })
    });
    Ok(starts.collect())
}
