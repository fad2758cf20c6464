//! `gridproof engines`: what is built in, what was found, and how to get the rest.

use std::fmt::Write as _;

use gridproof_host::outside::{Catalogue, Definition};
use gridproof_program::Builtin;

use crate::cli::{Exit, Refusal, output};
use crate::engine::registry::{OPTIONAL, builtins};
use crate::engine::{Engine, Family, solvers_file};

pub(super) fn run() -> Result<Exit, Refusal> {
    let mut text = String::from("Built in (* runs with --engine all):\n");
    for builtin in builtins() {
        let name = format!("{}{}", builtin.name, if builtin.in_all { " *" } else { "" });
        entry(&mut text, &name, builtin.family, builtin.summary);
    }

    let mut missing = String::new();
    for optional in OPTIONAL.iter().filter(|each| builtins().all(|built| built.name != each.name)) {
        entry(&mut missing, optional.name, optional.family, &optional.advice());
    }
    let mut found = String::new();
    let of_the_user = solvers_file::read().map_err(Refusal)?;
    for definition in Catalogue::known().definitions.iter().chain(&of_the_user) {
        let Definition { name, family, advice, .. } = definition;
        match definition.locate() {
            Ok(solver) => {
                let version = solver.backend().unwrap_or_else(|| "version unknown".into());
                let note = format!("{version} ({})", solver.executable.display());
                entry(&mut found, name, *family, &note);
            }
            Err(_) => entry(&mut missing, name, *family, advice),
        }
    }
    for (title, list) in [("Outside solvers found", found), ("Not available", missing)] {
        if !list.is_empty() {
            let _ = write!(text, "\n{title}:\n{list}");
        }
    }
    if let Some(file) = solvers_file::path() {
        let _ = writeln!(text, "\nAdd any OPB or MaxSAT solver in {}", file.display());
    }
    options(&mut text);
    output::print_all(text)
}

fn entry(text: &mut String, name: &str, family: Family, note: &str) {
    let family = format!("{family:?}").to_lowercase();
    let _ = writeln!(text, "  {name:14} {family:7} {note}");
}

/// Engines with the same options share a list.
fn options(text: &mut String) {
    text.push_str(
        "\nOptions are written NAME:key=value:key=value. The first value is the default.\n",
    );
    let with_options: Vec<&Builtin> = builtins().filter(|each| !each.options.is_empty()).collect();
    for alike in with_options.chunk_by(|a, b| a.options == b.options) {
        let names: Vec<&str> = alike.iter().map(|builtin| builtin.name).collect();
        let _ = writeln!(text, "\n{}:", names.join(", "));
        for option in alike[0].options {
            let mut choices = format!("{}={}", option.key, option.values.join("|"));
            if choices.len() > 22 {
                choices = format!("{choices}\n{:24}", "");
            }
            let _ = writeln!(text, "  {choices:22} {}", option.help);
        }
    }
}
