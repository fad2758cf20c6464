//! The certificate of a split board: a solution, a proof for each subproblem that it has none better, and a proof that
//! every assignment lies in some subproblem.
//!
//! Only the board's formula is stored. The checker adds each subproblem's rows to it, so no file can misstate them.

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use gridproof_host::export::write_certificate_opb;
use gridproof_host::files::{draft, hash, write_whole};
use gridproof_host::veripb::Checker;
use gridproof_program::elimination::Elimination;
use gridproof_program::{Assignment, Claim, Literal, Meter, Program, Request, Var};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::certificate::{unread, unwritten};
use super::legend::Legend;
use super::record::Record;
use super::{Certificate, Prover, Subject, connectivity, formula};
use crate::Error;
use crate::cube::{Cube, restrict};
use crate::error::unchecked;

/// A subproblem with its proof. Its variables are those of the formula, by their numbers.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Part {
    fixes: Cube,
    /// It has no solution that costs less. Without this, it has none at all.
    below: Option<i64>,
    /// Their clauses come next in its formula.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    eliminations: Vec<Elimination>,
    /// The clauses that its formula ends with.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    cuts: Vec<Cube>,
    /// The name of its file. Without one, VeriPB accepted the proof when it was written.
    pub proof: Option<String>,
}

/// What a record holds of a split board.
#[derive(Serialize, Deserialize)]
pub(super) struct Split {
    /// Its true variables.
    solution: Option<Cube>,
    subproblems: Vec<Part>,
}

/// What a durable run has for a certificate.
pub(crate) enum Evidence {
    Parts {
        solution: Option<Assignment>,
        parts: Vec<Part>,
        folder: PathBuf,
    },
    /// A solution that costs as little as any assignment can, whose ordinary proof is immediate.
    Cheapest(Assignment),
    Incomplete,
}

impl Split {
    pub fn is_linked(&self) -> bool {
        self.subproblems.iter().any(|part| !part.eliminations.is_empty())
    }
}

impl Part {
    /// Whether it shows that nothing in it beats the `best` cost.
    pub fn excludes_below(&self, best: Option<i64>) -> bool {
        self.below.is_none_or(|below| best.is_some_and(|best| best <= below))
    }
}

impl Prover {
    /// Proves that a subproblem has no solution below some cost. With limits for `checking`, no file is left.
    pub fn prove_part(
        &self,
        program: &Program,
        (fixes, below): (&Cube, Option<i64>),
        request: Request<'_>,
        checking: Option<Request<'_>>,
    ) -> Result<Part, Error> {
        let (mut part, folder) = (restrict(program, fixes, below), self.folder());
        let proof = self.prove(&part, Some(Claim::Infeasible.into()), Meter::new(request, 0))?;
        let cuts: Vec<_> =
            proof.relaxation.cuts.iter().map(|cut| Cube::of(cut.iter().copied())).collect();
        let (eliminations, mut name) = (proof.relaxation.eliminations.clone(), None);
        if let Some(request) = checking {
            let meter = Meter::new(request, 0);
            proof
                .relaxation
                .add_to(&mut part, &mut { meter })
                .map_err(|limit| Error::stopped(&meter, limit))?;
            let formula = draft(folder).and_then(|mut file| {
                write_certificate_opb(&part, None, meter, file.as_file_mut()).map(|()| file)
            });
            let formula = formula.map_err(|cause| unwritten(folder, &meter, cause))?;
            check_cuts(program, &cuts, |number| Some(Var::new(number - 1)), meter)?;
            refute(&self.isolation.checker()?, formula.path(), proof.file.path(), &request)?;
        } else {
            let path = folder.join(name.insert(
                hash(&format!("{:?} {below:?} {cuts:?} {eliminations:?}", fixes.0)) + ".pbp",
            ));
            let synced = proof.file.as_file().sync_data();
            let kept =
                synced.and_then(|()| proof.file.persist(&path).map_err(|failed| failed.error));
            kept.map_err(|cause| Error::cannot("write", &path, cause))?;
        }
        Ok(Part { fixes: fixes.clone(), below, eliminations, cuts, proof: name })
    }
}

/// Fails unless the proof shows that the formula has no solution.
fn refute(
    checker: &Checker,
    formula: &Path,
    proof: &Path,
    request: &Request<'_>,
) -> Result<(), Error> {
    fs::File::open(proof).map_err(|cause| unread(proof, cause))?;
    match checker.optimum(formula, proof, true, request).map_err(unchecked)? {
        None => Ok(()),
        Some(_) => Err(Error::refuted(format!(
            "{}: it finds a solution where there must be none",
            proof.display()
        ))),
    }
}

fn check_cuts(
    program: &Program,
    cuts: &[Cube],
    var_of: impl Fn(usize) -> Option<Var>,
    mut meter: Meter<'_>,
) -> Result<(), Error> {
    for Cube(cut) in cuts {
        let term = |it: &i32| Some((var_of(it.unsigned_abs() as usize)?, i64::from(it.signum())));
        let mut terms = cut.iter().map(term).collect::<Option<Vec<_>>>();
        terms.iter_mut().for_each(|terms| terms.sort_unstable());
        let is_cut =
            terms.map(|terms| connectivity::is_cut(program, (&terms, least_sum(cut)), &mut meter));
        if is_cut.transpose().map_err(|limit| Error::stopped(&meter, limit))? != Some(true) {
            return Err(Error::refuted(format!(
                "the clause {cut:?} is no cut of what must be connected"
            )));
        }
    }
    Ok(())
}

/// The right-hand side of a clause as a row.
fn least_sum(clause: &[i32]) -> i64 {
    1 - clause.iter().filter(|&&literal| literal < 0).count() as i64
}

fn write_clause(clause: &[i32], text: &mut String) {
    clause.iter().for_each(|it| _ = write!(text, "{:+} x{} ", it.signum(), it.unsigned_abs()));
    _ = writeln!(text, ">= {} ;", least_sum(clause));
}

fn negated(literals: &[i32]) -> Vec<i32> {
    literals.iter().map(|literal| literal.saturating_neg()).collect()
}

/// It says that an assignment lies in none of the subproblems.
fn cover_formula(parts: &[Part]) -> String {
    let mut text = "min: ;\n".to_owned();
    parts.iter().for_each(|part| write_clause(&negated(&part.fixes.0), &mut text));
    text
}

/// Rules out each beginning of a subproblem's literals, the longest first, and so at last the empty one.
fn cover_proof(parts: &[Part]) -> String {
    let beginnings =
        parts.iter().flat_map(|it| (1..it.fixes.0.len()).map(|end| &it.fixes.0[..end]));
    let mut beginnings: Vec<_> = beginnings.chain([&[][..]]).collect();
    beginnings.sort_unstable_by_key(|it| (std::cmp::Reverse(it.len()), *it));
    beginnings.dedup();
    let mut text = format!("pseudo-Boolean proof version 3.0\nf {};\n", parts.len());
    for beginning in &beginnings {
        text += "rup ";
        write_clause(&negated(beginning), &mut text);
    }
    let last = parts.len() + beginnings.len();
    text + &format!(
        "output NONE;\nconclusion BOUNDS INF : {last} INF;\nend pseudo-Boolean proof;\n"
    )
}

impl Certificate {
    /// The folder with the proofs of the subproblems, if the board was split.
    pub(crate) fn parts(&self) -> PathBuf {
        self.record.with_extension("parts")
    }

    /// Its `proof` is that of the cover. The record comes last, so that it never names what is not there.
    pub(crate) fn write_split(
        &self,
        subject: Subject<'_>,
        (solution, parts, source): (Option<&Assignment>, &[Part], &Path),
        meter: Meter<'_>,
    ) -> Result<(), Error> {
        let (program, folder) = (subject.ground.program(), self.parts());
        let split =
            Split { solution: solution.map(Cube::of_solution), subproblems: parts.to_vec() };
        let record = Record::of_split(subject, solution.map(|it| program.cost(it)), split);
        self.remove()?;
        let write = || -> io::Result<()> {
            fs::create_dir_all(&folder)?;
            for name in parts.iter().flat_map(|part| &part.proof) {
                let (from, to) = (source.join(name), folder.join(name));
                fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop))?;
            }
            let mut formula = draft(&folder)?;
            write_certificate_opb(
                program,
                Some(&Legend::new(subject)),
                meter.with_grace(),
                formula.as_file_mut(),
            )?;
            formula.persist(&self.formula)?;
            self.write_script()?;
            write_whole(&self.proof, cover_proof(parts))?;
            write_whole(&self.record, serde_json::to_string(&record)? + "\n")
        };
        write().map_err(|cause| unwritten(&folder, &meter, cause))
    }

    /// The least cost, and the number of subproblems whose proofs are gone and had to be taken on trust.
    pub(super) fn verify_split(
        &self,
        (record, Split { solution, subproblems }): (&Record, &Split),
        (subject, checker): (Subject<'_>, &Checker),
        meter: Meter<'_>,
    ) -> Result<(Option<i64>, usize), Error> {
        let program = &**subject.ground.program();
        let names = formula::compare(&self.formula, (subject, program), true, meter)?;
        let refuse = |cause: &str| Error::refuted(format!("{}: {cause}", self.record.display()));
        let places = formula::places(&names)
            .ok_or_else(|| refuse("the formula's variables are not numbered plainly"))?;
        self.compare_graphs(record, program, Some(&places))?;
        // The graphs alone, as the formula numbers their variables.
        let mut graphs = Program::default();
        graphs.add_vars(places.iter().map(|place| place.index() + 1).max().unwrap_or(0));
        program
            .graphs()
            .iter()
            .for_each(|it| graphs.add_graph(it.renamed(|var| places[var.index()])));
        let var_of = |number: usize| names.get(&format!("x{number}")).copied();
        let mut numbers =
            solution.iter().chain(subproblems.iter().map(|it| &it.fixes)).flat_map(|it| &it.0);
        if !numbers.all(|number| var_of(number.unsigned_abs() as usize).is_some()) {
            return Err(refuse("it names a variable that the formula lacks"));
        }
        let solution = solution.as_ref().map(|Cube(numbers)| {
            let mut solution = Assignment::all_false(program.num_vars());
            numbers
                .iter()
                .filter_map(|&it| var_of(it as usize))
                .for_each(|var| solution[var] = true);
            solution
        });
        if solution.as_ref().is_some_and(|solution| !program.accepts(solution)) {
            return Err(refuse("its solution breaks a rule"));
        }
        let cost = solution.map(|solution| program.cost(&solution));
        if !subproblems.iter().all(|part| part.excludes_below(cost)) {
            return Err(refuse("a subproblem may hold a better solution"));
        }
        let refute = |formula: &[&str], proof: &Path| {
            let written = NamedTempFile::with_prefix("gridproof-").and_then(|mut file| {
                formula.iter().try_for_each(|text| file.write_all(text.as_bytes())).map(|()| file)
            });
            let file =
                written.map_err(|cause| Error::cannot("write to", &std::env::temp_dir(), cause))?;
            refute(checker, file.path(), proof, &meter.request)
        };
        refute(&[&cover_formula(subproblems)], &self.proof)
            .map_err(|error| error.after("the subproblems are not shown to cover the board"))?;
        let board =
            fs::read_to_string(&self.formula).map_err(|cause| unread(&self.formula, cause))?;
        let mut costs: Vec<_> =
            names.iter().map(|(name, &var)| (var, name, program.costs()[var.index()])).collect();
        costs.sort_unstable();
        let gains: String = costs
            .iter()
            .filter(|it| it.2 != 0)
            .map(|(_, name, cost)| format!("{:+} {name} ", -cost))
            .collect();
        for part in subproblems {
            let Some(name) = &part.proof else { continue };
            if Path::new(name).file_name() != Some(name.as_ref()) {
                return Err(refuse("a proof's name is a path"));
            }
            check_cuts(program, &part.cuts, var_of, meter)?;
            let mut rows = "\n".to_owned();
            part.fixes.0.iter().for_each(|&literal| write_clause(&[literal], &mut rows));
            part.below
                .inspect(|&below| _ = writeln!(rows, "{gains}>= {} ;", 1 - i128::from(below)));
            for row in self.with_eliminations(&graphs, &part.eliminations, meter)?.rows() {
                let literals = row.terms().map(|(var, weight)| Literal { var, value: weight > 0 });
                write_clause(&Cube::of(literals).0, &mut rows);
            }
            part.cuts.iter().for_each(|cut| write_clause(&cut.0, &mut rows));
            refute(&[&board, &rows], &self.parts().join(name))?;
        }
        Ok((cost, subproblems.iter().filter(|part| part.proof.is_none()).count()))
    }
}
