//! The arguments that name a model and its boards.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridproof_puzzle::board::{InputFormat, parse_size};
use gridproof_puzzle::model::{Model, Symmetry};
use gridproof_puzzle::text;

use super::boards::Boards;
use super::{Refusal, output};
use crate::frontend::{add_to_tile, load_model, require_symmetries};

/// Characters to add to a model's tiles.
#[derive(clap::Args)]
pub(crate) struct TileArgs {
    /// Read these characters as a tile of the model too
    #[arg(long = "tile", value_name = "NAME=CHARS", value_parser = parse_tile, requires = "model")]
    tiles: Vec<(String, String)>,
}

impl TileArgs {
    pub fn apply(&self, model: &mut Model) -> Result<(), Refusal> {
        for (name, characters) in &self.tiles {
            add_to_tile(model, name, characters)?.inspect(|warning| output::warn(warning));
        }
        Ok(())
    }
}

/// A model, with its parameters.
#[derive(clap::Args)]
pub(crate) struct ModelArgs {
    /// An embedded model's name (see `gridproof models`), or the path of a .gp file
    #[arg(value_name = "MODEL", required = true)]
    model: Option<PathBuf>,

    /// Change a parameter of the model
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting)]
    pub settings: Vec<(String, i64)>,

    #[command(flatten)]
    pub tiles: TileArgs,
}

impl ModelArgs {
    pub fn load(&self) -> Result<Model, Refusal> {
        let mut model = load_model(self.model.as_ref().ok_or("no model is named")?)?;
        self.tiles.apply(&mut model)?;
        self.settings.iter().try_for_each(|(name, value)| model.set(name, *value))?;
        Ok(model)
    }
}

/// Symmetries that solutions must have.
#[derive(clap::Args)]
pub(crate) struct SymmetryArgs {
    /// Admit only solutions that these turns or reflections of the board leave unchanged
    #[arg(long, value_name = "SYMMETRY", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Symmetry::ALL.map(Symmetry::name)).try_map(|name| name.parse::<Symmetry>()))]
    symmetric: Vec<Symmetry>,
}

impl SymmetryArgs {
    pub fn apply(&self, model: &mut Model) -> Result<(), Refusal> {
        Ok(require_symmetries(model, &self.symmetric)?)
    }
}

/// A model, its boards and the question about them.
#[derive(clap::Args)]
pub(crate) struct PuzzleArgs {
    #[command(flatten)]
    pub model: ModelArgs,

    /// Files of boards; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// A 0-1 program in place of a model and boards: OPB, CNF, WCNF, or PACE's .gr or .hgr; `-` is standard input
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["model", "files", "settings", "tiles", "size", "input", "given"])]
    pub program: Option<PathBuf>,

    /// A board of the model's first tile, in place of a file
    #[arg(long, value_name = "N|RxC", value_parser = parse_size, conflicts_with = "files")]
    pub size: Option<(usize, usize)>,

    /// How the files are laid out [default: told from each file, which is refused if it has two readings]
    #[arg(long, value_name = "LAYOUT")]
    pub input: Option<InputFormat>,

    /// Fix and forbid placements, by lines such as `place lamp 2 1` and `forbid special 1 1 90`
    #[arg(long, value_name = "FILE")]
    pub given: Option<PathBuf>,

    /// Ask only for a solution of this value or better
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    pub bound: Option<i64>,

    #[command(flatten)]
    pub symmetries: SymmetryArgs,
}

impl PuzzleArgs {
    /// The model, with `--given`, `--symmetric` and `--bound` among its rules, and its boards, not yet read.
    pub fn open(&self) -> Result<(Arc<Model>, Boards), Refusal> {
        let mut model = match &self.program {
            Some(path) if is_stdin(path) => {
                Model::read_program_named(&text::file_name("-"), io::stdin(), None)?
            }
            Some(path) => Model::from_program_file(path)?,
            None => self.model.load()?,
        };
        if let Some(path) = &self.given {
            let file = path.display().to_string();
            let given =
                text::read_file(path).map_err(|cause| format!("cannot read {file}: {cause}"))?;
            model.give_named(&file, &given)?;
        }
        self.symmetries.apply(&mut model)?;
        if let Some(bound) = self.bound {
            model.bound(bound)?;
        }
        if self.input == Some(InputFormat::Judge) && model.layout.is_none() {
            return Err("`--input judge` needs a model whose `judge` statement has a header".into());
        }
        let model = Arc::new(model);
        let boards = match (self.size, &self.program) {
            (_, Some(path)) => Boards::of_program(model.clone(), path),
            (Some((rows, cols)), _) => {
                let board = model
                    .blank_board(rows, cols)
                    .map_err(|fault| format!("--size: {}", fault.cause))?;
                Boards::single(model.clone(), board)
            }
            _ => Boards::in_files(model.clone(), &self.files, self.input),
        };
        Ok((model, boards))
    }

    /// Whether none of these arguments is given. Files and tiles come only with a model.
    pub fn is_empty(&self) -> bool {
        let Self { model, program, size, input, given, bound, symmetries, .. } = self;
        (&model.model, program, size, input) == (&None, &None, &None, &None)
            && (given, bound) == (&None, &None)
            && model.settings.is_empty()
            && symmetries.symmetric.is_empty()
    }

    /// Refuses a program, for which `feature` has no meaning.
    pub fn require_boards(&self, feature: &str) -> Result<(), Refusal> {
        let refusal =
            || format!("`{feature}` is for boards, and cannot go with `--program`").into();
        self.program.as_ref().map_or(Ok(()), |_| Err(refusal()))
    }

    pub fn reads_stdin(&self) -> bool {
        match &self.program {
            Some(path) => is_stdin(path),
            None => {
                self.size.is_none()
                    && (self.files.is_empty() || self.files.iter().any(|path| is_stdin(path)))
            }
        }
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(crate) fn parse_setting(text: &str) -> Result<(String, i64), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    let value =
        value.trim().parse().map_err(|_| "the value is a whole number of at most 18 digits")?;
    Ok((name.trim().to_owned(), value))
}

fn parse_tile(text: &str) -> Result<(String, String), String> {
    let (name, characters) = text.split_once('=').ok_or("write NAME=CHARS")?;
    Ok((name.trim().to_owned(), characters.to_owned()))
}
