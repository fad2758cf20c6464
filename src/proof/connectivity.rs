//! What VeriPB cannot check of a program with graphs: that each further row is a cut, and that the solution is connected.
//!
//! Every solution meets every cut, so a lower bound of the formula is one of the program. A connected solution of that
//! cost then makes it the optimum.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use gridproof_program::{Assignment, Cut, Graph, Limit, Literal, Meter, Program, Var};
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
    for (place, graph) in program.graphs().iter().enumerate() {
        if is_cut_of(place, graph, &clause, meter)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// If the clause were false, some nodes would be absent and some present. The former must part two of the latter.
fn is_cut_of(
    place: usize,
    graph: &Graph,
    clause: &[Literal],
    meter: &mut Meter<'_>,
) -> Result<bool, Limit> {
    let holds = |literal: Literal| clause.binary_search(&literal).is_ok();
    let (mut separator, mut present, mut always) = (Vec::new(), Vec::new(), Vec::new());
    meter.spend(graph.nodes().len())?;
    for (at, &node) in (0..).zip(graph.nodes()) {
        match node {
            None => always.push(at),
            Some(literal) if holds(literal) => separator.push(at),
            Some(literal) if holds(!literal) => present.push(at),
            Some(_) => {}
        }
    }
    let mut ends = present.into_iter().chain(always);
    let Some(from) = ends.next() else { return Ok(false) };
    let mut cut = Cut { graph: place, from, to: from, separator };
    for to in ends {
        meter.spend(graph.nodes().len())?;
        cut.to = to;
        if graph.is_cut_by(&cut) {
            return Ok(graph.clause(&cut).is_some_and(|own| own.into_iter().all(holds)));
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
    let fault = if !program.graphs().iter().all(|graph| graph.holds(&solution)) {
        "the solution in its conclusion is not connected"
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
