//! `gridproof explain`.

use std::path::PathBuf;

use serde::Serialize;

use super::verify::Format;
use super::{Album, answer_each, complain, heading};

use crate::cli::{EngineArgs, Entry, Exit, PuzzleArgs, Refusal, output};
use crate::explain::{Explainer, Explanation, Failure, Kind};
use crate::model::Model;
use crate::render::{self, Picture};
use crate::solve::{Answer, Settings, Solver};
use crate::text::printable;

const MOST_MEMBERS_SHOWN: usize = 60;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof explain lights examples/lights.in
  gridproof explain firenet examples/firenet.in --svg pictures
  gridproof explain firenet --size 3 --bound 4 --format json")]
pub(crate) struct Args {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    /// Draw each board with its explanation into this folder, as board-N.svg
    #[arg(long, value_name = "DIR")]
    svg: Option<PathBuf>,

    /// Show progress even where standard error is not a terminal
    #[arg(long)]
    progress: bool,

    #[command(flatten, next_help_heading = "Engines and limits")]
    engines: EngineArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    explanation: Option<&'a Explanation>,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        let (model, boards) = self.puzzle.open()?;
        let (settings, album) = (self.engines.settings(false)?, Album::open(self.svg.clone())?);
        Ok(answer_each(
            &model,
            boards,
            &settings,
            self.progress,
            |solver, entry, threads, printed| {
                let Entry { board, place } = entry;
                if let Err(cause) = solver.decide_early(board, threads) {
                    return printed.fail(Exit::BadInput, format!("{place}: {cause}"));
                }
                let explained = solver
                    .verdict()
                    .status
                    .is_proved()
                    .then(|| explain(&model, solver, entry, &settings));
                solver.confirm(board);
                let answer = solver.answer(board);
                let is_proved = complain(&answer, entry, printed);
                let (explanation, fault) = explained.filter(|_| is_proved).unwrap_or_default();
                if let Some((exit, cause)) = fault {
                    printed.fail(exit, format!("{place}: {}", printable(&cause)));
                }
                let highlights =
                    explanation.as_ref().map(|it| it.highlights(board)).unwrap_or_default();
                if let Some(album) = &album {
                    let placements = solver.solution().unwrap_or_default();
                    album.add(&model, entry, &answer, (placements, &highlights), printed);
                }
                if self.format == Format::Json {
                    let report = Report { answer: &answer, explanation: explanation.as_ref() };
                    return render::json_line(place, &report, &mut printed.out)
                        .expect("memory takes any JSON");
                }
                let (mut text, paint) = (heading(&model, entry), output::paint());
                if let Some(placements) = solver.solution() {
                    text += &(Picture::new(&model, paint).draw(board, placements) + "\n");
                }
                text += &(render::verdict(&answer, model.sense()) + "\n");
                if let Some(explanation) = explanation {
                    text += &format!("{}\n", explanation.summary);
                    if !explanation.members.is_empty() {
                        let marked = render::marked(board, &highlights, paint);
                        text += &format!("\n{marked}{}", explanation.listing(MOST_MEMBERS_SHOWN));
                    }
                }
                printed.out.extend(text.bytes());
            },
        ))
    }
}

/// For the proved answer that `solver` holds: its explanation, and what is wrong with that.
fn explain(
    model: &Model,
    solver: &Solver,
    Entry { board, .. }: &Entry,
    settings: &Settings,
) -> (Option<Explanation>, Option<(Exit, String)>) {
    let (explainer, objective) =
        (Explainer { model, board, meter: solver.meter() }, solver.ground().program().objective());
    let explained = match solver.value() {
        Some(value) => {
            explainer.bound(solver.ground(), (value - objective.offset) * objective.sign())
        }
        None => explainer.conflict(Some(settings)),
    };
    let fault = match &explained {
        Ok(Explanation { kind: Kind::Conflict { minimal: false }, .. }) => {
            (Exit::Unproved, "a limit came before the conflict was minimal".to_owned())
        }
        Ok(Explanation { kind: Kind::None, .. }) if solver.request().should_stop() => {
            (Exit::Unproved, "a limit ended the search for a witness".to_owned())
        }
        Ok(_) => return (explained.ok(), None),
        Err(Failure::Unfinished(why)) => {
            (Exit::Unproved, format!("there is no explanation: {why}"))
        }
        Err(Failure::Refuted(why)) => (Exit::CheckFailed, format!("the engines disagreed: {why}")),
    };
    (explained.ok(), Some(fault))
}
