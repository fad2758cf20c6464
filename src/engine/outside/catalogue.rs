//! The outside solvers that have a name: three that are known, and those of the user's solvers file.

use std::collections::BTreeMap;
use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::precision::{self, Magnitude};
use super::{Definition, Dialect};
use crate::engine::{Family, registry};
use crate::export::Format;
use crate::text;

/// The environment variable that names the solvers file.
const FILE_VARIABLE: &str = "GRIDPROOF_SOLVERS";

pub(crate) const KNOWN_NAMES: [&str; 3] = ["highs", "scip", "clasp"];

pub(crate) struct Catalogue {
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
        let [highs, scip, clasp] = KNOWN_NAMES;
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
        let highs = ilp(highs, Dialect::Highs, precision::HIGHS);
        Self { definitions: vec![highs, ilp(scip, Dialect::Scip, precision::SCIP), clasp] }
    }

    /// Where the solvers file is looked for. The current folder is no such place: the file runs programs.
    pub fn file() -> Option<PathBuf> {
        let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let settings = || set("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
        set(FILE_VARIABLE).or_else(|| Some(settings()?.join("gridproof/solvers.toml")))
    }

    /// The solvers of the solvers file, which need not exist unless it was named.
    pub fn of_the_user() -> Result<Self, String> {
        let was_named = env::var_os(FILE_VARIABLE).is_some_and(|value| !value.is_empty());
        let Some(file) = Self::file().filter(|file| was_named || file.exists()) else {
            return Ok(Self { definitions: Vec::new() });
        };
        let text = text::read_file(&file)
            .map_err(|cause| format!("cannot read the solvers file {}: {cause}", file.display()))?;
        Self::parse(&text, &file)
    }

    pub(super) fn parse(text: &str, file: &Path) -> Result<Self, String> {
        let fault = |span: Range<usize>, cause: &str| {
            let line = 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
            format!("{}:{line}: {cause}", file.display())
        };
        let entries: BTreeMap<Spanned<String>, Entry> = toml::from_str(text)
            .map_err(|error| fault(error.span().unwrap_or_default(), error.message()))?;
        let definitions = entries.into_iter().map(|(name, entry)| {
            entry.define(name, file).map_err(|(span, cause)| fault(span, cause))
        });
        Ok(Self { definitions: definitions.collect::<Result<_, _>>()? })
    }
}

impl Entry {
    fn define(
        self,
        name: Spanned<String>,
        file: &Path,
    ) -> Result<Definition, (Range<usize>, &'static str)> {
        let (span, name) = (name.span(), name.into_inner());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_+".contains(c);
        if name.is_empty() || !name.chars().all(is_plain) {
            return Err((span, "a solver's name has only letters, digits, `-`, `_` and `+`"));
        }
        if name == "all" || registry::fixed_names().any(|taken| taken == name) {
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
