//! VeriPB's verdict on a proof about a program, through a writer of formulas that shares nothing with the product's.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use gridproof_program::{Program, Relation, Var};

use crate::tool_or_skip;

/// Without VeriPB, the test that needs it says so and is skipped.
pub fn is_installed() -> bool {
    tool_or_skip(which::which("veripb").map_err(|_| "veripb is not on the PATH")).is_some()
}

/// The line with the verdict, or all that VeriPB printed if it refuses the proof.
pub fn verdict(program: &Program, proof: &[u8]) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["program.opb", "proof.pbp"].map(|name| folder.path().join(name));
    fs::write(&paths[0], formula(program)).unwrap();
    fs::write(&paths[1], proof).unwrap();
    let ended = Command::new("veripb").args(&paths).env("RUST_BACKTRACE", "0").output().unwrap();
    let printed = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
    let is_accepted = ended.status.success() && !printed.to_lowercase().contains("warning");
    let verdict = printed.lines().find(|line| line.starts_with("s ")).filter(|_| is_accepted);
    verdict.map(String::from).ok_or(printed)
}

fn formula(program: &Program) -> String {
    let sum = |terms: &mut dyn Iterator<Item = (Var, i64)>| -> String {
        terms.map(|(var, weight)| format!("{weight} x{} ", var.index() + 1)).collect()
    };
    let costs = program.costs().iter().enumerate().filter(|(_, cost)| **cost != 0);
    let mut text = format!("min: {};\n", sum(&mut costs.map(|(at, &cost)| (Var::new(at), cost))));
    for row in program.rows() {
        let sign = if row.relation() == Relation::AtMost { -1 } else { 1 };
        let relation = if row.relation() == Relation::Equal { "=" } else { ">=" };
        let terms = sum(&mut row.terms().map(|(var, weight)| (var, sign * weight)));
        writeln!(text, "{terms}{relation} {};", sign * row.rhs()).unwrap();
    }
    text
}
