//! Builds a program from a caller's numbers, and checks all that engines rely on.

use crate::limits::{MAX_ROWS, MAX_TERMS, MAX_VARIABLES};
use crate::{MAX_MAGNITUDE, Program, Relation, RowId, Sense, Var};

/// Why a variable or a row was not added. The builder is as it was before the call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// A row names a variable that was not added.
    #[error("there is no variable {}", .0.index())]
    UnknownVariable(Var),
    /// The numbers of a row, or of the objective, add up to more than [`MAX_MAGNITUDE`].
    #[error("the numbers of a row or of the objective add up to more than {MAX_MAGNITUDE}")]
    NumbersTooLarge,
    /// The program would be past the limit on its variables, rows or terms.
    #[error("the program has too many variables, rows or terms")]
    TooLarge,
}

/// A [`Program`] in the making. See [`Program::builder`].
#[derive(Clone, Debug)]
pub struct ProgramBuilder {
    program: Program,
    /// The sum of the costs' absolute values.
    magnitude: u64,
}

impl Program {
    /// Begins a program without variables. One that maximises costs the negative of its value.
    pub fn builder(sense: Sense) -> ProgramBuilder {
        let mut program = Self::default();
        program.set_objective(sense, 0);
        ProgramBuilder { program, magnitude: 0 }
    }
}

fn within_magnitude(sum: u64, number: i64) -> Result<u64, ProgramError> {
    let sum = sum.saturating_add(number.unsigned_abs());
    if sum <= MAX_MAGNITUDE.unsigned_abs() { Ok(sum) } else { Err(ProgramError::NumbersTooLarge) }
}

/// Brings terms into the form of a row: in order, each variable once, and no weight of 0.
pub fn merge_terms(terms: &mut Vec<(Var, i64)>) {
    terms.sort_unstable();
    terms.dedup_by(|next, kept| {
        let is_repeated = next.0 == kept.0;
        kept.1 += if is_repeated { next.1 } else { 0 };
        is_repeated
    });
    terms.retain(|&(_, weight)| weight != 0);
}

impl ProgramBuilder {
    /// Adds a variable that adds `value` to the objective when it is true.
    /// Under [`Sense::Satisfy`] there is no objective, and the value is ignored.
    pub fn variable(&mut self, value: i64) -> Result<Var, ProgramError> {
        if self.program.num_vars() == MAX_VARIABLES {
            return Err(ProgramError::TooLarge);
        }
        let objective = self.program.objective();
        let value = if objective.sense == Sense::Satisfy { 0 } else { value };
        self.magnitude = within_magnitude(self.magnitude, value)?;
        let var = self.program.add_vars(1);
        self.program.costs_mut()[var.index()] = value * objective.sign();
        Ok(var)
    }

    /// Adds a row. Its terms may come in any order, and the weights of a repeated variable are added up.
    pub fn row(
        &mut self,
        terms: impl IntoIterator<Item = (Var, i64)>,
        relation: Relation,
        rhs: i64,
    ) -> Result<RowId, ProgramError> {
        let (program, mut terms) = (&mut self.program, Vec::from_iter(terms));
        if let Some(&(var, _)) = terms.iter().find(|term| term.0.index() >= program.num_vars()) {
            return Err(ProgramError::UnknownVariable(var));
        }
        terms.iter().map(|term| term.1).chain([rhs]).try_fold(0, within_magnitude)?;
        merge_terms(&mut terms);
        if program.num_rows() == MAX_ROWS || program.num_terms() + terms.len() > MAX_TERMS {
            return Err(ProgramError::TooLarge);
        }
        Ok(program.add_row(&terms, relation, rhs))
    }

    /// The finished program.
    pub fn build(self) -> Program {
        self.program
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_sorted_and_merged() {
        let mut builder = Program::builder(Sense::Maximize);
        let [a, b, c] = [3, 0, -2].map(|value| builder.variable(value).unwrap());
        let row = builder.row([(c, 2), (b, 1), (a, 4), (b, -1), (c, 3)], Relation::AtMost, 5);
        let program = builder.build();
        assert_eq!(Vec::from_iter(program.row(row.unwrap()).terms()), [(a, 4), (c, 5)]);
        assert_eq!(program.costs(), [-3, 0, 2]);
    }

    #[test]
    fn what_an_engine_could_not_rely_on_is_refused_and_leaves_no_trace() {
        let mut builder = Program::builder(Sense::Minimize);
        let (var, stranger) = (builder.variable(MAX_MAGNITUDE).unwrap(), Var::new(1));
        let before = builder.clone().build();
        assert_eq!(builder.variable(-1), Err(ProgramError::NumbersTooLarge));
        assert_eq!(builder.variable(i64::MIN), Err(ProgramError::NumbersTooLarge));
        let mut row = |term, rhs| builder.row([term], Relation::Equal, rhs).unwrap_err();
        assert_eq!(row((stranger, 1), 0), ProgramError::UnknownVariable(stranger));
        assert_eq!(row((var, MAX_MAGNITUDE), -1), ProgramError::NumbersTooLarge);
        assert_eq!(builder.build(), before);
    }
}
