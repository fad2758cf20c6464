//! The boards of one file, with the warnings and hints that go with them.

use std::io::Read;
use std::sync::Arc;

use gridproof_puzzle::board::Polled;
use gridproof_puzzle::text::file_name;

use super::hints::hints;
use crate::render::Place;
use crate::{Board, BoardError, BoardReader, InputFormat, Model};

pub(super) type Warn<'a> = &'a mut dyn FnMut(&str);

/// A board, and where it came from.
pub(crate) struct Entry {
    pub board: Board,
    pub place: Place,
}

impl Entry {
    /// Something to read into.
    pub fn blank(model: &Model) -> Self {
        Self { board: Board::empty(model.alphabet.clone()), place: Place::default() }
    }
}

/// A fault in a file of boards.
pub struct Misread {
    /// With the file's name, the line and any hints.
    pub message: String,
    pub fault: BoardError,
}

pub(crate) struct BoardFile<'a> {
    name: Arc<str>,
    reader: BoardReader<'a>,
    has_boards: bool,
    warnings_said: usize,
}

impl<'a> BoardFile<'a> {
    pub fn new(name: &str, reader: BoardReader<'a>, format: Option<InputFormat>) -> Self {
        let reader = format.into_iter().fold(reader, BoardReader::format);
        Self { name: name.into(), reader, has_boards: false, warnings_said: 0 }
    }

    /// Reads the board that has this `number` into `entry`, if its lines are at hand.
    #[inline]
    pub fn poll(
        &mut self,
        model: &Model,
        (entry, number): (&mut Entry, usize),
        warn: Warn<'_>,
    ) -> Result<Polled, Misread> {
        let polled = self.reader.poll(&mut entry.board);
        for BoardError { line, cause, .. } in &self.reader.warnings()[self.warnings_said..] {
            warn(&format!("{}:{line}: {cause}", file_name(&self.name)));
            self.warnings_said += 1;
        }
        if let Ok(Polled::Board(line)) = polled {
            (entry.place.board, entry.place.line, self.has_boards) = (number, Some(line), true);
            if !Arc::ptr_eq(&entry.place.file, &self.name) {
                entry.place.file = self.name.clone();
            }
        }
        polled.map_err(|fault| self.misread(model, fault))
    }

    /// Reads from the source once, which may block.
    pub fn fill(&mut self, model: &Model) -> Result<(), Misread> {
        self.reader.fill().map_err(|fault| self.misread(model, fault))
    }

    fn misread(&self, model: &Model, fault: BoardError) -> Misread {
        let hints = hints(model, &fault, (!self.has_boards).then(|| self.reader.head()));
        let message = format!("{}:{}: {}{hints}", file_name(&self.name), fault.line, fault.cause);
        Misread { message, fault }
    }
}

/// All boards of a file with this `name`.
pub fn read_boards(
    model: &Model,
    (name, source): (&str, impl Read + Send),
    format: Option<InputFormat>,
    warn: Warn<'_>,
) -> Result<Vec<Board>, Misread> {
    let mut file = BoardFile::new(name, model.read_boards(source), format);
    let mut boards = Vec::new();
    loop {
        let mut entry = Entry::blank(model);
        match file.poll(model, (&mut entry, boards.len() + 1), warn)? {
            Polled::Board(_) => boards.push(entry.board),
            Polled::Pending => file.fill(model)?,
            Polled::End => return Ok(boards),
        }
    }
}
