//! The boards of all files of a command, in order.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridproof_puzzle::board::{Board, InputFormat, Polled};
use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::file_name;

use super::interrupt::Interruptible;
use super::{Refusal, output};
use crate::engine::Cancel;
use crate::frontend::{BoardFile, Entry};
use crate::render::Place;

struct OpenFile {
    boards: BoardFile<'static>,
    /// Reading a regular file never waits for another program.
    is_regular: bool,
}

/// Reads boards as they are asked for, and ends after the first fault. Warnings go to standard error.
pub(crate) struct Boards {
    model: Arc<Model>,
    format: Option<InputFormat>,
    paths: VecDeque<PathBuf>,
    file: Option<OpenFile>,
    count: usize,
    /// What was read ahead.
    ahead: VecDeque<Result<Entry, Refusal>>,
    /// Ends a wait for input.
    pub stop: Cancel,
}

impl Boards {
    pub fn in_files(model: Arc<Model>, paths: &[PathBuf], format: Option<InputFormat>) -> Self {
        let paths = if paths.is_empty() { vec!["-".into()] } else { paths.to_vec() };
        Self {
            model,
            format,
            paths: paths.into(),
            file: None,
            count: 0,
            ahead: VecDeque::new(),
            stop: Cancel::new(),
        }
    }

    pub fn single(model: Arc<Model>, board: Board) -> Self {
        let file = format!("{}x{}", board.rows(), board.cols()).into();
        Self::alone(model, Entry { board, place: Place { file, board: 1, ..Place::default() } })
    }

    /// The one board of a program that was read from `path`.
    pub fn of_program(model: Arc<Model>, path: &Path) -> Self {
        let board = model.program_board().expect("the model is a program");
        let place =
            Place { file: path.to_string_lossy().into(), board: 1, line: None, is_program: true };
        Self::alone(model, Entry { board, place })
    }

    fn alone(model: Arc<Model>, entry: Entry) -> Self {
        Self {
            paths: VecDeque::new(),
            ahead: [Ok(entry)].into(),
            ..Self::in_files(model, &[], None)
        }
    }

    /// Something to read into.
    pub fn blank_entry(&self) -> Entry {
        Entry::blank(&self.model)
    }

    /// Whether another board can be had without waiting.
    pub fn is_another_ready(&mut self) -> bool {
        if self.ahead.is_empty() {
            let mut entry = self.blank_entry();
            let read = self.read(&mut entry, false);
            self.ahead.extend(read.map(|is_read| is_read.then_some(entry)).transpose());
        }
        matches!(self.ahead.front(), Some(Ok(_)))
    }

    /// Reads to the end of the input, and keeps the boards to hand out.
    pub fn read_ahead(&mut self) -> Result<Vec<&Entry>, Refusal> {
        let entries: Vec<_> = self.by_ref().collect::<Result<_, _>>()?;
        self.ahead.extend(entries.into_iter().map(Ok));
        Ok(self.ahead.iter().flatten().collect())
    }

    /// Whether all input has been handed out.
    pub fn is_at_end(&self) -> bool {
        self.ahead.is_empty() && self.file.is_none() && self.paths.is_empty()
    }

    /// Reads the next board into `entry`'s buffers. It is false at the end, and where it would have to
    /// wait but may not.
    pub fn read(&mut self, entry: &mut Entry, may_wait: bool) -> Result<bool, Refusal> {
        if let Some(ahead) = self.ahead.pop_front() {
            *entry = ahead?;
            return Ok(true);
        }
        self.read_on(entry, may_wait).inspect_err(|_| {
            self.paths.clear();
            self.file = None;
        })
    }

    fn read_on(&mut self, entry: &mut Entry, may_wait: bool) -> Result<bool, Refusal> {
        loop {
            let Some(file) = &mut self.file else {
                let Some(path) = self.paths.pop_front_if(|path| may_wait || path.is_file()) else {
                    return Ok(false);
                };
                let cannot_read =
                    |cause| format!("cannot read {}: {cause}", file_name(&path.to_string_lossy()));
                self.file = Some(self.open(&path).map_err(cannot_read)?);
                continue;
            };
            let (model, next) = (&*self.model, (&mut *entry, self.count + 1));
            let step = match file.boards.poll(model, next, &mut output::warn) {
                Ok(Polled::Board(_)) => {
                    self.count += 1;
                    return Ok(true);
                }
                Ok(Polled::Pending) if may_wait || file.is_regular => file.boards.fill(model),
                Ok(Polled::Pending) => return Ok(false),
                Ok(Polled::End) => {
                    self.file = None;
                    continue;
                }
                Err(misread) => Err(misread),
            };
            match step {
                Ok(()) => {}
                Err(_) if self.stop.is_cancelled() => return Ok(false),
                Err(misread) => return Err(misread.message.into()),
            }
        }
    }

    fn open(&self, path: &Path) -> io::Result<OpenFile> {
        let file = match path.to_str() {
            Some("-") => io::stdin().as_fd().try_clone_to_owned()?.into(),
            _ => File::open(path)?,
        };
        let kind = file.metadata()?.file_type();
        if kind.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let reader = if kind.is_file() {
            self.model.read_boards(file)
        } else {
            if file.is_terminal() {
                output::say(
                    "Type or paste boards; a blank line ends a bare grid, and Ctrl-D the input.",
                );
            }
            self.model.read_boards(Interruptible { file, stop: self.stop.clone() })
        };
        let boards = BoardFile::new(&path.to_string_lossy(), reader, self.format);
        Ok(OpenFile { boards, is_regular: kind.is_file() })
    }
}

impl Iterator for Boards {
    type Item = Result<Entry, Refusal>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut entry = self.blank_entry();
        self.read(&mut entry, true).map(|is_read| is_read.then_some(entry)).transpose()
    }
}
