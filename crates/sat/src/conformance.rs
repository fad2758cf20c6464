//! The suite that every engine passes.

gridproof_conformance::suite!(sat, crate::BUILTINS, "sat");
#[cfg(feature = "cadical")]
gridproof_conformance::suite!(sat_cadical, crate::BUILTINS, "sat-cadical");
