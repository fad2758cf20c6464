//! The engines that can be asked for by name.

use std::sync::Arc;

use super::{Engine, Family, OptionSpec, Options, ilp, native, sat};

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

/// An engine that is built in only with a cargo feature.
pub(crate) struct Optional {
    pub name: &'static str,
    feature: &'static str,
    needs: &'static str,
}

pub(crate) const OPTIONAL: &[Optional] = &[
    Optional { name: "sat-cadical", feature: "cadical", needs: "g++" },
    Optional { name: "ilp-highs", feature: "highs", needs: "cmake, g++ and libclang" },
];

impl Optional {
    pub fn advice(&self) -> String {
        format!("build gridproof with `--features {}`, which needs {}", self.feature, self.needs)
    }
}

/// An engine was asked for that does not exist, or with options that it does not have.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownEngine(String);

/// In the order in which their solutions are preferred.
pub(crate) fn builtins() -> impl Iterator<Item = &'static Builtin> {
    native::BUILTINS.iter().chain(sat::BUILTINS).chain(ilp::BUILTINS)
}

/// The engine that `spec` names, such as `sat` or `backtrack:symmetry=off`.
pub fn by_name(spec: &str) -> Result<Arc<dyn Engine>, UnknownEngine> {
    let mut pieces = spec.split(':');
    let name = pieces.next().unwrap_or_default();
    let builtin = builtins().find(|builtin| builtin.name == name).ok_or_else(|| unknown(name))?;
    let options = Options::parse(builtin.options, pieces)
        .map_err(|cause| UnknownEngine(format!("engine `{name}`: {cause}")))?;
    Ok((builtin.build)(spec.to_owned(), &options))
}

fn unknown(name: &str) -> UnknownEngine {
    if let Some(optional) = OPTIONAL.iter().find(|optional| optional.name == name) {
        return UnknownEngine(format!("engine `{name}` is not built in; {}", optional.advice()));
    }
    let names = builtins().map(|builtin| builtin.name).chain(OPTIONAL.iter().map(|each| each.name));
    let distances = names.map(|known| (strsim::damerau_levenshtein(name, known), known));
    UnknownEngine(match distances.min_by_key(|&(distance, _)| distance) {
        Some((distance, nearest)) if distance <= 1 + name.len() / 3 => {
            format!("there is no engine `{name}`; did you mean `{nearest}`?")
        }
        _ => format!("there is no engine `{name}`; `gridproof engines` lists them"),
    })
}

/// The engines that `--engine all` runs.
pub fn all() -> Vec<Arc<dyn Engine>> {
    builtins().filter(|builtin| builtin.in_all).flat_map(|builtin| by_name(builtin.name)).collect()
}
