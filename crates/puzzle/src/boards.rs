//! A model's boards, read or made, and held against what it expects of them.

use std::io::Read;

use crate::board::{Board, BoardError, BoardReader, Grammar, InputFormat};
use crate::ground::Ground;
use crate::model::{Model, Param};
use crate::text::printable;

impl Model {
    /// A board from its rows or, where the model's files have layers or margins, from the lines of its file.
    pub fn board(
        &self,
        rows: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Board, BoardError> {
        self.grammar().only_board(rows)
    }

    /// The board that displays as this text, whatever the model expects: it was read or generated before.
    #[doc(hidden)]
    pub fn stored_board(&self, text: &str) -> Result<Board, BoardError> {
        let mut grammar = self.grammar();
        grammar.choose(InputFormat::Stored);
        grammar.only_board(text.lines())
    }

    /// The boards of a file: bare grids, or the layouts that the model describes. A board that is not what the model
    /// expects is a fault, and so is a file with two readings.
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
        let mut grammar = self.grammar();
        grammar.defaults =
            self.params.iter().filter_map(|it| Some((it.setting?, default_note(it)?))).collect();
        BoardReader::new(source, grammar)
    }

    fn grammar(&self) -> Grammar {
        let mut grammar =
            Grammar::new(self.alphabet.clone(), self.layout.clone(), self.layouts.clone());
        if !self.expectations.is_empty() {
            let (model, mut ground) = (self.clone(), Ground::default());
            grammar.expectations =
                Some(Box::new(move |board| ground.check_expectations(&model, board)));
        }
        grammar
    }

    /// Refuses a board that is not what the model expects.
    #[doc(hidden)]
    pub fn check_board(&self, board: &Board) -> Result<(), BoardError> {
        if self.expectations.is_empty() {
            return Ok(());
        }
        Ground::default()
            .check_expectations(self, board)
            .map_err(|unmet| BoardError::new(1, unmet.cause))
    }

    /// A board filled with the first character of the first tile, or with 1 if that is `numbers` or `labels`.
    /// For a model with an outline, `rows` and `cols` are both its side.
    pub fn blank_board(&self, rows: usize, cols: usize) -> Result<Board, BoardError> {
        let board = self.filled_board(rows, cols)?;
        self.check_board(&board).map(|()| board)
    }

    /// The same, whatever the model expects: for a generator to fill in.
    #[doc(hidden)]
    pub fn filled_board(&self, rows: usize, cols: usize) -> Result<Board, BoardError> {
        if let Some(cause) = self.why_no_blank_board() {
            return Err(BoardError::new(1, cause));
        }
        let size = match self.outline() {
            Some(outline) if rows != cols => {
                return Err(BoardError::new(
                    1,
                    format!("a {} has one side, not {rows}x{cols}", outline.name()),
                ));
            }
            Some(outline) => (outline.extent(rows), outline.extent(cols)),
            None => (rows, cols),
        };
        let mut board = Board::filled(self.alphabet.clone(), size, self.recipe.first_symbols[0])
            .map_err(|cause| BoardError::new(1, cause))?;
        self.outline().into_iter().for_each(|outline| board.trim(outline));
        if self.params.iter().any(|param| param.is_optional) {
            board.settings = self.in_header().map_while(|at| self.params[at].constant()).collect();
        }
        Ok(board)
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

    /// The places of the parameters that follow the size in a header.
    fn in_header(&self) -> impl Iterator<Item = usize> {
        (0..).map_while(|at| self.params.iter().position(|param| param.setting == Some(at)))
    }

    /// The numbers that follow the size in a board's header.
    #[doc(hidden)]
    pub fn header_settings(&self, board: &Board) -> Vec<i64> {
        let values = self.param_values(board);
        self.in_header().map_while(|at| values[at]).collect()
    }
}

/// What to say of a file whose header should give a parameter and does not, if its value is then only assumed.
fn default_note(param: &Param) -> Option<String> {
    let (name, value) = (&param.name, param.assumed()?);
    let advice = param.advice.as_ref().map(|it| format!("; {}", printable(it))).unwrap_or_default();
    Some(format!(
        "the file does not give `{name}`, so it is the default, {value}; `--set {name}=N` changes it{advice}"
    ))
}
