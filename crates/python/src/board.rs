//! A board, and the pictures of a result on it.

use std::io;
use std::sync::Arc;

use gridproof::frontend::Shown;
use gridproof::{Error, InputFormat};
use pyo3::prelude::*;

use crate::errors;
use crate::model::Model;

#[pyclass(frozen, module = "gridproof._native")]
pub struct Board(pub Arc<gridproof::Board>);

impl From<gridproof::Board> for Board {
    fn from(board: gridproof::Board) -> Self {
        Self(board.into())
    }
}

impl Board {
    fn show<T: Send>(
        &self,
        py: Python<'_>,
        (model, record): (&Model, &str),
        show: impl FnOnce(&Shown<'_>) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        py.detach(|| show(&Shown::new(&model.0, &self.0, record)?)).map_err(errors::of_library)
    }
}

#[pymethods]
impl Board {
    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.cols())
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn cells(&self) -> Vec<Vec<String>> {
        let row = |row| (0..self.0.cols()).map(|col| self.0.text(self.0.cell(row, col))).collect();
        (0..self.0.rows()).map(row).collect()
    }

    /// A file that holds it with the numbers of its header, and that file's layout.
    fn file(&self, model: &Model) -> io::Result<(String, &str)> {
        let has_header = !self.0.settings().is_empty() || model.0.has_parts();
        let format = if has_header { InputFormat::Judge } else { InputFormat::Grid };
        let layout = if has_header && !model.0.has_parts() { "judge" } else { "stored" };
        let mut writer = model.0.board_writer(Vec::new(), format, 1)?;
        writer.write(&self.0, self.0.settings())?;
        Ok((String::from_utf8_lossy(&writer.finish()?).into_owned(), layout))
    }

    fn draw(&self, py: Python<'_>, model: &Model, record: &str, style: &str) -> PyResult<String> {
        self.show(py, (model, record), |shown| match style {
            "svg" => shown.svg(),
            "plain" => shown.plain_svg(),
            "tikz" => shown.tikz(),
            "grid" => shown.grid(),
            "competition" => shown.competition_output(),
            "report" => shown.report(record),
            _ => Ok(shown.text()),
        })
    }

    fn numbers(
        &self,
        py: Python<'_>,
        model: &Model,
        record: &str,
        piece: Option<&str>,
    ) -> PyResult<Vec<i64>> {
        self.show(py, (model, record), |shown| shown.numbers(piece))
    }
}
