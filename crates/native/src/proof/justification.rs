//! Why a bound holds: the technique that raised it, which can run again and write its reasoning.

use std::sync::Arc;

use super::{Id, Log, Obligation, TRIVIAL, Unproved};

/// A task takes no bound without one. It costs nothing until a proof is wanted.
pub(crate) trait Justification: Send + Sync + 'static {
    /// Derives a constraint that plainly implies the obligation, whose bound is positive and may be lower than the one
    /// that was raised.
    fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved>;
}

/// A shared justification. The default is that no cost is negative.
#[derive(Clone, Default)]
pub(crate) struct Why(Option<Arc<dyn Justification>>);

impl<J: Justification> From<J> for Why {
    fn from(justification: J) -> Self {
        Self(Some(Arc::new(justification)))
    }
}

impl Why {
    /// Derives the obligation term for term.
    pub fn derive(&self, log: &mut Log<'_>, obligation: Obligation<'_>) -> Result<Id, Unproved> {
        if obligation.bound <= 0 {
            return Ok(TRIVIAL);
        }
        log.check(obligation.request)?;
        log.scope(|log| {
            let stronger = self.derive_stronger(log, obligation)?;
            Ok(log.implied(obligation.cost_terms(), obligation.bound.into(), stronger))
        })
    }

    /// Derives a constraint that plainly implies the obligation.
    pub fn derive_stronger(
        &self,
        log: &mut Log<'_>,
        obligation: Obligation<'_>,
    ) -> Result<Id, Unproved> {
        match &self.0 {
            _ if obligation.bound <= 0 => Ok(log.sum([])),
            Some(justification) => justification.derive(log, obligation),
            None => Err(Unproved::Refuted),
        }
    }
}
