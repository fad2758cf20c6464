//! What VeriPB cannot check of a program with graphs: that each further row is a cut, and that the solution meets them.
//!
//! Every solution meets every cut, so a lower bound of the formula is one of the program. A solution of that
//! cost then makes it the optimum.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use gridproof_program::{Assignment, Demand, Limit, Literal, Meter, Program, Var};
use rustc_hash::FxHashMap;

use super::certificate::unread;
use crate::Error;

/// The most that a conclusion takes for each variable, and for all else up to the end of the proof.
const BYTES_PER_LITERAL: usize = 32;
const BYTES_OF_FOOTER: usize = 4096;

/// Whether `Σ weight·variable >= rhs`, with its variables in order, is the clause of a cut. It names no nodes, so it does
/// not depend on how a release numbers them.
pub(super) fn is_cut(
    program: &Program,
    (terms, rhs): (&[(Var, i64)], i64),
    meter: &mut Meter<'_>,
) -> Result<bool, Limit> {
    let is_clause = terms.is_sorted_by(|one, next| one.0 < next.0)
        && terms.iter().all(|term| term.1.abs() == 1)
        && rhs == 1 - terms.iter().filter(|term| term.1 < 0).count() as i64;
    if !is_clause {
        return Ok(false);
    }
    let clause: Vec<_> =
        terms.iter().map(|&(var, weight)| Literal { var, value: weight > 0 }).collect();
    // If the clause were false, some graph would be broken.
    let value =
        |var| clause.binary_search_by_key(&var, |it| it.var).ok().map(|at| !clause[at].value);
    for graph in program.graphs() {
        meter.spend(graph.size())?;
        if graph.is_refuted(|item| graph.value(item, value)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Refuses a proof unless it concludes with a solution of the whole program that has this cost. That solution is judged
/// afresh, so it does not matter whether VeriPB reads the same one.
pub(super) fn check_solution(
    proof: &Path,
    (program, names): (&Program, &FxHashMap<String, Var>),
    cost: i64,
) -> Result<(), Error> {
    let end = File::open(proof).and_then(|mut file| read_conclusion(&mut file, names.len()));
    let end = end.map_err(|cause| unread(proof, cause))?;
    let conclusion = end.rsplit_once("conclusion").and_then(|(_, rest)| rest.split(';').next());
    let words =
        conclusion.unwrap_or_default().split(|it: char| it == ':' || it.is_ascii_whitespace());
    let mut solution = Assignment::all_false(program.num_vars());
    let vars =
        words.filter_map(|word| names.get(word)).filter(|var| var.index() < program.num_vars());
    vars.for_each(|&var| solution[var] = true);
    let fault = if let Some(graph) = program.graphs().iter().find(|graph| !graph.holds(&solution)) {
        match graph.demand() {
            Demand::Connected => "the solution in its conclusion is not connected",
            Demand::Acyclic => "the solution in its conclusion has a cycle",
            Demand::Gates => "the solution in its conclusion says what is not so of a group",
        }
    } else if !program.accepts(&solution) || program.cost(&solution) != cost {
        "its conclusion does not give an optimal solution"
    } else {
        return Ok(());
    };
    Err(Error::refuted(format!("{}: {fault}", proof.display())))
}

/// Enough of a proof's end to hold its conclusion.
pub(super) fn read_conclusion(file: &mut File, num_vars: usize) -> io::Result<String> {
    let (len, mut bytes) = (BYTES_OF_FOOTER + BYTES_PER_LITERAL * num_vars, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(len as u64)))?;
    file.take(len as u64).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
