//! The library against answers from outside it.

#[path = "../common/mod.rs"]
mod common;
mod exhaustive;
mod groups;
mod language;
mod library;
mod library_evidence;
mod logic;
mod mistakes;
mod pencil;
mod published;
mod requirements;
mod results;
mod statements;
mod tables;
mod traps;
