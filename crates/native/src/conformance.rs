//! The suite that every engine passes.

gridproof_conformance::suite!(auto, crate::BUILTINS, "auto");
gridproof_conformance::suite!(matching, crate::BUILTINS, "matching");
gridproof_conformance::suite!(dp, crate::BUILTINS, "dp");
gridproof_conformance::suite!(backtrack, crate::BUILTINS, "backtrack");
