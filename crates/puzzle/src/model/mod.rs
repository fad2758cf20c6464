//! The language: syntax, names and diagnostics.

mod declarations;
mod embedded;
mod error;
mod given;
mod judge;
mod matrix;
mod parser;
mod pieces;
mod program;
pub mod random;
mod recipe;
mod resolve;
mod rules;
mod symmetric;
mod syntax;
mod tiles;
mod tokens;
mod visit;

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

pub use error::ModelError;
use gridproof_program::Sense;
pub use judge::Judge;
pub use matrix::{MATRICES, Matrix};
pub use pieces::{Kind, KindId, Look, Piece, Placement};
pub use recipe::{Carving, Recipe};
pub use rules::*;
pub use symmetric::Symmetry;
pub use visit::Part;

use crate::board::{
    Alphabet, Board, BoardError, BoardReader, BoardWriter, InputFormat, Layout, TileSet,
};
use crate::limits::MAX_MAGNITUDE;
use crate::program_file::ProgramFile;
use crate::text;

/// A number with a name.
#[derive(Clone, Debug)]
pub struct Param {
    pub name: String,
    pub value: i64,
    /// What the model has to say to those whose file leaves it out.
    pub advice: Option<String>,
    is_set: bool,
    /// Its place among the numbers that follow the size in a board's header.
    setting: Option<usize>,
}

/// Where a parameter's value on a board comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Default,
    Header,
    Set,
}

impl Param {
    pub fn origin(&self, board: &Board) -> Origin {
        match self.setting {
            _ if self.is_set => Origin::Set,
            Some(at) if at < board.settings().len() => Origin::Header,
            _ => Origin::Default,
        }
    }

    /// Whether the model expects it from the board's header, which lacks it.
    pub fn is_missing_on(&self, board: &Board) -> bool {
        self.setting.is_some() && self.origin(board) == Origin::Default
    }
}

/// A puzzle's rules, compiled from the `.gp` language; or [a 0-1 program](Self::read_program) in a competition's format.
///
/// ```
/// # use gridproof_puzzle::model as gridproof;
/// let model = gridproof::Model::parse(
///     r#"tile square "."
///        piece rook on square
///        rule "one to a line" for s in segments(square): count(rook in s) <= 1
///        maximize count(rook)"#,
/// )?;
/// assert_eq!(model.board(["...", "..."])?.cols(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Model {
    source: String,
    title: Option<String>,
    #[doc(hidden)]
    pub alphabet: Arc<Alphabet>,
    #[doc(hidden)]
    pub recipe: Recipe,
    /// The tiles by name, in the order of their statements.
    #[doc(hidden)]
    pub tiles: Vec<(String, TilesId)>,
    /// The characters that [`add_to_tile`](Self::add_to_tile) gave each tile, sorted and each once.
    #[doc(hidden)]
    pub added_tiles: BTreeMap<String, String>,
    /// Every distinct tile and union of tiles that the model speaks of.
    #[doc(hidden)]
    pub tile_sets: Vec<TileSet>,
    #[doc(hidden)]
    pub wraps: bool,
    #[doc(hidden)]
    pub layout: Option<Arc<Layout>>,
    #[doc(hidden)]
    pub judge: Judge,
    #[doc(hidden)]
    pub params: Vec<Param>,
    #[doc(hidden)]
    pub pieces: Vec<Piece>,
    /// Every turn of every piece, piece by piece.
    #[doc(hidden)]
    pub kinds: Vec<Kind>,
    #[doc(hidden)]
    pub rules: Vec<Rule>,
    #[doc(hidden)]
    pub sense: Sense,
    #[doc(hidden)]
    pub objective: Expr,
    /// Whether a rule or the objective asks what pieces reach.
    #[doc(hidden)]
    pub speaks_of_reach: bool,
    /// The most variables that one statement has.
    #[doc(hidden)]
    pub num_bindings: usize,
    symmetries: Vec<Symmetry>,
    /// It takes the place of the rules and the objective.
    program_file: Option<Arc<ProgramFile>>,
}

impl Model {
    /// Compiles a model from its text.
    pub fn parse(source: &str) -> Result<Self, ModelError> {
        Self::parse_named("model", source)
    }

    /// Compiles a model whose errors speak of `file`.
    pub(crate) fn parse_named(file: &str, source: &str) -> Result<Self, ModelError> {
        let source = text::with_plain_line_ends(source);
        match parser::parse(&source, BTreeMap::new()) {
            Ok(model) => Ok(Self { source, ..model }),
            Err(fault) => Err(fault.in_file(file, &source)),
        }
    }

    /// Compiles the model in a file.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let file = path.as_ref().display().to_string();
        let source = text::read_file(path.as_ref())
            .map_err(|cause| ModelError::plain(format!("cannot read {file}: {cause}")))?;
        Self::parse_named(&file, &source)
    }

    /// The name that its `puzzle` statement gives it.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// The text that it was compiled from. That of a program is not kept.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// Whether it minimises, maximises or only asks for a solution.
    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// Changes a parameter for every board, whatever the board's header says.
    pub fn set(&mut self, name: &str, value: i64) -> Result<(), ModelError> {
        check_range(value)?;
        let Some(param) = self.params.iter_mut().find(|param| param.name == name) else {
            let known: Vec<_> = self.params.iter().map(|param| param.name.as_str()).collect();
            let (name, help) = (text::excerpt(name), error::suggest("parameter", name, &known));
            return Err(ModelError::plain(format!("the model has no parameter `{name}`; {help}")));
        };
        (param.value, param.setting, param.is_set) = (value, None, true);
        Ok(())
    }

    /// A board from its rows or, where the model's files have layers or margins, from the lines of its file.
    pub fn board(
        &self,
        rows: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Board, BoardError> {
        if !self.has_parts() {
            return Board::from_rows(self.alphabet.clone(), rows);
        }
        let text: String = rows.into_iter().map(|row| row.as_ref().to_owned() + "\n").collect();
        let mut boards = self.read_boards(text.as_bytes());
        let first =
            boards.next().unwrap_or_else(|| Err(BoardError::new(1, "there is no board".into())))?;
        match boards.next() {
            None => Ok(first),
            Some(second) => Err(second
                .err()
                .unwrap_or(BoardError::new(1, "these lines hold several boards".into()))),
        }
    }

    /// Whether a board has layers or margins, which a bare grid cannot hold.
    #[doc(hidden)]
    pub fn has_parts(&self) -> bool {
        self.layout.as_ref().is_some_and(|layout| layout.has_parts())
    }

    /// The name of a layer, or with `is_margin` of a margin.
    pub(crate) fn part_name(&self, is_margin: bool, at: usize) -> &str {
        let names = self.layout.iter().flat_map(|layout| layout.names(is_margin));
        names.into_iter().nth(at).unwrap_or_default()
    }

    /// A board filled with the first character of the first tile, or with 1 if that is `numbers` or `labels`.
    pub fn blank_board(&self, rows: usize, cols: usize) -> Result<Board, BoardError> {
        if let Some(cause) = self.why_no_blank_board() {
            return Err(BoardError::new(1, cause));
        }
        Board::filled(self.alphabet.clone(), (rows, cols), self.recipe.first_symbols[0])
            .map_err(|cause| BoardError::new(1, cause))
    }

    fn why_no_blank_board(&self) -> Option<String> {
        let layout = self.layout.iter();
        if let Some(name) = layout.flat_map(|it| it.names(false).chain(it.names(true))).next() {
            return Some(format!(
                "a board of this model needs its `{name}`, which only a file gives"
            ));
        }
        let is_patterned = self.alphabet.is_patterned(self.recipe.first_symbols[0]);
        is_patterned
            .then(|| "the model's first tile is a pattern, which gives no blank board".into())
    }

    /// The boards of a file: bare grids, or the contest file that the model describes.
    ///
    /// ```
    /// # use gridproof_puzzle::model as gridproof;
    /// let model = gridproof::Model::embedded("firenet")?;
    /// let file = "2\n.X\n..\n1\n.\n0\n";
    /// let boards: Vec<_> = model.read_boards(file.as_bytes()).collect::<Result<_, _>>()?;
    /// assert_eq!(boards[0].to_string(), ".X\n..\n");
    /// assert_eq!(boards.len(), 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn read_boards<'a>(&self, source: impl Read + Send + 'a) -> BoardReader<'a> {
        BoardReader::new(source, &self.alphabet, self.layout.clone())
    }

    /// A parameter's value on a board.
    #[inline]
    #[doc(hidden)]
    pub fn param(&self, param: usize, board: &Board) -> i64 {
        let Param { value, setting, .. } = &self.params[param];
        *setting.and_then(|at| board.settings().get(at)).unwrap_or(value)
    }

    #[inline]
    #[doc(hidden)]
    pub fn tile_set(&self, id: TilesId) -> &TileSet {
        &self.tile_sets[id.0]
    }

    #[inline]
    #[doc(hidden)]
    pub fn kind(&self, id: KindId) -> &Kind {
        &self.kinds[id.index()]
    }

    #[inline]
    #[doc(hidden)]
    pub fn piece_of(&self, id: KindId) -> &Piece {
        &self.pieces[self.kind(id).piece]
    }

    /// A writer of `count` boards: the contest's file if that is asked for and the model has one, else bare grids.
    #[doc(hidden)]
    pub fn board_writer<W: Write>(
        &self,
        out: W,
        format: InputFormat,
        count: usize,
    ) -> io::Result<BoardWriter<'_, W>> {
        BoardWriter::new(
            out,
            self.layout.as_deref().filter(|_| format == InputFormat::Judge),
            count,
        )
    }

    /// The numbers that follow the size in a board's header.
    #[doc(hidden)]
    pub fn header_settings(&self, board: &Board) -> Vec<i64> {
        let names = self.layout.iter().flat_map(|layout| &layout.header.settings);
        let params =
            names.filter_map(|name| self.params.iter().position(|param| param.name == *name));
        params.map(|param| self.param(param, board)).collect()
    }
}

fn check_range(value: i64) -> Result<(), ModelError> {
    if (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&value) {
        return Ok(());
    }
    Err(ModelError::plain(format!("the number {value} is past the limit of 10^18")))
}
