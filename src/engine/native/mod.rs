//! The native family.

use super::registry::Builtin;

pub(crate) const BUILTINS: &[Builtin] = &[];
