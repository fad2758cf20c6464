//! `gridproof explain`.

use std::path::PathBuf;

use gridproof_puzzle::text::printable;
use serde::Serialize;

use super::verify::Format;
use super::{PictureFolder, answer_each, complain, heading};
use crate::cli::{EngineArgs, Entry, Exit, PuzzleArgs, Refusal, output};
use crate::render::{self, Picture};
use crate::require::Policy;
use crate::{Answer, Explanation, ExplanationKind};

const MOST_MEMBERS_SHOWN: usize = 60;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof explain lights examples/lights.in
  gridproof explain firenet examples/firenet.in --svg pictures
  gridproof explain firenet --size 3 --bound 4 --format json")]
#[command(mut_arg("program", |program| program.hide(true)))]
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
        self.puzzle.require_boards("explain")?;
        let (model, boards) = self.puzzle.open()?;
        let (settings, pictures) =
            (self.engines.settings()?, PictureFolder::open(self.svg.clone())?);
        Ok(answer_each(
            &model,
            boards,
            (&settings, &Policy::default(), None),
            self.progress,
            false,
            |solved, entry, printed| {
                let Entry { board, place } = entry;
                let explained = solved.explain();
                solved.confirm();
                let answer = solved.answer();
                let explanation = match explained {
                    _ if !complain(&answer, entry, printed) => None,
                    Ok(explanation) => Some(explanation),
                    Err(error) => {
                        printed.fail(
                            (&error).into(),
                            format!("{place}: {}", printable(&error.to_string())),
                        );
                        None
                    }
                };
                if let Some(Explanation { kind, is_cut_short: true, .. }) = explanation {
                    let cause = match kind {
                        ExplanationKind::None => "a limit ended the search for a witness",
                        _ => "a limit came before the conflict was minimal",
                    };
                    printed.fail(Exit::Unproved, format!("{place}: {cause}"));
                }
                if let Some(pictures) = &pictures {
                    pictures.add(place, solved.svg_with(explanation.as_ref()), printed);
                }
                if self.format == Format::Json {
                    let report = Report { answer: &answer, explanation: explanation.as_ref() };
                    return render::json_line(place, &report, &mut printed.out)
                        .expect("memory takes any JSON");
                }
                let (mut text, paint) = (heading(&model, entry), output::paint());
                if let Some(placements) = solved.solution() {
                    text += &(Picture::new(&model, paint).draw(board, placements) + "\n");
                }
                text +=
                    &(render::verdict(&answer, model.sense(), "solve --require checked") + "\n");
                if let Some(explanation) = explanation {
                    text += &format!("{}\n", explanation.summary);
                    if !explanation.members.is_empty() {
                        let marked = render::marked(board, &explanation.highlights(board), paint);
                        text += &format!("\n{marked}{}", explanation.listing(MOST_MEMBERS_SHOWN));
                    }
                }
                printed.out.extend(text.bytes());
            },
        ))
    }
}
