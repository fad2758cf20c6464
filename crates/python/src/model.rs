//! A compiled model, and its boards.

use std::path::PathBuf;
use std::sync::Arc;

use gridproof::program::Sense;
use gridproof::{BoardSpec, ModelError, ProgramFormat, frontend};
use gridproof_puzzle::board::parse_size;
use pyo3::prelude::*;

use crate::board::Board;
use crate::errors::{self, bad_input, choice};
use crate::job::Job;
use crate::source::Source;

#[pyclass(frozen, module = "gridproof._native")]
pub struct Model(pub Arc<gridproof::Model>);

/// Some boards, and the warnings about them.
type Boards = (Vec<Board>, Vec<String>);

impl Model {
    fn made(
        py: Python<'_>,
        make: impl FnOnce() -> Result<gridproof::Model, ModelError> + Send,
    ) -> PyResult<Self> {
        py.detach(make).map(|model| Self(model.into())).map_err(errors::of_model)
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(py: Python<'_>, name_or_path: PathBuf) -> PyResult<Self> {
        Self::made(py, || frontend::load_model(name_or_path))
    }

    #[staticmethod]
    fn parse(py: Python<'_>, source: &str) -> PyResult<Self> {
        Self::made(py, || gridproof::Model::parse(source.trim_start_matches('\u{feff}')))
    }

    #[staticmethod]
    fn load_program(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        Self::made(py, || gridproof::Model::from_program_file(path))
    }

    #[staticmethod]
    fn parse_program(py: Python<'_>, source: &str, extension: Option<&str>) -> PyResult<Self> {
        let format = extension
            .and_then(|it| ProgramFormat::of_path(&PathBuf::from("program").with_extension(it)));
        Self::made(py, || {
            gridproof::Model::read_program_named("program", source.as_bytes(), format)
        })
    }

    /// The model with more characters in its tiles, and the warnings about them.
    fn with_tiles(&self, tiles: Vec<(String, String)>) -> PyResult<(Self, Vec<String>)> {
        let (mut model, mut warnings) = ((*self.0).clone(), Vec::new());
        for (name, characters) in tiles {
            warnings.extend(
                frontend::add_to_tile(&mut model, &name, &characters).map_err(errors::of_model)?,
            );
        }
        Ok((Self(model.into()), warnings))
    }

    /// `given` is the name of a text, and the text.
    fn varied(
        &self,
        py: Python<'_>,
        params: Vec<(String, i64)>,
        given: Option<(String, String)>,
        symmetric: Vec<String>,
        bound: Option<i64>,
    ) -> PyResult<Self> {
        Self::made(py, || {
            let mut model = (*self.0).clone();
            params.iter().try_for_each(|(name, value)| model.set(name, *value))?;
            given.iter().try_for_each(|(name, text)| model.give_named(name, text))?;
            let symmetric: Vec<_> =
                symmetric.iter().map(|it| it.parse()).collect::<Result<_, _>>()?;
            frontend::require_symmetries(&mut model, &symmetric)?;
            bound.into_iter().try_for_each(|bound| model.bound(bound))?;
            Ok(model)
        })
    }

    fn title(&self) -> Option<&str> {
        self.0.title()
    }

    fn source(&self) -> String {
        self.0.program_file().map_or_else(|| self.0.source().to_owned(), ToString::to_string)
    }

    /// The ending of a program's file.
    fn extension(&self) -> Option<&str> {
        self.0.program_format().map(ProgramFormat::extension)
    }

    fn sense(&self) -> &str {
        match self.0.sense() {
            Sense::Minimize => "minimize",
            Sense::Maximize => "maximize",
            Sense::Satisfy => "satisfy",
        }
    }

    fn params(&self) -> Vec<(&str, Option<i64>)> {
        self.0.params.iter().map(|param| (param.name.as_str(), param.constant())).collect()
    }

    fn pieces(&self) -> Vec<&str> {
        self.0
            .pieces
            .iter()
            .filter(|piece| !piece.is_helper)
            .map(|piece| piece.name.as_str())
            .collect()
    }

    fn boards(&self, py: Python<'_>, source: Source, layout: Option<&str>) -> PyResult<Boards> {
        let (layout, mut warnings) =
            (layout.map(|it| choice("layout", it)).transpose()?, Vec::new());
        let mut read = || {
            let file = (&*source.name(), source.open()?);
            frontend::read_boards(&self.0, file, layout, &mut |it| warnings.push(it.to_owned()))
                .map_err(errors::of_board)
        };
        // Taking the GIL back from another thread takes longer than reading a small board.
        let is_small = matches!(&source, Source::Text(text) if text.len() < 10_000);
        let boards = if is_small { read() } else { py.detach(read) }?;
        Ok((boards.into_iter().map(Board::from).collect(), warnings))
    }

    fn blank_board(&self, size: &str) -> PyResult<Board> {
        let (rows, cols) = parse_size(size).map_err(bad_input)?;
        let board = self.0.blank_board(rows, cols);
        board.map(Board::from).map_err(|fault| errors::BoardError::new_err(fault.cause))
    }

    fn program_board(&self) -> Option<Board> {
        self.0.program_board().map(Board::from)
    }

    fn generate(
        &self,
        size: &str,
        density: Option<f64>,
        seed: u64,
        planted: bool,
        max_open: Option<usize>,
    ) -> PyResult<Job> {
        let ((rows, cols), model) = (parse_size(size).map_err(bad_input)?, self.0.clone());
        let mut spec = BoardSpec::new(&model, rows, cols);
        (spec.density, spec.seed) = (density.unwrap_or(spec.density), seed);
        (spec.planted, spec.max_open) = (planted, max_open);
        Job::start(move |reporter| {
            reporter.send_board(spec.generate(&model).map_err(errors::of_library)?.into());
            Ok(())
        })
    }

    fn pieces_of_numbers(&self, rows: Vec<Vec<i64>>) -> PyResult<String> {
        frontend::pieces_of_numbers(&self.0, &rows).map_err(errors::of_library)
    }
}

#[pyfunction]
pub fn model_names() -> Vec<&'static str> {
    gridproof::Model::embedded_names().collect()
}
