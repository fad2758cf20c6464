//! A minimal set of instances that cannot hold together.
//!
//! Instances are dropped in runs that halve in length, down to one. They stand in the order of the board, so
//! a local conflict survives in few runs, and the programs that have to be solved shrink geometrically.

use gridproof_program::{Engine, Meter};

use super::Failure;
use super::instances::Instances;
use super::oracle::{refute, refute_by_propagation};

/// The instances of an infeasible program that are left, in ascending order, and whether each is needed.
pub(super) fn shrink(
    auto: &dyn Engine,
    instances: &Instances<'_>,
    meter: Meter<'_>,
) -> Result<(Vec<usize>, bool), Failure> {
    let mut core: Vec<_> = (0..instances.len()).collect();
    // The board is known to be infeasible, so it is solved again only where that can yield a witness.
    if let Some((kept, _)) = refute_by_propagation(instances, &core, meter)? {
        core = kept;
    } else if instances.has_goal() {
        let denial = || Failure::Refuted("auto solves a board that was proved infeasible".into());
        core = refute(auto, instances, &core, meter)?.ok_or_else(denial)?;
    }

    core.sort_by_cached_key(|&at| {
        let vars = instances.program.row(*instances.rows(at).first()?).vars();
        vars.get(vars.len() / 2).copied()
    });

    let mut length = core.len();
    let mut is_minimal = true;
    while length > 1 && is_minimal {
        length = length.min(core.len()).div_ceil(2);
        match drop_runs(auto, instances, &mut core, length, meter) {
            Ok(()) => {}
            Err(Failure::Stopped(_) | Failure::GaveUp(_)) => is_minimal = false,
            Err(refuted) => return Err(refuted),
        }
    }
    core.sort_unstable();
    Ok((core, is_minimal))
}

/// Drops each run of `length` instances without which the rest still conflict.
fn drop_runs(
    auto: &dyn Engine,
    instances: &Instances<'_>,
    core: &mut Vec<usize>,
    length: usize,
    meter: Meter<'_>,
) -> Result<(), Failure> {
    let mut start = 0;
    while start < core.len() {
        let end = core.len().min(start + length);
        let rest = [&core[..start], &core[end..]].concat();
        match refute(auto, instances, &rest, meter)? {
            Some(kept) => {
                let is_kept = |at: &usize| kept.binary_search(at).is_ok();
                start = core[..start].iter().filter(|at| is_kept(at)).count();
                core.retain(is_kept);
            }
            None => start = end,
        }
    }
    Ok(())
}
