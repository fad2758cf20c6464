//! `--svg DIR`.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::cli::pipeline::Printed;
use crate::cli::{Entry, Exit, Refusal};
use crate::engine::meter::GRACE;
use crate::explain::{Explainer, Kind};
use crate::files::write_whole;
use crate::limits::grouped;
use crate::model::{Model, Placement};
use crate::program::Sense;
use crate::render::svg::{Highlight, MOST_CELLS, Scene};
use crate::solve::Solver;
use crate::text::printable;
use crate::{Answer, Status};

/// How long `solve` looks for the conflict to draw on an infeasible board.
const CONFLICT_TIME: Duration = Duration::from_millis(900);

/// A folder that takes one picture for each board.
pub(crate) struct Album(PathBuf);

impl Album {
    pub fn open(folder: Option<PathBuf>) -> Result<Option<Self>, Refusal> {
        let Some(folder) = folder else { return Ok(None) };
        fs::create_dir_all(&folder)
            .map_err(|cause| format!("cannot make the folder {}: {cause}", folder.display()))?;
        Ok(Some(Self(folder)))
    }

    /// Draws the board that `solver` saw last.
    pub fn add_answer(&self, model: &Model, solver: &Solver, entry: &Entry, printed: &mut Printed) {
        let (answer, placements) = (solver.summary(&entry.board), solver.solution());
        let mut meter = solver.meter();
        let latest = meter.request.deadline.map(|deadline| deadline + GRACE);
        meter.request.deadline = latest.into_iter().chain([Instant::now() + CONFLICT_TIME]).min();
        let (board, mut highlights) = (&entry.board, Vec::new());
        if answer.status == Status::Infeasible
            && board.num_cells() <= MOST_CELLS
            && let Ok(conflict) = (Explainer { model, board, meter }).conflict(None)
            && conflict.kind == (Kind::Conflict { minimal: true })
        {
            highlights = conflict.highlights(board);
        }
        self.add(model, entry, &answer, (placements.unwrap_or_default(), &highlights), printed);
    }

    pub(super) fn add(
        &self,
        model: &Model,
        Entry { board, place }: &Entry,
        answer: &Answer,
        (placements, highlights): (&[Placement], &[Highlight]),
        printed: &mut Printed,
    ) {
        if board.num_cells() > MOST_CELLS {
            let limit = grouped(MOST_CELLS);
            return printed
                .messages
                .push(format!("warning: {place}: no picture past {limit} cells"));
        }
        let title = model.title().unwrap_or("Board");
        let caption =
            &format!("{title}, {}×{}: {}", board.rows(), board.cols(), verdict(model, answer));
        let path = self.0.join(format!("board-{}.svg", place.board));
        if let Err(cause) =
            write_whole(&path, Scene { model, board, placements, highlights, caption }.svg())
        {
            let path = printable(&path.to_string_lossy());
            printed.fail(Exit::BadInput, format!("cannot write {path}: {cause}"));
        }
    }
}

fn verdict(model: &Model, answer: &Answer) -> String {
    match (answer.status, answer.value) {
        (Status::Optimal, _) if model.sense() == Sense::Satisfy => "solved".into(),
        (Status::Optimal, Some(value)) => format!("{value}, optimal"),
        (_, Some(value)) => format!("{value}, not proved optimal"),
        (status, None) => status.name().into(),
    }
}
