//! The native methods as engines.

use std::sync::Arc;

use super::matching;
use crate::engine::registry::Builtin;
use crate::engine::{Engine, Family, Request};
use crate::program::{Claim, Outcome, Program};

pub(super) const MATCHING: Builtin = Builtin {
    name: "matching",
    family: Family::Native,
    summary: "packing or covering in a bipartite graph, in polynomial time",
    options: &[],
    in_all: true,
    build: |name, _| Arc::new(Matching { name }),
};

struct Matching {
    name: String,
}

impl Engine for Matching {
    fn name(&self) -> &str {
        &self.name
    }

    fn family(&self) -> Family {
        Family::Native
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        matching::solve(program, request)
            .unwrap_or_else(|misfit| Claim::Declined(misfit.into()).into())
    }
}
