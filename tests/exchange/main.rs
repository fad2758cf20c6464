//! Exports, outside solvers and the child process of the foreign back ends, through the binary.

#[path = "../common/mod.rs"]
mod common;

#[cfg(target_os = "linux")]
mod cancellation;
mod exports;
#[cfg(target_os = "linux")]
mod isolation;
mod outside;
#[cfg(target_os = "linux")]
mod processes;
mod program_cases;
mod program_commands;
mod programs;

use common::has_tool;
