//! Certifies a solved board, and verifies a stored certificate.

mod check;
#[cfg(test)]
mod tests;

use std::path::Path;

use gridproof_host::veripb::Checker;
use gridproof_program::{Claim, Meter};
use gridproof_puzzle::board::Board;

use crate::error::unchecked;
use crate::proof::{Earlier, Evidence, Proof, Prover, Puzzle, Verified, report_phase};
use crate::subject::{Subject, with_program};
use crate::{Certificate, Error, ErrorKind, Model, Phase, Settings, Solved, Solver};

impl Solved<'_> {
    /// Writes the certificate of the answer to `folder`, as that of board `number`, and has VeriPB check it.
    /// From then on the [`answer`](Self::answer) is `certified`. It needs `veripb` on the `PATH`.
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
        let checker = Checker::find().map_err(unchecked)?;
        let (written, meter) = (self.take_proof(), self.meter());
        let certificate = self.file_proof(written, folder.as_ref(), number, meter)?;
        let proved = verify(&certificate, self.subject(), &checker, (self.settings(), meter))?;
        self.confirm();
        self.accept(proved).map(|()| certificate)
    }

    /// Holds the engines' answer against the value that VeriPB has confirmed.
    fn accept(&mut self, proved: Option<i64>) -> Result<(), Error> {
        if !self.verdict().status.is_proved() || self.value() != proved {
            let optimum = proved.map_or("no solution".into(), |it| format!("the optimum {it}"));
            return Err(Error::refuted(format!("VeriPB finds {optimum}, but not all engines do")));
        }
        self.is_certified = true;
        Ok(())
    }

    /// As [`certify`](Self::certify), without the check and so without VeriPB.
    pub fn write_certificate(
        &mut self,
        folder: impl AsRef<Path>,
        number: usize,
    ) -> Result<Certificate, Error> {
        let written = self.take_proof();
        self.file_proof(written, folder.as_ref(), number, self.meter())
    }

    /// Files the proof that was `written` during the race, or else one that is written now.
    fn file_proof(
        &self,
        written: Option<Result<Proof, Error>>,
        folder: &Path,
        number: usize,
        meter: Meter<'_>,
    ) -> Result<Certificate, Error> {
        let certificate = Certificate::of_board(folder, number);
        if let Some(Evidence::Parts { solution, parts, folder: source }) = self.evidence() {
            self.require_proof()?;
            certificate.write_split(self.subject(), (solution.as_ref(), parts, source), meter)?;
            return Ok(certificate);
        }
        let proof = written.unwrap_or_else(|| self.prove(folder, meter));
        certificate.write(folder, self.subject(), proof, meter)?;
        Ok(certificate)
    }

    fn prove(&self, folder: &Path, meter: Meter<'_>) -> Result<Proof, Error> {
        self.require_proof()?;
        Prover::prepare(folder)?;
        let program = self.subject().ground.program();
        let prover = Prover::new(self.settings(), folder);
        let proof = match self.evidence() {
            None => prover.solve_and_prove(program, &meter.request).1?,
            Some(Evidence::Cheapest(best)) => {
                prover.prove_claim(program, Claim::Optimal(best.clone()), meter)?
            }
            Some(_) => return Err(Error::unproved("not every subproblem has its proof")),
        };
        if proof.cost.map(|cost| program.objective().value(cost)) != self.value() {
            return Err(Error::refuted("the prover finds another answer than the engines"));
        }
        Ok(proof)
    }
}

fn verify(
    certificate: &Certificate,
    subject: Subject<'_>,
    checker: &Checker,
    (settings, meter): (&Settings, Meter<'_>),
) -> Result<Option<i64>, Error> {
    examine(certificate, subject, checker, (settings, meter))?.certified()
}

fn examine(
    certificate: &Certificate,
    subject: Subject<'_>,
    checker: &Checker,
    (settings, meter): (&Settings, Meter<'_>),
) -> Result<Verified, Error> {
    let proof_bytes = certificate.proof.metadata().map_or(0, |file| file.len());
    report_phase(&settings.listener, Phase::Checking, proof_bytes);
    certificate.verify(subject, checker, meter)
}

impl Solver {
    /// The optimal value that a certificate proves for `board`, or `None` if it proves that there is no
    /// solution. Nothing in its files is taken on trust, and no engine runs. It needs `veripb` on the `PATH`.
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
            let checker = Checker::find().map_err(unchecked)?;
            with_program((model, board), self.settings(), |subject, meter| {
                examine(certificate, subject, &checker, (self.settings(), meter))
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
