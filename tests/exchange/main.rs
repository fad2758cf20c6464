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

use common::has_tool;
