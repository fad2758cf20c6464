//! `gridproof verify --proof`.

use std::io::Write;
use std::path::Path;

use serde::Serialize;

use super::verify::Format;
use crate::check::Status;
use crate::cli::boards::Boards;
use crate::cli::{Exit, LimitArgs, Refusal, interrupt, output};
use crate::engine::Meter;
use crate::ground::Ground;
use crate::model::Model;
use crate::program::Sense;
use crate::proof::{Certificate, Checker, Failure, Subject};
use crate::render;
use crate::text::printable;

#[derive(Serialize)]
struct Report {
    certified: bool,
    status: Status,
    value: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
}

/// Checks the boards one by one, since a single proof can take much of the memory.
pub(super) fn verify(
    model: &Model,
    mut boards: Boards,
    folder: &Path,
    limits: &LimitArgs,
    format: Format,
) -> Result<Exit, Refusal> {
    std::fs::read_dir(folder)
        .map_err(|cause| format!("cannot read {}: {cause}", folder.display()))?;
    let checker = Checker::find()?;

    let (mut ground, mut exit) = (Ground::default(), Exit::Done);
    boards.stop = interrupt().clone();
    for entry in boards {
        let entry = entry?;
        let (board, place) = (&entry.board, &entry.place);
        let request = limits.request();
        let grounded = ground.build(model, board, &request);
        let meter = Meter::new(request, ground.bytes());
        let proved = match grounded {
            Ok(()) => Certificate::of_board(folder, place.board).verify(
                Subject { model, board, ground: &ground },
                &checker,
                meter,
            ),
            Err(halt) if let Some(limit) = halt.limit() => Err(Failure::stopped(&meter, limit)),
            Err(halt) => Err(Failure::Unusable(halt.to_string())),
        };
        let report = Report::new(&proved);
        let is_heard = output::print(|out| match format {
            Format::Json => render::json_line(place, &report, out),
            Format::Text => {
                writeln!(out, "{}: {}", render::headline(model, board, place), report.words(model))
            }
        })?;
        if let Err(failure) = &proved {
            output::say(format!("error: {place}: {}", printable(&failure.to_string())));
            exit = exit.max(failure.into());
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
    fn new(proved: &Result<Option<i64>, Failure>) -> Self {
        let (status, value) = match *proved {
            Ok(Some(value)) => (Status::Optimal, Some(value)),
            Ok(None) => (Status::Infeasible, None),
            Err(_) => (Status::Unknown, None),
        };
        let message = proved.as_ref().err().map(Failure::to_string);
        Self { certified: proved.is_ok(), status, value, message }
    }

    fn words(&self, model: &Model) -> String {
        match self.value {
            _ if !self.certified => "not certified".into(),
            None => "certified infeasible".into(),
            Some(_) if model.sense() == Sense::Satisfy => "certified solvable".into(),
            Some(value) => format!("certified optimal: {value}"),
        }
    }
}
