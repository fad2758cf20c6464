//! A program in other solvers' formats.
//!
//! In every format the program's variable `i` has the number `i + 1`. Any further ones follow.

mod dimacs;

mod lp;
mod opb;
mod spanned;
mod text;

use std::io::{self, Write};

use gridproof_program::{Meter, Objective, Program, Request, RowId, Var};
pub use opb::write_for_certificate as write_certificate_opb;
use serde::Deserialize;

/// A format that other solvers read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[non_exhaustive]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// Pseudo-Boolean constraints
    Opb,
    /// The same with the exact first line of the competitions since 2024, which clasp cannot read
    Opb2024,
    /// CPLEX LP, for ILP solvers
    Lp,
    /// DIMACS CNF, for SAT solvers
    Cnf,
    /// Weighted CNF with a `p` line, for MaxSAT solvers
    Wcnf,
    /// Weighted CNF with `h` lines, as in the MaxSAT Evaluations since 2022
    Wcnf2022,
}

/// The way back from a program to its board, in words. Each method appends to `text`.
pub trait Labels {
    fn variable(&self, var: Var, text: &mut String);
    fn row(&self, row: RowId, text: &mut String);
}

/// What is to be written.
#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub program: &'a Program,
    pub labels: Option<&'a dyn Labels>,
    /// What a solver's objective should stand for, as far as the format can say it.
    pub objective: Objective,
    /// Writing fails once this says to stop, or if the clauses would not fit in its memory.
    pub meter: Meter<'a>,
}

impl<'a> Export<'a> {
    /// For people: with names, and the model's value as the objective.
    pub fn labelled(program: &'a Program, labels: &'a dyn Labels, meter: Meter<'a>) -> Self {
        Self { program, labels: Some(labels), objective: program.objective(), meter }
    }

    /// For an engine: without names, and the program's cost as the objective.
    pub fn bare(program: &'a Program, request: Request<'a>) -> Self {
        Self { program, labels: None, objective: Objective::COST, meter: Meter::new(request, 0) }
    }

    /// [`Format::Cnf`] leaves the objective out. Graphs become rows that keep the solutions.
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        if !self.program.graphs().is_empty() {
            return spanned::write(self, format, out);
        }
        let mut text = text::Text::new(out, self.meter);
        match format {
            Format::Opb | Format::Opb2024 => opb::write(self, format, &mut text),
            Format::Lp => lp::write(self, &mut text),
            Format::Cnf | Format::Wcnf | Format::Wcnf2022 => dimacs::write(self, format, &mut text),
        }?;
        text.finish()
    }

    fn costs(&self) -> impl Iterator<Item = (Var, i64)> + Clone + 'a {
        let costs = self.program.costs().iter().enumerate();
        costs.filter(|&(_, &cost)| cost != 0).map(|(at, &cost)| (Var::new(at), cost))
    }

    /// Whether there is a constant or an empty part, which most readers take only as a multiple of a
    /// variable that is fixed at 1.
    fn needs_a_one(&self) -> bool {
        self.objective.offset != 0
            || self.program.num_rows() == 0
            || self.program.rows().any(|row| row.vars().is_empty())
    }
}

impl Format {
    /// The usual ending of such a file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Opb | Self::Opb2024 => "opb",
            Self::Lp => "lp",
            Self::Cnf => "cnf",
            Self::Wcnf | Self::Wcnf2022 => "wcnf",
        }
    }
}
