//! The language: syntax, names and diagnostics.

mod declarations;
mod embedded;
mod error;
mod given;
mod judge;
mod lattice;
mod layouts;
mod matrix;
mod params;
mod parser;
mod pieces;
mod program;
pub mod random;
mod recipe;
mod resolve;
mod rules;
mod shapes;
mod symmetric;
mod syntax;
mod tiles;
mod tokens;
mod visit;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

pub use error::ModelError;
use gridproof_program::Sense;
pub use judge::Judge;
pub use lattice::Lattice;
pub use matrix::Matrix;
pub use params::{Origin, Param, Value};
pub use pieces::{Kind, KindId, Look, Piece, Placement};
pub use recipe::{Carving, Recipe};
pub use rules::*;
pub use symmetric::Symmetry;
pub use visit::Part;

use crate::board::{Alphabet, BoardWriter, InputFormat, Layout, Layouts, TileSet};
use crate::limits::MAX_MAGNITUDE;
use crate::program_file::ProgramFile;
use crate::text;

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
    pub lattice: Lattice,
    /// The look that each of the first tiles asks for.
    #[doc(hidden)]
    pub tile_looks: Vec<Option<Look>>,
    shapes: shapes::Shapes,
    #[doc(hidden)]
    pub layout: Option<Arc<Layout>>,
    pub(crate) layouts: Arc<Layouts>,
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
    /// What a board must satisfy. No placement has a bearing on these.
    pub(crate) expectations: Vec<Rule>,
    #[doc(hidden)]
    pub sense: Sense,
    #[doc(hidden)]
    pub objective: Expr,
    /// Whether a rule or the objective asks what pieces reach.
    #[doc(hidden)]
    pub speaks_of_reach: bool,
    /// The most variables that one statement has.
    pub(crate) num_bindings: usize,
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
        param.set = Some(value);
        Ok(())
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
}

fn check_range(value: i64) -> Result<(), ModelError> {
    if (-MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&value) {
        return Ok(());
    }
    Err(ModelError::plain(format!("the number {value} is past the limit of 10^18")))
}
