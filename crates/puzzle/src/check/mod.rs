//! The referee, which evaluates a model's rules on the board without the grounder, and the cross-check
//! of the engines' claims.

mod breach;
mod counts;
mod cross;
mod evaluate;
mod families;
mod groups;
mod marks;
mod memo;
mod program_file;
mod referee;
mod walk;

pub use breach::{Breach, Held};
pub use cross::{Crosscheck, Finding, Status, Verdict, cross_check};
pub use groups::Flaw;
pub use referee::Referee;
