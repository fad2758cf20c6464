//! The commands `solve`, `models` and `ground`, as a user runs them.

#[path = "../common/mod.rs"]
mod common;
mod docs;
mod expectations;
mod files;
mod gallery;
mod help;
mod inspect;
mod layouts;
mod limits;
mod readings;
mod solve;
mod starts;
mod streams;
mod symmetric;
mod table;
mod tiles;
mod tutorial;
