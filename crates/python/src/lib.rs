//! `gridproof._native`: the library's calls with Python's types. Results cross as the JSON that the command prints.

mod arrays;
mod board;
mod engine;
mod errors;
mod experiment;
mod job;
mod model;
mod options;
mod solver;
mod source;
mod table;
mod worker;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::board::Board;
    #[pymodule_export]
    use crate::engine::{Request, engine_names};
    #[pymodule_export]
    use crate::experiment::{read_results, run_experiment, write_report};
    #[pymodule_export]
    use crate::job::Job;
    #[pymodule_export]
    use crate::model::{Model, model_names};
    #[pymodule_export]
    use crate::solver::Solver;
    #[pymodule_export]
    use crate::source::read_text;
    #[pymodule_export]
    use crate::table::Table;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
