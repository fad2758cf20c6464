//! The engines that can be asked for by name.

use std::sync::Arc;

use super::{Engine, Family, OptionSpec, Options, native};

/// A built-in engine, before its options are chosen.
#[derive(Clone, Copy)]
pub(crate) struct Builtin {
    pub name: &'static str,
    pub family: Family,
    pub summary: &'static str,
    pub options: &'static [OptionSpec],
    /// Whether `--engine all` runs it.
    pub in_all: bool,
    /// Takes the name to show, which includes the options as they were written.
    pub build: fn(String, &Options) -> Arc<dyn Engine>,
}

/// An engine was asked for that does not exist, or with options that it does not have.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownEngine(String);

/// In the order in which their solutions are preferred.
pub(crate) fn builtins() -> impl Iterator<Item = &'static Builtin> {
    native::BUILTINS.iter()
}

/// The engine that `spec` names, such as `sat` or `backtrack:symmetry=off`.
pub fn by_name(spec: &str) -> Result<Arc<dyn Engine>, UnknownEngine> {
    let mut pieces = spec.split(':');
    let name = pieces.next().unwrap_or_default();
    let builtin = builtins()
        .find(|builtin| builtin.name == name)
        .ok_or_else(|| UnknownEngine(format!("there is no engine `{name}`")))?;
    let options = Options::parse(builtin.options, pieces)
        .map_err(|cause| UnknownEngine(format!("engine `{name}`: {cause}")))?;
    Ok((builtin.build)(spec.to_owned(), &options))
}

/// The engines that `--engine all` runs.
pub fn all() -> Vec<Arc<dyn Engine>> {
    builtins().filter(|builtin| builtin.in_all).flat_map(|builtin| by_name(builtin.name)).collect()
}
