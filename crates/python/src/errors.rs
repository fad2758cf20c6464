//! The library's errors as the package's exceptions.

use std::fmt::Display;
use std::io;

use clap::ValueEnum;
use gridproof::ErrorKind;
use gridproof::frontend::Misread;
use gridproof_puzzle::text::excerpt;
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(gridproof._errors, Error);
import_exception!(gridproof._errors, InputError);
import_exception!(gridproof._errors, ModelError);
import_exception!(gridproof._errors, BoardError);
import_exception!(gridproof._errors, CheckError);
import_exception!(gridproof._errors, UnprovedError);

pub fn bad_input(cause: impl Display) -> PyErr {
    InputError::new_err(cause.to_string())
}

pub fn of_library(error: impl Into<gridproof::Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    match error.kind() {
        ErrorKind::Stopped(_) | ErrorKind::Unproved => UnprovedError::new_err(message),
        ErrorKind::Refuted => CheckError::new_err(message),
        ErrorKind::TooLarge | ErrorKind::BadInput => InputError::new_err(message),
        ErrorKind::Io(kind) => io::Error::new(kind, message).into(),
        _ => Error::new_err(message),
    }
}

pub fn of_model(error: gridproof::ModelError) -> PyErr {
    ModelError::new_err((error.to_string(), error.line(), error.column()))
}

pub fn of_board(Misread { message, fault }: Misread) -> PyErr {
    BoardError::new_err((message, fault.line, fault.column))
}

/// One of the words that the command line takes for a choice.
pub fn choice<T: ValueEnum>(noun: &str, word: &str) -> PyResult<T> {
    T::from_str(word, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names = Vec::from_iter(values.map(|it| it.get_name().to_owned())).join(", ");
        bad_input(format!("`{}` is no {noun}; choose from {names}", excerpt(word)))
    })
}
