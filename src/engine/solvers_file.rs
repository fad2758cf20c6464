//! The file in which a user names outside solvers.

use std::env;
use std::path::PathBuf;

use gridproof_host::outside::{Catalogue, Definition};
use gridproof_puzzle::text;

use super::registry::fixed_names;

/// The environment variable that names the file.
const FILE_VARIABLE: &str = "GRIDPROOF_SOLVERS";

/// Where it is looked for. The current folder is no such place: the file runs programs.
pub(crate) fn path() -> Option<PathBuf> {
    let set = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let settings = || set("XDG_CONFIG_HOME").or_else(|| Some(env::home_dir()?.join(".config")));
    set(FILE_VARIABLE).or_else(|| Some(settings()?.join("gridproof/solvers.toml")))
}

/// Its solvers. It need not exist unless it was named.
pub(crate) fn read() -> Result<Vec<Definition>, String> {
    let was_named = env::var_os(FILE_VARIABLE).is_some_and(|value| !value.is_empty());
    let Some(file) = path().filter(|file| was_named || file.exists()) else {
        return Ok(Vec::new());
    };
    let text = text::read_file(&file)
        .map_err(|cause| format!("cannot read the solvers file {}: {cause}", file.display()))?;
    Ok(Catalogue::parse(&text, &file, &Vec::from_iter(fixed_names()))?.definitions)
}
