//! Other people's programs: OPB, plain and weighted CNF, and the graphs and hypergraphs of the PACE challenge.
//!
//! A file is kept as its author stated it. The grounder and the referee each make their own sense of that.

mod dimacs;
mod names;
mod opb;
mod pace;
mod read;
#[cfg(test)]
mod tests;
mod write;

use std::fmt::{self, Display};
use std::path::Path;

use gridproof_program::{Relation, Sense};
pub(crate) use read::read;

use crate::archive::unpacked_name;
use crate::text::counted;

/// The format of a program's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProgramFormat {
    /// Linear pseudo-Boolean constraints, as in the pseudo-Boolean competitions.
    Opb,
    /// Hard and soft clauses, in either format of the MaxSAT Evaluations.
    Wcnf,
    /// A graph of PACE 2025, of which a least dominating set is wanted.
    DominatingSet,
    /// A hypergraph of PACE 2025, of which a least hitting set is wanted.
    HittingSet,
    /// Clauses in the DIMACS format, as in the SAT competitions.
    Cnf,
}

impl ProgramFormat {
    /// The usual ending of such a file's name.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Opb => "opb",
            Self::Cnf => "cnf",
            Self::Wcnf => "wcnf",
            Self::DominatingSet => "gr",
            Self::HittingSet => "hgr",
        }
    }

    /// The one that a file's name promises.
    #[doc(hidden)]
    pub fn of_path(path: &Path) -> Option<Self> {
        let all = [Self::Opb, Self::Cnf, Self::Wcnf, Self::DominatingSet, Self::HittingSet];
        let ending = unpacked_name(path).extension()?;
        all.into_iter().find(|format| ending.eq_ignore_ascii_case(format.extension()))
    }

    #[doc(hidden)]
    pub fn title(self) -> &'static str {
        match self {
            Self::Opb => "OPB",
            Self::Cnf => "CNF",
            Self::Wcnf => "WCNF",
            Self::DominatingSet => "Dominating set",
            Self::HittingSet => "Hitting set",
        }
    }

    /// Whether its variables are vertices.
    #[doc(hidden)]
    pub fn is_pace(self) -> bool {
        matches!(self, Self::DominatingSet | Self::HittingSet)
    }

    pub(crate) fn statement_noun(self) -> &'static str {
        match self {
            Self::Opb => "constraint",
            Self::Cnf | Self::Wcnf => "clause",
            Self::DominatingSet => "edge",
            Self::HittingSet => "set",
        }
    }
}

/// A variable's number, counted from 1, or the negative of that for its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Literal(pub i32);

impl Literal {
    fn new(number: usize, is_positive: bool) -> Self {
        Self(if is_positive { number as i32 } else { -(number as i32) })
    }

    /// Its variable's position, counted from 0.
    pub fn index(self) -> usize {
        self.0.unsigned_abs() as usize - 1
    }

    pub fn is_positive(self) -> bool {
        self.0 > 0
    }
}

/// What a statement says of its literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Their weighted sum is the value.
    Objective,
    /// Their weighted sum compares so with this number.
    Constraint(Relation, i64),
    /// One of them is true.
    Clause,
    /// This is added to the value unless one of them is true.
    SoftClause(i64),
    /// The two are neighbours.
    Edge,
}

#[derive(Clone, Copy, Debug)]
pub struct Statement<'a> {
    pub role: Role,
    /// The line on which it begins.
    pub line: usize,
    pub literals: &'a [Literal],
    /// One for each literal in OPB, and else none.
    weights: &'a [i64],
}

impl<'a> Statement<'a> {
    /// The terms of an objective or a constraint.
    pub fn terms(self) -> impl Iterator<Item = (Literal, i64)> + Clone + 'a {
        self.literals.iter().copied().zip(self.weights.iter().copied())
    }
}

/// A statement's literals begin where those of the one before it end.
#[derive(Debug)]
struct Head {
    role: Role,
    line: usize,
    end: usize,
}

/// It displays as a plain file of its format, without comments.
pub struct ProgramFile {
    format: ProgramFormat,
    sense: Sense,
    num_vars: usize,
    heads: Vec<Head>,
    literals: Vec<Literal>,
    weights: Vec<i64>,
    /// Of each variable, in natural order. There are none where the variables are numbered, as `x1` and `x2` are.
    names: Vec<Box<str>>,
}

impl ProgramFile {
    pub fn format(&self) -> ProgramFormat {
        self.format
    }

    pub fn sense(&self) -> Sense {
        self.sense
    }

    /// As many as the header announces, or without one as the highest number. With names, as many as occur.
    pub fn num_vars(&self) -> usize {
        self.num_vars
    }

    pub fn statement(&self, at: usize) -> Statement<'_> {
        let Head { role, line, end } = self.heads[at];
        let span = at.checked_sub(1).map_or(0, |before| self.heads[before].end)..end;
        let weights = self.weights.get(span.clone()).unwrap_or_default();
        Statement { role, line, literals: &self.literals[span], weights }
    }

    pub fn statements(&self) -> impl Iterator<Item = Statement<'_>> + Clone {
        (0..self.heads.len()).map(|at| self.statement(at))
    }

    /// All statements but the objective.
    fn num_constraints(&self) -> usize {
        let has_objective = self.format == ProgramFormat::Opb && self.sense != Sense::Satisfy;
        self.heads.len() - usize::from(has_objective)
    }

    /// `5 variables, 3 clauses`
    pub fn size(&self) -> impl Display {
        let variables = match self.num_vars {
            count if !self.format.is_pace() => counted(count, "variable"),
            1 => "1 vertex".into(),
            count => format!("{} vertices", crate::limits::grouped(count)),
        };
        format!("{variables}, {}", counted(self.num_constraints(), self.format.statement_noun()))
    }
}

impl fmt::Debug for ProgramFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.format.title(), self.size())
    }
}
