//! `gridproof verify --proof`.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use gridproof_program::Sense;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::{counted, printable};
use serde::Serialize;

use super::held::{Held, certificates_in};
use super::verify::Format;
use crate::cli::boards::Boards;
use crate::cli::{Entry, Exit, LimitArgs, Refusal, interrupt, isolation, output};
use crate::proof::Verified;
use crate::render::Place;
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
    /// It was checked against the text that the embedded model had in an earlier release.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    earlier_text: bool,
    /// What it was checked against, where no model was named.
    #[serde(flatten)]
    held: Option<Held>,
}

/// What is said of one certificate.
struct Verdict {
    place: Place,
    proved: Result<Verified, Error>,
    report: Report,
    text: String,
}

/// Checks the certificate of each board.
pub(super) fn verify(
    model: &Arc<Model>,
    mut boards: Boards,
    folder: &Path,
    limits: &LimitArgs,
    format: Format,
) -> Result<Exit, Refusal> {
    require_checker_and(folder)?;
    let solver = limits.solver(model.clone());
    boards.stop = interrupt().clone();
    let verdicts = boards.map(|entry| {
        let Entry { board, place } = entry?;
        let [numbered, of_table] = [
            Certificate::of_board(folder, place.board),
            Certificate::of_size(folder, board.rows(), board.cols()),
        ];
        let certificate =
            if !numbered.record.exists() && of_table.record.exists() { of_table } else { numbered };
        let (proved, earlier) = solver.examine_certificate(&board, &certificate);
        let report = Report { earlier_text: earlier.is_some(), ..Report::new(&proved) };
        let under = earlier.map(|it| format!(", under {it}, which the certificate holds"));
        let headline = render::headline(model, &board, &place) + &under.unwrap_or_default();
        Ok(Verdict {
            text: format!("{headline}: {}\n", report.words(model)),
            place,
            proved,
            report,
        })
    });
    print(verdicts, format)
}

/// Checks each certificate in the folder against the puzzle that it holds.
pub(super) fn verify_held(
    folder: &Path,
    limits: &LimitArgs,
    format: Format,
) -> Result<Exit, Refusal> {
    require_checker_and(folder)?;
    let certificates = certificates_in(folder);
    if certificates.is_empty() {
        output::say(format!("error: there is no certificate in {}", folder.display()));
        return Ok(Exit::CheckFailed);
    }
    let verdicts = certificates.into_iter().map(|(number, certificate)| {
        let file = certificate.record.to_string_lossy().into();
        let mut place = Place { file, board: number, ..Place::default() };
        let held = match Held::of(&certificate) {
            Ok(held) => held,
            Err(error) => {
                let (text, proved) = (format!("Board {number}: not certified\n"), Err(error));
                return Ok(Verdict { place, report: Report::new(&proved), proved, text });
            }
        };
        let (model, board) = (&held.model, &held.board);
        let (proved, _) = limits.solver(model.clone()).examine_certificate(board, &certificate);
        place.is_program = model.program_file().is_some();
        let (report, headline) = (Report::new(&proved), render::headline(model, board, &place));
        let text = format!("{headline}: {}\n{}", report.words(model), held.describe(&certificate));
        Ok(Verdict { place, proved, report: Report { held: Some(held), ..report }, text })
    });
    print(verdicts, format)
}

fn require_checker_and(folder: &Path) -> Result<(), Refusal> {
    std::fs::read_dir(folder)
        .map_err(|cause| format!("cannot read {}: {cause}", folder.display()))?;
    Ok(isolation()?.checker().map(drop)?)
}

/// Takes the `verdicts` one by one, since a single proof can take much of the memory.
fn print(
    verdicts: impl Iterator<Item = Result<Verdict, Refusal>>,
    format: Format,
) -> Result<Exit, Refusal> {
    let mut exit = Exit::Done;
    for verdict in verdicts {
        let Verdict { place, proved, report, text } = verdict?;
        let is_heard = output::print(|out| match format {
            Format::Json => render::json_line(&place, &report, out),
            Format::Text => out.write_all(text.as_bytes()),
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
            earlier_text: false,
            held: None,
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
