//! The outside solvers that have a name: four that are known, and those of the user's solvers file.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use gridproof_program::Family;
use serde::Deserialize;
use toml::Spanned;

use super::precision::{self, Magnitude};
use super::{Definition, Dialect};
use crate::export::Format;

pub const KNOWN_NAMES: [&str; 4] = ["highs", "scip", "clasp", "cp-sat"];

pub struct Catalogue {
    pub definitions: Vec<Definition>,
}

/// One table of the solvers file.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    command: Spanned<Vec<String>>,
    format: Spanned<Format>,
    family: Option<Family>,
    version: Option<String>,
    largest_weight: Option<i64>,
    largest_sum: Option<i64>,
}

impl Catalogue {
    pub fn known() -> Self {
        let [highs, scip, clasp, cp_sat] = KNOWN_NAMES;
        let ilp = |name: &str, dialect, largest| Definition {
            name: name.into(),
            family: Family::Ilp,
            advice: format!("install conda-forge's package `{name}`"),
            command: name.into(),
            arguments: Vec::new(),
            dialect,
            largest,
            version: None,
        };
        let arguments = ["--quiet=1", "--opt-strategy=usc,disjoint", "--seed={seed}", "{file}"];
        let clasp = Definition {
            family: Family::Sat,
            advice: "install Debian's or Ubuntu's package `clasp`".into(),
            arguments: arguments.map(String::from).into(),
            ..ilp(clasp, Dialect::Competition(Format::Opb), precision::CLASP)
        };
        let cp_sat = Definition {
            family: Family::Sat,
            advice: "install the Python package with `pip install 'gridproof[cpsat]'`".into(),
            command: "gridproof-cp-sat".into(),
            arguments: ["{file}", "{seed}", "{threads}"].map(String::from).into(),
            ..ilp(cp_sat, Dialect::CpSat, precision::CP_SAT)
        };
        let highs = ilp(highs, Dialect::Highs, precision::HIGHS);
        Self { definitions: vec![highs, ilp(scip, Dialect::Scip, precision::SCIP), clasp, cp_sat] }
    }

    /// Reads the text of a solvers file, whose solvers may not have the names of `engines`.
    pub fn parse(text: &str, file: &Path, engines: &[&str]) -> Result<Self, String> {
        let fault = |span: Range<usize>, cause: &str| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            format!("{}:{line}: {cause}", file.display())
        };
        let entries: BTreeMap<Spanned<String>, Entry> = toml::from_str(text)
            .map_err(|error| fault(error.span().unwrap_or_default(), error.message()))?;
        let definitions = entries.into_iter().map(|(name, entry)| {
            entry.define(name, file, engines).map_err(|(span, cause)| fault(span, cause))
        });
        Ok(Self { definitions: definitions.collect::<Result<_, _>>()? })
    }
}

impl Entry {
    fn define(
        self,
        name: Spanned<String>,
        file: &Path,
        engines: &[&str],
    ) -> Result<Definition, (Range<usize>, &'static str)> {
        let (span, name) = (name.span(), name.into_inner());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_+".contains(c);
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err((span, "a solver's name has only letters, digits, `-`, `_` and `+`"));
        }
        if name == "all" || engines.iter().chain(&KNOWN_NAMES).any(|&taken| taken == name) {
            return Err((span, "gridproof has an engine of this name; choose another"));
        }
        let format = *self.format.get_ref();
        if matches!(format, Format::Lp | Format::Cnf) {
            return Err((
                self.format.span(),
                "a solver's format is `opb`, `opb2024`, `wcnf` or `wcnf2022`",
            ));
        }
        let Some((program, arguments)) = self.command.get_ref().split_first() else {
            return Err((self.command.span(), "`command` needs at least the program to run"));
        };
        let mut arguments = arguments.to_vec();
        let version = self.version.unwrap_or_else(|| self.command.get_ref().join(" "));
        if !arguments.iter().any(|argument| argument.contains("{file}")) {
            arguments.push("{file}".into());
        }
        let folder = file.parent().filter(|_| program.contains('/')).unwrap_or("".as_ref());
        let [number, sum] = [self.largest_weight, self.largest_sum].map(|n| n.unwrap_or(i64::MAX));
        Ok(Definition {
            name,
            family: self.family.unwrap_or(Family::Sat),
            advice: format!("check `command` in {}", file.display()),
            command: folder.join(program).into(),
            arguments,
            dialect: Dialect::Competition(format),
            largest: Magnitude { number, row_sum: sum, cost_sum: sum },
            version: Some(version),
        })
    }
}
