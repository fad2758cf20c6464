//! A program's file as a model. Its one board is a row of cells, with the piece `x` in column `n` where
//! variable `n` is true.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use gridproof_program::Relation;

use super::{Expr, Model, ModelError, Rule, RuleSource};
use crate::board::{Board, BoardError};
use crate::program_file::{self, ProgramFile, ProgramFormat};
use crate::text::printable;

const FRAME: &str = r#"tile variable "." piece x on variable minimize count(x)"#;

impl Model {
    /// Reads a 0-1 program, and tells its [format](ProgramFormat) from its contents. Solve it on its
    /// [`program_board`](Self::program_board).
    ///
    /// ```
    /// # use gridproof_puzzle::model as gridproof;
    /// let model = gridproof::Model::read_program("min: +2 x1 +3 x2 ;\n+1 x1 +1 x2 >= 1 ;".as_bytes())?;
    /// assert_eq!(model.program_board().map(|board| board.cols()), Some(2));
    /// # Ok::<(), gridproof::ModelError>(())
    /// ```
    pub fn read_program(source: impl Read + Send) -> Result<Self, ModelError> {
        Self::read_program_named("program", source, None)
    }

    /// As [`read_program`](Self::read_program). A name that ends in `.opb`, `.cnf`, `.wcnf`, `.gr` or `.hgr`, perhaps
    /// before `.gz` or `.xz`, fixes the format.
    pub fn from_program_file(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        let name = printable(&path.to_string_lossy());
        let cannot_read = |cause: String| ModelError::plain(format!("cannot read {name}: {cause}"));
        let ending = path.extension().unwrap_or_default();
        if ["bz2", "lzma", "zst", "zip"].iter().any(|&packed| ending == packed) {
            return Err(cannot_read("only .gz and .xz are unpacked; unpack it first".into()));
        } else if path.is_dir() {
            return Err(cannot_read("it is a folder".into()));
        }
        let source = File::open(path).map_err(|cause| cannot_read(cause.to_string()))?;
        Self::read_program_named(&name, source, ProgramFormat::of_path(path))
    }

    #[doc(hidden)]
    pub fn read_program_named(
        name: &str,
        source: impl Read + Send,
        format: Option<ProgramFormat>,
    ) -> Result<Self, ModelError> {
        let file = program_file::read(source, format)
            .map_err(|BoardError { line, cause, .. }| ModelError::on_line(name, line, &cause))?;
        Ok(Self {
            source: String::new(),
            title: Some(file.format().title().into()),
            tiles: Vec::new(),
            sense: file.sense(),
            program_file: Some(Arc::new(file)),
            ..Self::parse(FRAME)?
        })
    }

    /// The only board of a model that was read from a program: one row, with a column for each variable.
    pub fn program_board(&self) -> Option<Board> {
        let (cols, symbol) = (self.program_file()?.num_vars(), self.recipe.first_symbols[0]);
        Some(Board::one_row(self.alphabet.clone(), cols, symbol))
    }

    /// The format of the program that it was read from, if it was.
    pub fn program_format(&self) -> Option<ProgramFormat> {
        self.program_file().map(ProgramFile::format)
    }

    #[inline]
    #[doc(hidden)]
    pub fn program_file(&self) -> Option<&ProgramFile> {
        self.program_file.as_deref()
    }

    /// What the rules of [`bound`](Self::bound) demand of the value. A program has no other rules.
    #[doc(hidden)]
    pub fn bounds(&self) -> impl Iterator<Item = (Relation, i64)> {
        let demand = |rule: &Rule| {
            let comparison = rule.comparison().filter(|_| rule.source == RuleSource::Bound)?;
            let Expr::Integer(value) = comparison.right else { return None };
            Some((comparison.relation, value))
        };
        self.rules.iter().filter_map(demand)
    }
}
