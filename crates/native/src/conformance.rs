//! The suite that every engine passes.

use std::sync::Arc;

use gridproof_program::Builtin;

use crate::engines::{AUTO, DP, Native};
use crate::thresholds::Onsets;

pub const EARLY: Onsets = Onsets {
    has_debts: false,
    first_room: 8,
    cost_splitting_vars: 1,
    plainly_proved_work: 0,
    regions_vars: 8,
    checkpoint_work: 0,
    uncollected_links: 0,
};

/// Engines that take even a program small enough to enumerate through all stages and bounds.
pub const WITH_EARLY_ONSETS: &[Builtin] = &[
    Builtin { build: |name, options| Arc::new(Native::auto(name, options, EARLY)), ..AUTO },
    Builtin { build: |name, options| Arc::new(Native::dp(name, options, EARLY)), ..DP },
];

gridproof_conformance::suite!(auto, crate::BUILTINS, "auto");
gridproof_conformance::suite!(matching, crate::BUILTINS, "matching");
gridproof_conformance::suite!(dp, crate::BUILTINS, "dp");
gridproof_conformance::suite!(backtrack, crate::BUILTINS, "backtrack");
gridproof_conformance::suite!(
    auto_with_early_onsets,
    crate::conformance::WITH_EARLY_ONSETS,
    "auto"
);
gridproof_conformance::suite!(dp_with_early_onsets, crate::conformance::WITH_EARLY_ONSETS, "dp");
