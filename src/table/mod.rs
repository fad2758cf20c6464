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

use crate::{Error, Question, Solver};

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
        sizes.iter().take_while(move |_| !cancel.is_cancelled()).map(move |size| {
            let (board, started) = (blank_board(self.model(), size)?, Instant::now());
            let threads = self.settings().threads;
            let mut solved = match question {
                Some(_) => self.decide_early(&board, threads)?,
                None => self.decide_on(&board, threads)?,
            };
            let tally = question.map(|question| solved.tally(question, None));
            let term = Term::new(
                &solved.summary(),
                solved.model().sense(),
                tally.as_ref(),
                started.elapsed(),
            );
            self.recycle(solved);
            Ok(Term { n: sizes.index(size), ..term })
        })
    }
}
