//! The three files of a certificate. They grow under temporary names, and get their own only once all are whole.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use gridproof_host::export::write_certificate_opb;
use gridproof_host::files::{draft, write_whole};
use gridproof_host::veripb::Checker;
use gridproof_program::elimination::Elimination;
use gridproof_program::meter::{io_error, limit_behind};
use gridproof_program::{Meter, Objective, Program, Relaxation, Var};
use gridproof_puzzle::text::counted;
use tempfile::NamedTempFile;

use super::legend::Legend;
use super::own_formula::OwnFormula;
use super::prover::report_phase;
use super::record::Record;
use super::{Proof, Puzzle, Subject, connectivity, formula};
use crate::error::unchecked;
use crate::{Board, Error, ErrorKind, Listener, Model, Phase};

/// Checks a folder of certificates without gridproof.
const SCRIPT: (&str, &str) = ("recheck.py", include_str!("recheck.py"));

/// Where one board's certificate lies. It displays as the two paths that VeriPB takes, or as its record if the board
/// was split.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// The board's program, in the OPB format.
    pub formula: PathBuf,
    /// The reasoning that VeriPB checks.
    pub proof: PathBuf,
    /// What it is about and what it claims, in JSON.
    pub record: PathBuf,
}

/// What the checks of a certificate have shown.
#[derive(Clone, Copy)]
pub(crate) struct Verified {
    /// The optimum, or `None` if there is no solution.
    pub value: Option<i64>,
    /// It holds only if the record is right that VeriPB accepted so many proofs that are gone.
    pub checked_earlier: usize,
}

impl Verified {
    /// Its value, unless something had to be taken on trust.
    pub fn certified(self) -> Result<Option<i64>, Error> {
        match self.checked_earlier {
            0 => Ok(self.value),
            gone => Err(Error::unproved(format!(
                "the cover holds, but the proofs of {} were checked earlier and discarded",
                counted(gone, "subproblem")
            ))),
        }
    }
}

impl Certificate {
    /// The files `board-N.*` in a folder, which need not exist. Boards count from 1.
    pub fn of_board(folder: impl AsRef<Path>, number: usize) -> Self {
        Self::named(folder.as_ref(), format_args!("{number}"))
    }

    /// The files `board-ROWSxCOLS.*` of a table's term.
    pub fn of_size(folder: impl AsRef<Path>, rows: usize, cols: usize) -> Self {
        Self::named(folder.as_ref(), format_args!("{rows}x{cols}"))
    }

    pub(crate) fn named(folder: &Path, name: fmt::Arguments<'_>) -> Self {
        let path = |ending| folder.join(format!("board-{name}.{ending}"));
        Self { formula: path("opb"), proof: path("pbp"), record: path("json") }
    }

    /// The puzzle that its record holds.
    pub(crate) fn puzzle(&self) -> Result<Puzzle, Error> {
        Ok(Record::read(&self.record)?.puzzle)
    }

    /// The model and the board that it says it is about.
    pub(crate) fn rebuild(&self) -> Result<(Model, Board), Error> {
        let (held, record) = (self.puzzle()?, self.record.display());
        if held.program.is_none() {
            return held.rebuild().map_err(|error| error.after(&record.to_string()));
        }
        // Only the formula of an OPB file is that file again, and the record's hash shows whether it is.
        let model = Model::from_program_file(&self.formula).ok();
        let rebuilt = model.and_then(|model| Some((model.program_board()?, model)));
        match rebuilt {
            Some((board, model)) if held.difference(&Puzzle::new(&model, &board)).is_none() => {
                Ok((model, board))
            }
            _ => Err(Error::bad_input(format!(
                "{record}: it is of a program's file, which it does not hold; name that with `--program FILE`"
            ))),
        }
    }

    /// Without a proof, an earlier certificate in this place stays only if it is of the same puzzle.
    pub(crate) fn write(
        &self,
        folder: &Path,
        subject: Subject<'_>,
        proof: Result<Proof, Error>,
        meter: Meter<'_>,
    ) -> Result<(), Error> {
        let drafts = proof.and_then(|mut proof| {
            let described = describe(folder, subject, &mut proof, meter.with_grace());
            Ok((described.map_err(|cause| unwritten(folder, &meter, cause))?, proof))
        });
        let ([formula, record], proof) = drafts.or_else(|error| {
            if Record::read(&self.record).is_ok_and(|it| it.difference(subject).is_some()) {
                self.remove()?;
            }
            Err(error)
        })?;
        self.write_script().map_err(|cause| unwritten(folder, &meter, cause))?;
        self.remove()?;
        for (file, path) in
            [(formula, &self.formula), (record, &self.record), (proof.file, &self.proof)]
        {
            file.persist(path).map_err(|failed| Error::cannot("write", path, failed.error))?;
        }
        Ok(())
    }

    pub(super) fn write_script(&self) -> io::Result<()> {
        let (path, text) = (self.record.with_file_name(SCRIPT.0), SCRIPT.1);
        if std::fs::read(&path).is_ok_and(|stored| stored == text.as_bytes()) {
            Ok(())
        } else {
            write_whole(&path, text)
        }
    }

    pub(crate) fn verify(
        &self,
        subject: Subject<'_>,
        (checker, listener): (&Checker, &Option<Listener>),
        meter: Meter<'_>,
    ) -> Result<Verified, Error> {
        report_phase(listener, Phase::Checking, self.proof.metadata().map_or(0, |file| file.len()));
        let record = Record::read(&self.record)?;
        let hinted = |error: Error| match record.difference(subject) {
            Some(hint) if error.kind() == ErrorKind::Refuted => error.after(hint),
            _ => error,
        };
        let (objective, (cost, checked_earlier)) = match &record.split {
            Some(split) => (
                subject.ground.program().objective(),
                self.verify_split((&record, split), (subject, checker), meter).map_err(hinted)?,
            ),
            None => (
                conversion(subject),
                (self.verify_whole(&record, (subject, checker), meter, hinted)?, 0),
            ),
        };
        let value = cost.map(|cost| objective.value(cost));
        match record.disagreement(objective, value) {
            Some(cause) => Err(Error::refuted(format!("{}: {cause}", self.record.display()))),
            None => Ok(Verified { value, checked_earlier }),
        }
    }

    /// The least cost. `hinted` explains a formula that is not the board's.
    fn verify_whole(
        &self,
        record: &Record,
        (subject, checker): (Subject<'_>, &Checker),
        meter: Meter<'_>,
        hinted: impl Fn(Error) -> Error,
    ) -> Result<Option<i64>, Error> {
        let program = subject.ground.program();
        let own = OwnFormula::of(subject.model);
        let compared =
            match &own {
                Some(own) => own.compare(&self.formula, meter).map(|()| Default::default()),
                None => self.with_eliminations(program, &record.eliminations, meter).and_then(
                    |linked| formula::compare(&self.formula, (subject, &linked), false, meter),
                ),
            };
        let names = compared.map_err(hinted)?;
        self.compare_graphs(record, program, formula::places(&names).as_deref())?;
        std::fs::File::open(&self.proof).map_err(|cause| unread(&self.proof, cause))?;
        let has_objective = own.is_none_or(|own| own.has_objective());
        let cost = checker
            .optimum(&self.formula, &self.proof, has_objective, &meter.request)
            .map_err(unchecked)?;
        if let Some(cost) = cost.filter(|_| !program.graphs().is_empty()) {
            connectivity::check_solution(&self.proof, (program, &names), cost)?;
        }
        Ok(cost)
    }

    /// The program with the variables and clauses of eliminations that its record names.
    pub(super) fn with_eliminations<'p>(
        &self,
        program: &'p Program,
        eliminations: &[Elimination],
        mut meter: Meter<'_>,
    ) -> Result<Cow<'p, Program>, Error> {
        let mut linked = Cow::Borrowed(program);
        if !eliminations.iter().all(|it| it.suits(program.graphs())) {
            return Err(Error::refuted(format!(
                "{}: an elimination is no order of a graph's nodes",
                self.record.display()
            )));
        }
        if !eliminations.is_empty() {
            let relaxation = Relaxation { eliminations: eliminations.to_vec(), cuts: Vec::new() };
            relaxation
                .add_to(linked.to_mut(), &mut meter)
                .map_err(|limit| Error::stopped(&meter, limit))?;
        }
        Ok(linked)
    }

    pub(super) fn compare_graphs(
        &self,
        record: &Record,
        program: &Program,
        places: Option<&[Var]>,
    ) -> Result<(), Error> {
        let refusal =
            || Error::refuted(format!("{}: its graphs are not the board's", self.record.display()));
        record.holds_graphs_of(program, places).then_some(()).ok_or_else(refusal)
    }

    /// Removes whichever of the files exist, the proof first.
    pub(crate) fn remove(&self) -> Result<(), Error> {
        let parts = self.parts();
        [&self.proof, &self.formula, &self.record, &parts].into_iter().try_for_each(|path| {
            let removed = if *path == parts {
                std::fs::remove_dir_all(path)
            } else {
                std::fs::remove_file(path)
            };
            match removed {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    Err(Error::cannot("remove", path, cause))
                }
                _ => Ok(()),
            }
        })
    }
}

impl Display for Certificate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.parts().is_dir() {
            return out.write_str(&shell_words::quote(&self.record.to_string_lossy()));
        }
        let [formula, proof] = [&self.formula, &self.proof].map(|path| path.to_string_lossy());
        out.write_str(&shell_words::join([formula, proof]))
    }
}

/// The way from the formula's objective to the model's value.
pub(super) fn conversion(subject: Subject<'_>) -> Objective {
    let own = OwnFormula::of(subject.model);
    own.map_or(subject.ground.program().objective(), |own| own.conversion())
}

/// The formula and the record that go with a proof.
fn describe(
    folder: &Path,
    subject: Subject<'_>,
    proof: &mut Proof,
    meter: Meter<'_>,
) -> io::Result<[NamedTempFile; 2]> {
    let (mut formula, record) = (draft(folder)?, draft(folder)?);
    let mut program = Cow::Borrowed(&**subject.ground.program());
    if let Some(own) = OwnFormula::of(subject.model) {
        own.write(formula.as_file_mut(), meter)?;
        own.restate_conclusion(proof.file.as_file_mut(), &program, proof.cost)?;
        own.rename_variables(&mut proof.file, folder, meter)?;
    } else {
        if !proof.relaxation.is_empty() {
            proof.relaxation.add_to(program.to_mut(), &mut { meter }).map_err(io_error)?;
        }
        write_certificate_opb(&program, Some(&Legend::new(subject)), meter, formula.as_file_mut())?;
    }
    let mut out = BufWriter::new(record);
    serde_json::to_writer_pretty(
        &mut out,
        &Record::new(subject, proof.cost, std::mem::take(&mut proof.relaxation.eliminations)),
    )?;
    writeln!(out)?;
    Ok([formula, out.into_inner()?])
}

pub(super) fn unwritten(folder: &Path, meter: &Meter<'_>, cause: io::Error) -> Error {
    match limit_behind(&cause) {
        Some(limit) => Error::stopped(meter, limit),
        None => Error::cannot("write to", folder, cause),
    }
}

/// A file that is missing or garbled refutes its certificate.
pub(super) fn unread(path: &Path, cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => Error::refuted(format!("there is no {}", path.display())),
        io::ErrorKind::InvalidData => Error::refuted(format!("{}: {cause}", path.display())),
        _ => Error::cannot("read", path, cause),
    }
}
