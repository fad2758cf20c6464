//! The certificate of an OPB file. Its formula is the file's own statements, so its proof also holds against the file,
//! and the grounder is not trusted.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use gridproof_host::files::draft;
use gridproof_program::{Meter, Objective, Program, Sense};
use gridproof_puzzle::model::Model;
use gridproof_puzzle::program_file::{ProgramFile, ProgramFormat};
use tempfile::NamedTempFile;

use super::certificate::unread;
use super::connectivity::read_conclusion;
use super::own_names::OwnNames;
use crate::Error;

pub(super) struct OwnFormula<'a> {
    model: &'a Model,
    file: &'a ProgramFile,
}

impl<'a> OwnFormula<'a> {
    pub fn of(model: &'a Model) -> Option<Self> {
        let file = model.program_file().filter(|file| file.format() == ProgramFormat::Opb)?;
        Some(Self { model, file })
    }

    pub fn has_objective(&self) -> bool {
        self.file.sense() != Sense::Satisfy
    }

    /// The way from VeriPB's objective to the value. It has the file's constant in it, and is negated under `max:`.
    pub fn conversion(&self) -> Objective {
        let mut objective = Objective::default();
        objective.sense = self.file.sense();
        objective
    }

    fn with_text<T>(&self, work: impl FnOnce(&dyn Display) -> T) -> T {
        let (names, bounds) = (OwnNames::of(self.file), Vec::from_iter(self.model.bounds()));
        let name = |at| names.variable(at);
        work(&format_args!("{}{}", self.file.opb(&bounds, &name), names.legend()))
    }

    pub fn write(&self, out: &mut File, meter: Meter<'_>) -> io::Result<()> {
        let mut out = BufWriter::new(meter.writer(out));
        self.with_text(|text| write!(out, "{text}"))?;
        out.flush()
    }

    /// Refuses a stored formula that is not this one, line for line.
    pub fn compare(&self, path: &Path, mut meter: Meter<'_>) -> Result<(), Error> {
        let size = std::fs::metadata(path).map_err(|cause| unread(path, cause))?.len();
        meter.take(2 * size as usize).map_err(|limit| Error::stopped(&meter, limit))?;
        let stored = std::fs::read_to_string(path).map_err(|cause| unread(path, cause))?;
        let own = self.with_text(|text| text.to_string());
        if stored.lines().eq(own.lines()) {
            return Ok(());
        }
        let line =
            1 + stored.lines().zip(own.lines()).take_while(|(one, other)| one == other).count();
        Err(Error::refuted(format!("{}:{line}: the program has another line here", path.display())))
    }

    /// Replaces a proof by one in `folder` that speaks in the file's own names, if it has any.
    pub fn rename_variables(
        &self,
        proof: &mut NamedTempFile,
        folder: &Path,
        meter: Meter<'_>,
    ) -> io::Result<()> {
        if self.file.names().is_some() {
            let numbered = std::mem::replace(proof, draft(folder)?);
            let mut out = BufWriter::new(meter.writer(proof.as_file_mut()));
            OwnNames::of(self.file).rename(BufReader::new(numbered.reopen()?), &mut out)?;
        }
        Ok(())
    }

    /// Turns a proof's conclusion about the program's `cost` into one about this formula. No step before it depends on
    /// the objective's constant, or on whether an empty objective is stated.
    pub fn restate_conclusion(
        &self,
        proof: &mut File,
        program: &Program,
        cost: Option<i64>,
    ) -> io::Result<()> {
        let garbled = || io::Error::other("the proof has no conclusion");
        let end = read_conclusion(proof, program.num_vars())?;
        let (before, conclusion) = end.rsplit_once("conclusion BOUNDS").ok_or_else(garbled)?;
        let (claim, footer) = conclusion.split_once(';').ok_or_else(garbled)?;
        let mut parts = claim.split(':').skip(1);
        let reason =
            parts.next().and_then(|it| it.split_whitespace().next()).ok_or_else(garbled)?;
        let solution = parts.next().map(|literals| format!(" :{literals}")).unwrap_or_default();

        let objective = program.objective();
        let claim = match cost.map(|cost| objective.sign() * objective.value(cost)) {
            Some(least) if self.has_objective() => {
                format!("BOUNDS {least} : {reason} {least}{solution}")
            }
            None if self.has_objective() => return Ok(()),
            Some(_) => format!("SAT{solution}"),
            None => format!("UNSAT : {reason}"),
        };
        // The empty solution is logged before the conclusion, and only an objective can be improved on.
        let before =
            if self.has_objective() { before.into() } else { before.replace("soli;", "sol;") };
        let start = proof.seek(SeekFrom::End(-(end.len() as i64)))?;
        proof.set_len(start)?;
        proof.write_all(format!("{before}conclusion {claim};{footer}").as_bytes())
    }
}
