//! One suite that every built-in engine passes, with each value of each of its options.
//!
//! `GRIDPROOF_ROUNDS=100` runs a hundred times as many programs.

mod audit;
mod brute_force;
pub mod crowded;
pub mod graphs;
pub mod programs;
pub mod suite;
pub mod veripb;

use std::io::{self, Write};
use std::sync::Arc;

pub use audit::{audit_listing, audit_solve, describe};
pub use brute_force::{brute_force, is_solution};
use gridproof_program::{Builtin, Engine};

/// The factor on the number of random programs.
pub fn rounds() -> u64 {
    std::env::var("GRIDPROOF_ROUNDS").map_or(1, |text| text.parse().unwrap())
}

/// The engine that `spec` names.
pub fn engine(builtins: &[Builtin], spec: &str) -> Arc<dyn Engine> {
    builtins.iter().find_map(|builtin| builtin.configure(spec)).unwrap().unwrap()
}

/// Without its tool a test says that it is skipped, unless `GRIDPROOF_REQUIRE_TOOLS` is set.
pub fn tool_or_skip<T>(found: Result<T, impl std::fmt::Display>) -> Option<T> {
    if let Err(cause) = &found {
        assert!(std::env::var_os("GRIDPROOF_REQUIRE_TOOLS").is_none(), "{cause}");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // The harness would hide what `eprintln!` prints.
        io::stderr().write_all(format!("skipped {test}: {cause}\n").as_bytes()).unwrap();
    }
    found.ok()
}
