//! A table's formats, and its comparison with a b-file.

use std::sync::Arc;

use gridproof::BFile;
use gridproof::frontend::StoredTable;
use pyo3::prelude::*;

use crate::errors::{choice, of_library};
use crate::model::Model;
use crate::options::{self, question};
use crate::source::Source;

#[pyclass(frozen, module = "gridproof._native")]
pub struct Table(StoredTable);

#[pymethods]
impl Table {
    #[new]
    fn new(
        model: &Model,
        sizes: &str,
        index: Option<&str>,
        asked: Option<&str>,
        terms: &str,
    ) -> PyResult<Self> {
        let sizes = options::sizes(sizes, index)?;
        StoredTable::new(Arc::clone(&model.0), sizes, question(asked), terms)
            .map(Self)
            .map_err(of_library)
    }

    fn format(&self, format: &str) -> PyResult<String> {
        self.0.format(choice("format", format)?).map_err(of_library)
    }

    fn compare(&self, published: Source) -> PyResult<Vec<String>> {
        let published = match published {
            Source::Text(text) => BFile::parse(&text),
            Source::File(path) => BFile::from_file(path),
        };
        let published = published.map_err(of_library)?;
        Ok(self
            .0
            .terms
            .iter()
            .map(|term| format!("{:?}", published.compare(term)).to_lowercase())
            .collect())
    }
}
