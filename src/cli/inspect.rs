//! `gridproof models` and `gridproof ground`.

use std::path::PathBuf;

use gridproof_puzzle::model::Model;

use super::programs::print_program;
use super::{Entry, Exit, LimitArgs, PuzzleArgs, Refusal, interrupt, load_model, output};
use crate::render::program::{write_json, write_text};
use crate::subject::Subject;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof models
  gridproof models lights > mine.gp")]
pub(super) struct ModelsArgs {
    /// The model to print
    name: Option<PathBuf>,
}

impl ModelsArgs {
    pub fn run(self) -> Result<Exit, Refusal> {
        if let Some(name) = self.name {
            return output::print_all(load_model(name)?.source());
        }
        let width = Model::embedded_names().map(str::len).max().unwrap_or(0);
        let mut list = String::new();
        for name in Model::embedded_names() {
            list +=
                &format!("{name:width$}  {}\n", Model::embedded(name)?.title().unwrap_or_default());
        }
        output::print_all(list)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The rows under their rules' names
    Text,
    /// One line for each board
    Json,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof ground firenet examples/firenet.in
  gridproof ground knights --size 3 --format json")]
#[command(mut_arg("program", |program| program.hide(true)))]
pub(super) struct GroundArgs {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten, next_help_heading = "Limits")]
    limits: LimitArgs,
}

impl GroundArgs {
    pub fn run(self) -> Result<Exit, Refusal> {
        self.puzzle.require_boards("ground")?;
        let (model, mut boards) = self.puzzle.open()?;
        boards.stop = interrupt().clone();
        let solver = self.limits.solver(model);
        while !interrupt().is_cancelled()
            && let Some(entry) = boards.next().transpose()?
        {
            let Entry { board, place } = &entry;
            let ended = print_program(place, |out| {
                solver.write_program(board, out, |Subject { model, ground, .. }, _, mut out| {
                    match self.format {
                        Format::Json => write_json(model, board, ground, place, &mut out),
                        Format::Text => {
                            out.write_all(if place.board == 1 { b"" } else { b"\n" })?;
                            write_text(model, board, ground, place, &mut out)
                        }
                    }
                })
            })?;
            if let Some(exit) = ended {
                return Ok(exit);
            }
        }
        if boards.is_at_end() {
            return Ok(Exit::Done);
        }
        output::say("error: interrupted before the end of the input");
        Ok(Exit::Unproved)
    }
}
