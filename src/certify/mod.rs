//! Certifies a solved board, and verifies a stored certificate.

#[cfg(test)]
mod tests;

use std::path::Path;

use gridproof_program::{Claim, Meter};
use gridproof_puzzle::board::Board;

use crate::proof::{Earlier, Evidence, Proof, Prover, Puzzle, Verified};
use crate::subject::with_program;
use crate::{Certificate, Error, ErrorKind, Model, Solved, Solver};

impl Solved<'_> {
    /// Writes the certificate of the answer to `folder`, as that of board `number`, and has VeriPB check it.
    /// From then on the [`answer`](Self::answer) is `certified`. The checker is that of the
    /// [`Isolation`](crate::engine::Isolation), or else `gridproof` or `veripb` on the `PATH`.
    ///
    /// ```no_run
    /// use gridproof::{Model, Settings, Solver};
    ///
    /// let model = Model::embedded("queen-domination")?;
    /// let board = model.blank_board(6, 6)?;
    /// let mut solver = Solver::new(model, Settings::default());
    /// let certificate = solver.decide(&board)?.certify("proofs", 1)?;
    /// assert_eq!(solver.verify_certificate(&board, &certificate)?, Some(3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn certify(
        &mut self,
        folder: impl AsRef<Path>,
        number: usize,
    ) -> Result<Certificate, Error> {
        let certificate = Certificate::of_board(&folder, number);
        self.certify_as(folder.as_ref(), &certificate).map(|()| certificate)
    }

    pub(crate) fn certify_as(
        &mut self,
        folder: &Path,
        certificate: &Certificate,
    ) -> Result<(), Error> {
        let checker = self.settings().isolation.checker()?;
        let (written, meter) = (self.take_proof(), self.meter());
        self.file_proof(written, (folder, certificate), meter)?;
        let proved = certificate
            .verify(self.subject(), (&checker, &self.settings().listener), meter)?
            .certified()?;
        self.confirm();
        self.accept(proved)
    }

    /// As [`certify`](Self::certify), without the check and so without VeriPB.
    pub fn write_certificate(
        &mut self,
        folder: impl AsRef<Path>,
        number: usize,
    ) -> Result<Certificate, Error> {
        let certificate = Certificate::of_board(&folder, number);
        self.write_as(folder.as_ref(), &certificate).map(|()| certificate)
    }

    pub(crate) fn write_as(
        &mut self,
        folder: &Path,
        certificate: &Certificate,
    ) -> Result<(), Error> {
        let written = self.take_proof();
        self.file_proof(written, (folder, certificate), self.meter())
    }

    /// Files the proof that was `written` during the race, or else one that is written now.
    fn file_proof(
        &self,
        written: Option<Result<Proof, Error>>,
        (folder, certificate): (&Path, &Certificate),
        meter: Meter<'_>,
    ) -> Result<(), Error> {
        if let Some(Evidence::Parts { solution, parts, folder: source }) = self.evidence() {
            self.require_proof()?;
            return certificate.write_split(
                self.subject(),
                (solution.as_ref(), parts, source),
                meter,
            );
        }
        let proof = written.unwrap_or_else(|| self.prove(folder, meter));
        certificate.write(folder, self.subject(), proof, meter)
    }

    fn prove(&self, folder: &Path, meter: Meter<'_>) -> Result<Proof, Error> {
        self.require_proof()?;
        Prover::prepare(folder)?;
        let program = self.subject().ground.program();
        let outcome = match self.evidence() {
            None => self.reasoned_outcome(),
            Some(Evidence::Cheapest(best)) => Some(Claim::Optimal(best.clone()).into()),
            Some(_) => return Err(Error::unproved("not every subproblem has its proof")),
        };
        let proof = Prover::new(self.settings(), folder).prove(program, outcome, meter)?;
        if proof.cost.map(|cost| program.objective().value(cost)) != self.value() {
            return Err(Error::refuted("the prover finds another answer than the engines"));
        }
        Ok(proof)
    }
}

impl Solver {
    /// The optimal value that a certificate proves for `board`, or `None` if it proves that there is no
    /// solution. Nothing in its files is taken on trust, and no engine runs. It finds VeriPB as [`Solved::certify`] does.
    ///
    /// A certificate that holds the text which this embedded model had in an earlier release, and does not hold under
    /// today's, is checked against that text. Its value is then that of the earlier rules.
    pub fn verify_certificate(
        &self,
        board: &Board,
        certificate: &Certificate,
    ) -> Result<Option<i64>, Error> {
        self.examine_certificate(board, certificate).0?.certified()
    }

    /// As [`verify_certificate`](Self::verify_certificate), which also takes one whose proofs were discarded. With the
    /// verdict comes the earlier puzzle, if it is about that.
    pub(crate) fn examine_certificate(
        &self,
        board: &Board,
        certificate: &Certificate,
    ) -> (Result<Verified, Error>, Option<Earlier>) {
        let against = |model: &Model, board: &Board| {
            let checker = self.settings().isolation.checker()?;
            with_program((model, board), self.settings(), |subject, meter| {
                certificate.verify(subject, (&checker, &self.settings().listener), meter)
            })
        };
        let verdict = against(self.model(), board);
        if verdict.as_ref().is_err_and(|error| error.kind() == ErrorKind::Refuted)
            && let Ok(held) = certificate.puzzle()
            && let Some(earlier) =
                Puzzle::asked(self.model(), board).under_earlier_text(&held.model)
        {
            return (against(&earlier.model, &earlier.board), Some(earlier));
        }
        (verdict, None)
    }
}
