//! The incremental SAT solvers that the search can ask.

#[cfg(feature = "cadical")]
mod cadical;
mod varisat;

use gridproof_program::Request;
use rustsat::types::Lit;

use super::context::Halt;
use super::encode::Sink;

pub(super) enum Verdict {
    Satisfiable,
    /// These of the assumptions cannot all hold.
    Core(Vec<Lit>),
}

pub(super) trait Oracle {
    fn add(&mut self, clause: &[Lit]);

    /// After an error it must not be asked again.
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Verdict, Halt>;

    /// The first `num_vars` values of the solution just found.
    fn model(&self, num_vars: usize) -> Vec<bool>;

    /// The work done so far, about in conflicts. Unlike a clock, it is the same on every run.
    fn effort(&self) -> usize;
}

impl Sink for Box<dyn Oracle + '_> {
    fn add(&mut self, clause: &[Lit]) {
        self.as_mut().add(clause);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Backend {
    Varisat,
    #[cfg(feature = "cadical")]
    Cadical,
}

impl Backend {
    pub fn start<'a>(self, request: Request<'a>) -> Box<dyn Oracle + 'a> {
        match self {
            Self::Varisat => Box::new(varisat::Varisat::new(request)),
            #[cfg(feature = "cadical")]
            Self::Cadical => Box::new(cadical::Cadical::new(request)),
        }
    }

    pub fn version(self) -> String {
        match self {
            Self::Varisat => "varisat 0.2".to_owned(),
            #[cfg(feature = "cadical")]
            Self::Cadical => cadical::version(),
        }
    }
}
