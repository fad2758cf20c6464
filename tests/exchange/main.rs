//! Exports, outside solvers and the child process of the foreign back ends, through the binary.

#[path = "../common/mod.rs"]
mod common;

mod exports;
#[cfg(target_os = "linux")]
mod isolation;
mod outside;
#[cfg(target_os = "linux")]
mod processes;

use std::io::Write;

/// Whether a program is on the PATH. Where it is not, the test that needs it says so and is skipped.
fn has_tool(name: &str) -> bool {
    let is_found = which::which(name).is_ok();
    if !is_found {
        assert!(std::env::var_os("GRIDPROOF_REQUIRE_TOOLS").is_none(), "{name} is not on the PATH");
        let _ = writeln!(std::io::stderr(), "skipped: {name} is not on the PATH");
    }
    is_found
}
