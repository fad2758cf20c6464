//! The commands `solve`, `models` and `ground`, as a user runs them.

#[path = "../common/mod.rs"]
mod common;
mod docs;
mod files;
mod gallery;
mod help;
mod inspect;
mod limits;
mod readings;
mod solve;
mod streams;
mod table;
mod tiles;
mod tutorial;
