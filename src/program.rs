//! A 0-1 linear program: all that an engine sees of a puzzle.
//!
//! A program always *minimises* its cost. [`Objective`] turns a cost into the value that the model's
//! author asked about. Any engine also solves a program that you build:
//!
//! ```
//! use gridproof::engine::{self, Request};
//! use gridproof::program::{Claim, Program, Relation, Sense};
//!
//! let mut knapsack = Program::builder(Sense::Maximize);
//! let items = [knapsack.variable(6)?, knapsack.variable(5)?, knapsack.variable(4)?];
//! knapsack.row(items.into_iter().zip([5, 4, 3]), Relation::AtMost, 7)?;
//! let program = knapsack.build();
//!
//! let outcome = engine::by_name("auto")?.solve(&program, &Request::default());
//! let Claim::Optimal(best) = outcome.claim else { panic!("nothing limits the engine") };
//! assert_eq!(program.objective().value(program.cost(&best)), 9);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use gridproof_program::{
    Assignment, Claim, Limit, MAX_MAGNITUDE, Objective, Outcome, Program, ProgramBuilder,
    ProgramError, Relation, Row, RowId, Sense, Stats, Var, Witness,
};
