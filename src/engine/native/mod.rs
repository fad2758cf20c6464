//! The native family.

mod engines;
mod matching;
mod parts;
mod pipeline;
mod problem;
mod reduce;
mod task;

use super::registry::Builtin;

pub(crate) const BUILTINS: &[Builtin] = &[engines::MATCHING];
