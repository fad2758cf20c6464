//! A model's optima or counts over a range of sizes, as the terms of a sequence.

mod bfile;
mod formats;
mod sizes;
mod term;

use std::time::Instant;

pub use bfile::{BFile, Comparison};
pub use formats::{TableFormat, TableLayout};
pub use sizes::Sizes;
pub(crate) use sizes::blank_board;
pub use term::Term;

use crate::require::Policy;
use crate::{CheckedSolver, Error, Examined, Faults, Question, Solver};

impl Solver {
    /// Solves the [blank board](crate::Model::blank_board) of each size as the iterator reaches it. With a `question`,
    /// a term is the count and not the optimum. Cancelling ends the table after the size that it stopped.
    ///
    /// ```
    /// use gridproof::{BFile, Comparison, Model, Question, Settings, Solver};
    ///
    /// let mut solver = Solver::new(Model::embedded("queens")?, Settings::default());
    /// let published = BFile::parse("4 2\n5 10\n6 4\n")?;
    /// for term in solver.table(&"4..6".parse()?, Some(Question::All)) {
    ///     assert_eq!(published.compare(&term?), Comparison::Same);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn table(
        &mut self,
        sizes: &Sizes,
        question: Option<Question>,
    ) -> impl Iterator<Item = Result<Term, Error>> {
        let cancel = self.settings().cancel.clone();
        sizes
            .iter()
            .take_while(move |_| !cancel.is_cancelled())
            .map(move |size| Ok(term(&Policy::default(), self, (sizes, size), question)?.0))
    }
}

impl CheckedSolver {
    /// The term that [`Solver::table`] has for one of the `sizes`, with its faults. Any durable work goes to the
    /// subfolder `ROWSxCOLS`, and any certificate is [that of its size](crate::Certificate::of_size).
    pub fn term(
        &mut self,
        sizes: &Sizes,
        size: (usize, usize),
        question: Option<Question>,
    ) -> Result<(Term, Faults), Error> {
        term(&self.policy, &mut self.solver, (sizes, size), question)
    }
}

fn term(
    policy: &Policy,
    solver: &mut Solver,
    (sizes, size): (&Sizes, (usize, usize)),
    question: Option<Question>,
) -> Result<(Term, Faults), Error> {
    let (board, started) = (blank_board(solver.model(), size)?, Instant::now());
    let call = policy.call_in(format_args!("{}x{}", size.0, size.1));
    let Examined { answer, tally, faults, .. } =
        policy.examine(solver, (&board, format_args!("{}x{}", size.0, size.1)), question, call)?;
    let term = Term::new(&answer, solver.model().sense(), tally.as_ref(), started.elapsed());
    Ok((Term { n: sizes.index(size), placements: answer.placements, ..term }, faults))
}
