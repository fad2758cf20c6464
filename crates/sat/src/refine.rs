//! Connectivity by refinement: solve without it, and add clauses against each solution that is in pieces.
//!
//! A clause says that if two sets of nodes each have a present one, so has a separator between them. Every
//! connected solution meets it, so cores stay true and no solution is lost.

use std::cmp::Reverse;

use gridproof_program::Demand;
use rustsat::types::Lit;

use super::context::{Context, Halt};
use super::faults;
use super::network::{Component, Network, Presence, Separator};
use super::oracle::Verdict;
use super::problem::Problem;
use super::search::Formula;

/// The separators of each component take a pass over the network, so a round cuts off no more than this many.
const MOST_COMPONENTS: usize = 400;
/// So many nodes stand for a component. With only one, the solver would move that one and keep the rest.
const DELEGATES: usize = 12;

pub(super) enum Reply {
    Solution(Vec<bool>),
    /// These of the assumptions cannot all hold.
    Core(Vec<Lit>),
}

/// Asks the oracle until it has a core, or a solution in which every network is met.
pub(super) fn solve_connected(
    formula: &mut Formula<'_>,
    problem: &Problem,
    assumptions: &[Lit],
    context: &mut Context<'_>,
) -> Result<Reply, Halt> {
    loop {
        context.go_on()?;
        context.stats.add("calls", 1);
        if let Verdict::Core(core) = formula.out.sink.solve(assumptions)? {
            return Ok(Reply::Core(core));
        }
        let values = formula.out.sink.model(problem.num_vars());
        let mut is_solution = true;
        for network in &problem.networks {
            if network.demand != Demand::Connected {
                for clause in faults::clauses(network, &values) {
                    is_solution = false;
                    formula.long_clause(&clause)?;
                    context.stats.add("cuts", 1);
                }
                continue;
            }
            let components = network.components(&values);
            if components.len() > 1 {
                is_solution = false;
                cut_off(formula, network, components, context)?;
            }
        }
        if is_solution {
            return Ok(Reply::Solution(values));
        }
    }
}

fn cut_off(
    formula: &mut Formula<'_>,
    network: &Network,
    mut components: Vec<Component>,
    context: &mut Context<'_>,
) -> Result<(), Halt> {
    let is_anchored =
        |nodes: &[usize]| nodes.iter().any(|&at| network.items[at] == Presence::Always);
    // The far end of a cut is best a component that is hard to do without.
    components.sort_by_cached_key(|nodes| Reverse((is_anchored(nodes), nodes.len())));
    components.drain(1..components.len().saturating_sub(MOST_COMPONENTS).max(1));
    formula.reserve(components.len() * DELEGATES)?;
    let signs: Vec<Option<Lit>> = components
        .iter()
        .map(|nodes| (!is_anchored(nodes)).then(|| sign_of_life(formula, network, nodes)))
        .collect();
    for at in 0..components.len() {
        context.go_on()?;
        for Separator { beyond, lits: mut clause } in network.separators(&components, at) {
            clause.extend([signs[at], signs[beyond]].into_iter().flatten().map(|sign| !sign));
            clause.sort_unstable();
            clause.dedup();
            formula.long_clause(&clause)?;
            context.stats.add("cuts", 1);
        }
    }
    Ok(())
}

/// A literal that each of some nodes, spread over a component, makes true.
fn sign_of_life(formula: &mut Formula<'_>, network: &Network, nodes: &[usize]) -> Lit {
    let delegates = nodes.iter().step_by(nodes.len().div_ceil(DELEGATES));
    let lits: Vec<Lit> = delegates.filter_map(|&node| network.items[node].lit()).collect();
    if let [only] = lits[..] {
        return only;
    }
    let sign = formula.new_lit();
    lits.into_iter().for_each(|lit| formula.clause(&[!lit, sign]));
    sign
}
