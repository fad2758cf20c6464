//! varisat, which is pure Rust.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use gridproof_program::Limit;
use rustsat::types::Lit;
use varisat::{ExtendFormula, ProofFormat, Solver};

use super::{Halt, Oracle, Request, Verdict};

const PROOF_BYTES_PER_CONFLICT: usize = 200;

pub(super) struct Varisat<'a> {
    solver: Solver<'a>,
    request: Request<'a>,
    proof_bytes: Rc<Cell<usize>>,
    buffer: Vec<varisat::Lit>,
    /// The negation of an assumption that failed alone.
    ///
    /// varisat leaves a mark on such a variable and may then reuse its slot, which would cut a later
    /// core short. It never frees the slot of an assumption that it found to be true already.
    to_pin: Option<varisat::Lit>,
}

/// varisat has no interrupt, but it stops when it cannot write its proof.
struct Interrupter<'a> {
    request: Request<'a>,
    written: Rc<Cell<usize>>,
}

impl io::Write for Interrupter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.request.should_stop() {
            return Err(io::Error::other("stopped"));
        }
        self.written.set(self.written.get() + bytes.len());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn convert(lit: &Lit) -> varisat::Lit {
    varisat::Lit::from_index(lit.vidx(), lit.is_pos())
}

impl<'a> Varisat<'a> {
    pub fn new(request: Request<'a>) -> Self {
        let proof_bytes = Rc::default();
        let mut solver = Solver::new();
        // DRAT would be shorter, but panics under assumptions.
        solver.write_proof(
            Interrupter { request, written: Rc::clone(&proof_bytes) },
            ProofFormat::Varisat,
        );
        Self { solver, request, proof_bytes, buffer: Vec::new(), to_pin: None }
    }
}

impl Oracle for Varisat<'_> {
    fn add(&mut self, clause: &[Lit]) {
        self.buffer.clear();
        self.buffer.extend(clause.iter().map(convert));
        self.solver.add_clause(&self.buffer);
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Verdict, Halt> {
        self.buffer.clear();
        self.buffer.extend(self.to_pin.take());
        self.buffer.extend(assumptions.iter().map(convert));
        self.solver.assume(&self.buffer);
        match self.solver.solve() {
            Ok(true) => Ok(Verdict::Satisfiable),
            Ok(false) => {
                let core = self.solver.failed_core().expect("an unsatisfiable call has a core");
                if let [alone] = core {
                    self.to_pin = Some(!*alone);
                }
                let ours = |lit: &varisat::Lit| Lit::new(lit.index() as u32, lit.is_negative());
                Ok(Verdict::Core(core.iter().map(ours).collect()))
            }
            Err(_) if self.request.should_stop() => Err(Halt::Limit(Limit::Time)),
            Err(cause) => Err(Halt::Broken(format!("varisat: {cause}"))),
        }
    }

    fn model(&self, num_vars: usize) -> Vec<bool> {
        let mut values = vec![false; num_vars];
        for lit in self.solver.model().expect("the last call was satisfiable") {
            if let Some(value) = values.get_mut(lit.index()) {
                *value = lit.is_positive();
            }
        }
        values
    }

    fn effort(&self) -> usize {
        self.proof_bytes.get() / PROOF_BYTES_PER_CONFLICT
    }
}
