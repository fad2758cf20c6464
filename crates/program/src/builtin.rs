//! How a family lists its engines.

use std::sync::Arc;

use crate::{Engine, Family, OptionSpec, Options};

/// A built-in engine, before its options are chosen.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub name: &'static str,
    pub family: Family,
    pub summary: &'static str,
    pub options: &'static [OptionSpec],
    /// Whether `--engine all` runs it.
    pub in_all: bool,
    /// Takes the name to show, which includes the options as they were written.
    pub build: fn(String, &Options) -> Arc<dyn Engine>,
}

impl Builtin {
    /// The engine that `spec`, such as `sat:search=linear`, asks for. `None` if `spec` names another.
    pub fn configure(&self, spec: &str) -> Option<Result<Arc<dyn Engine>, String>> {
        let mut pieces = spec.split(':');
        pieces.next().filter(|&name| name == self.name)?;
        Some(match Options::parse(self.options, pieces) {
            Ok(options) => Ok((self.build)(spec.to_owned(), &options)),
            Err(cause) => Err(format!("engine `{}`: {cause}", self.name)),
        })
    }
}
