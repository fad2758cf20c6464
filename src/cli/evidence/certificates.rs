//! `gridproof verify --proof`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use gridproof_host::veripb::Checker;
use gridproof_program::Sense;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::{counted, printable};
use serde::Serialize;

use super::verify::Format;
use crate::cli::boards::Boards;
use crate::cli::{Exit, LimitArgs, Refusal, interrupt, output};
use crate::proof::Verified;
use crate::{Certificate, Error, render};

#[derive(Serialize)]
struct Report {
    certified: bool,
    status: Status,
    value: Option<i64>,
    /// The subproblems whose proofs were discarded.
    #[serde(skip_serializing_if = "Option::is_none")]
    checked_earlier: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

/// Checks the boards one by one, since a single proof can take much of the memory.
pub(super) fn verify(
    model: &Arc<Model>,
    mut boards: Boards,
    folder: &Path,
    limits: &LimitArgs,
    format: Format,
) -> Result<Exit, Refusal> {
    std::fs::read_dir(folder)
        .map_err(|cause| format!("cannot read {}: {cause}", folder.display()))?;
    Checker::find()?;

    let (solver, mut exit) = (limits.solver(model.clone()), Exit::Done);
    boards.stop = interrupt().clone();
    for entry in boards {
        let entry = entry?;
        let (board, place) = (&entry.board, &entry.place);
        let proved = solver.examine_certificate(board, &Certificate::of_board(folder, place.board));
        let report = Report::new(&proved);
        let is_heard = output::print(|out| match format {
            Format::Json => render::json_line(place, &report, out),
            Format::Text => {
                writeln!(out, "{}: {}", render::headline(model, board, place), report.words(model))
            }
        })?;
        if let Err(error) = &proved {
            output::say(format!("error: {place}: {}", printable(&error.to_string())));
            exit = exit.max(error.into());
        }
        if report.checked_earlier.is_some() {
            exit = exit.max(Exit::Unproved);
        }
        if !is_heard || interrupt().is_cancelled() {
            break;
        }
    }
    if interrupt().is_cancelled() {
        output::say("error: interrupted");
        exit = exit.max(Exit::Unproved);
    }
    Ok(exit)
}

impl Report {
    fn new(proved: &Result<Verified, Error>) -> Self {
        let (status, value) = match proved.as_ref().map(|it| it.value) {
            Ok(Some(value)) => (Status::Optimal, Some(value)),
            Ok(None) => (Status::Infeasible, None),
            Err(_) => (Status::Unknown, None),
        };
        let message = proved.as_ref().err().map(Error::to_string);
        let checked_earlier = proved.iter().map(|it| it.checked_earlier).find(|&it| it > 0);
        Self {
            certified: proved.is_ok() && checked_earlier.is_none(),
            checked_earlier,
            status,
            value,
            message,
        }
    }

    fn words(&self, model: &Model) -> String {
        match self.value {
            value if let Some(gone) = self.checked_earlier => format!(
                "{}; the cover holds, and the proofs of {} were checked earlier and discarded",
                value.map_or("infeasible".into(), |value| format!("optimal: {value}")),
                counted(gone, "subproblem")
            ),
            _ if !self.certified => "not certified".into(),
            None => "certified infeasible".into(),
            Some(_) if model.sense() == Sense::Satisfy => "certified solvable".into(),
            Some(value) => format!("certified optimal: {value}"),
        }
    }
}
