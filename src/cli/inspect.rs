//! `gridproof models` and `gridproof ground`.

use std::io::Write;
use std::path::PathBuf;

use super::{Entry, Exit, PuzzleArgs, Refusal, load_model, output};
use crate::ground::Ground;
use crate::model::Model;
use crate::render::program::{write_json, write_text};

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
pub(super) struct GroundArgs {
    #[command(flatten)]
    puzzle: PuzzleArgs,

    /// What to print
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl GroundArgs {
    pub fn run(self) -> Result<Exit, Refusal> {
        let (model, boards) = self.puzzle.open()?;
        for entry in boards {
            let Entry { board, place } = entry?;
            let ground =
                Ground::new(&model, &board).map_err(|cause| format!("{place}: {cause}"))?;
            let is_heard = output::print(|out| match self.format {
                Format::Json => write_json(&model, &board, &ground, &place, out),
                Format::Text => {
                    out.write_all(if place.board == 1 { b"" } else { b"\n" })?;
                    write_text(&model, &board, &ground, &place, out)
                }
            })?;
            if !is_heard {
                break;
            }
        }
        Ok(Exit::Done)
    }
}
