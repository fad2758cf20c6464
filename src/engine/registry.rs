//! The engines that can be asked for by name.

use std::path::PathBuf;
use std::sync::Arc;

use gridproof_host::isolate::{self, Isolated};
use gridproof_host::outside::{Catalogue, Definition, KNOWN_NAMES};
use gridproof_host::veripb::Checker;
use gridproof_program::{Builtin, Engine, Family};
use gridproof_puzzle::text;

use super::solvers_file;
use crate::error::{Error, unchecked};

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
    gridproof_native::BUILTINS.iter().chain(gridproof_sat::BUILTINS).chain(gridproof_ilp::BUILTINS)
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
    Isolation::default().by_name(spec)
}

/// The engines that `--engine all` runs.
pub fn all() -> Vec<Arc<dyn Engine>> {
    Isolation::default().all()
}

/// Where built-in engines run. By default that is this process, and they keep to their limits themselves.
#[derive(Clone, Debug, Default)]
pub struct Isolation {
    executable: Option<PathBuf>,
}

impl Isolation {
    /// Large programs go to a child process, which is killed at a limit and cannot take this one down.
    /// `executable` is the `gridproof` program, of the same version as this library. It also checks certificates.
    pub fn through(executable: impl Into<PathBuf>) -> Self {
        Self { executable: Some(executable.into()) }
    }

    /// As [`by_name`].
    pub fn by_name(&self, spec: &str) -> Result<Arc<dyn Engine>, UnknownEngine> {
        let name = spec.split(':').next().unwrap_or_default();
        let Some(engine) = in_process(spec) else {
            return outside(name, spec).map_err(UnknownEngine);
        };
        let engine = engine.map_err(UnknownEngine)?;
        let Some(executable) = self.executable.clone().filter(|_| name != "matching") else {
            return Ok(engine);
        };
        let first_try = (name == "auto").then(|| by_name("matching")).transpose()?;
        Ok(Arc::new(Isolated { engine, first_try, executable }))
    }

    pub(crate) fn checker(&self) -> Result<Checker, Error> {
        Checker::find(self.executable.as_deref()).map_err(unchecked)
    }

    pub(crate) fn native(&self, name: &str) -> Arc<dyn Engine> {
        self.by_name(name).expect("the native engines are always built in")
    }

    /// As [`all`].
    pub fn all(&self) -> Vec<Arc<dyn Engine>> {
        let chosen = builtins().filter(|builtin| builtin.in_all);
        chosen.flat_map(|builtin| self.by_name(builtin.name)).collect()
    }
}

/// The child's side of [`Isolation`].
pub(crate) fn serve() -> Result<(), String> {
    isolate::serve(|spec| in_process(spec).unwrap_or_else(|| Err(unknown(spec, &[]))))
}

/// `None` if no built-in engine has that name.
fn in_process(spec: &str) -> Option<Result<Arc<dyn Engine>, String>> {
    builtins().find_map(|builtin| builtin.configure(spec))
}

fn outside(name: &str, spec: &str) -> Result<Arc<dyn Engine>, String> {
    if let Some(optional) = OPTIONAL.iter().find(|optional| optional.name == name) {
        return Err(format!("engine `{name}` is not built in; {}", optional.advice()));
    }
    let definitions = if KNOWN_NAMES.contains(&name) {
        Catalogue::known().definitions
    } else {
        solvers_file::read()?
    };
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
