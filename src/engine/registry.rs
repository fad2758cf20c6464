//! The engines that can be asked for by name.

use std::sync::Arc;

use super::outside::{Catalogue, Definition, KNOWN_NAMES};
use super::{Engine, Family, OptionSpec, Options, ilp, isolate, native, sat};
use crate::text;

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
    pub family: Family,
    feature: &'static str,
    needs: &'static str,
}

pub(crate) const OPTIONAL: &[Optional] = &[
    Optional { name: "sat-cadical", family: Family::Sat, feature: "cadical", needs: "g++" },
    Optional {
        name: "ilp-highs",
        family: Family::Ilp,
        feature: "highs",
        needs: "cmake, g++ and libclang",
    },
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

/// Every name that means an engine without a solvers file, whether or not it can run here.
pub(super) fn fixed_names() -> impl Iterator<Item = &'static str> {
    let names = builtins().map(|builtin| builtin.name);
    names.chain(OPTIONAL.iter().map(|optional| optional.name)).chain(KNOWN_NAMES)
}

/// The engine that `spec` names, such as `sat`, `backtrack:symmetry=off` or `scip`.
///
/// A name that is not built in is looked up among the outside solvers: those that gridproof knows, and
/// those of the user's solvers file.
pub fn by_name(spec: &str) -> Result<Arc<dyn Engine>, UnknownEngine> {
    let name = spec.split(':').next().unwrap_or_default();
    if builtins().all(|builtin| builtin.name != name) {
        return outside(name, spec).map_err(UnknownEngine);
    }
    let engine = in_process(spec)?;
    Ok(match name {
        "matching" => engine,
        "auto" => isolate::if_enabled(engine, Some(in_process("matching")?)),
        _ => isolate::if_enabled(engine, None),
    })
}

/// A built-in engine that never starts a child process.
pub(super) fn in_process(spec: &str) -> Result<Arc<dyn Engine>, UnknownEngine> {
    let mut pieces = spec.split(':');
    let name = pieces.next().unwrap_or_default();
    let builtin = builtins()
        .find(|builtin| builtin.name == name)
        .ok_or_else(|| UnknownEngine(unknown(name, &[])))?;
    let options = Options::parse(builtin.options, pieces)
        .map_err(|cause| UnknownEngine(format!("engine `{name}`: {cause}")))?;
    Ok((builtin.build)(spec.to_owned(), &options))
}

fn outside(name: &str, spec: &str) -> Result<Arc<dyn Engine>, String> {
    if let Some(optional) = OPTIONAL.iter().find(|optional| optional.name == name) {
        return Err(format!("engine `{name}` is not built in; {}", optional.advice()));
    }
    let Catalogue { definitions } =
        if KNOWN_NAMES.contains(&name) { Catalogue::known() } else { Catalogue::of_the_user()? };
    let definition = definitions.iter().find(|definition| definition.name == name);
    let definition = definition.ok_or_else(|| unknown(name, &definitions))?;
    if spec != name {
        return Err(format!("engine `{name}`: it takes no options"));
    }
    Ok(Arc::new(definition.locate().map_err(|cause| format!("engine `{name}`: {cause}"))?))
}

fn unknown(name: &str, of_the_user: &[Definition]) -> String {
    let mut names: Vec<&str> = fixed_names().collect();
    names.extend(of_the_user.iter().map(|definition| definition.name.as_str()));
    let shown = text::excerpt(name);
    match text::nearest(name, names) {
        Some(nearest) => format!("there is no engine `{shown}`; did you mean `{nearest}`?"),
        None => format!("there is no engine `{shown}`; `gridproof engines` lists them"),
    }
}

/// The engines that `--engine all` runs.
pub fn all() -> Vec<Arc<dyn Engine>> {
    builtins().filter(|builtin| builtin.in_all).flat_map(|builtin| by_name(builtin.name)).collect()
}
