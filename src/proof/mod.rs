//! Certificates: the files that let VeriPB confirm a board's answer, how they are written, and how they
//! are checked.

mod certificate;
mod connectivity;
mod formula;
mod graphs;
mod legend;
mod own_formula;
mod own_names;
mod prover;
mod puzzle;
mod record;
mod split;

pub use certificate::Certificate;
pub(crate) use certificate::Verified;
pub(crate) use prover::{Proof, Prover};
pub(crate) use puzzle::{Earlier, Embedded, Puzzle, chosen_parameters};
pub(crate) use split::{Evidence, Part};

use crate::subject::Subject;
