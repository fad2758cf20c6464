//! Node-separator inequalities that cut off a disconnected point.
//!
//! If `S` lies on every path between the nodes `a` and `b`, then `x(S) >= x(a) + x(b) - 1`. An end is replaced by 1
//! where every solution has a node on that side or in `S`, which makes the row far stronger.

use gridproof_program::Demand;

use super::domains::Domains;
use super::gates;
use super::job::{Abort, Job};
use super::topology::{Setting, Topology};

/// Each island takes a few passes over the model, so only the smallest of a point get their cuts.
const MOST_ISLANDS: usize = 200;
/// A separator with ends gives so many rows, each with another pair of them.
const PAIRS_OF_ENDS: usize = 3;

/// Settings of which every solution has one, in order.
pub(super) type Cut = Vec<Setting>;

/// There is at least one cut if the point is not connected, and it has none of any cut's settings.
pub(super) fn cuts(
    graph: &Topology,
    point: &[bool],
    domains: &mut Domains<'_>,
    job: &Job<'_>,
) -> Result<Vec<Cut>, Abort> {
    if graph.demand != Demand::Connected {
        return Ok(gates::cuts(graph, point));
    }
    let mut islands = graph.islands(point);
    islands.sort_by_key(Vec::len);
    let mut cuts = Vec::new();
    let Some((mainland, others)) = islands.split_last() else { return Ok(cuts) };
    for island in others.iter().take(MOST_ISLANDS) {
        job.check_time()?;
        for (near, far) in [(island, mainland), (mainland, island)] {
            let Division { separator, sides } = divide(graph, near, far[0]);
            let near = ends(graph, near, [&separator, &sides[0]], domains);
            let far = ends(graph, far, [&separator, &sides[1]], domains);
            for pair in 0..near.len().max(far.len()).max(1) {
                let ends = [&near, &far].map(|ends| ends.iter().cycle().nth(pair));
                let mut cut: Cut = separator.iter().filter_map(|&node| graph.items[node]).collect();
                cut.extend(ends.into_iter().flatten().map(|&(column, value)| (column, !value)));
                cut.sort_unstable();
                cut.dedup();
                cuts.push(cut);
            }
        }
    }
    Ok(cuts)
}

/// Every node is in one of the three, and no edge joins the two sides.
struct Division {
    separator: Vec<usize>,
    sides: [Vec<usize>; 2],
}

/// The separator is minimal: those neighbours of the island that can be reached from `target` without another.
fn divide(graph: &Topology, island: &[usize], target: usize) -> Division {
    let mut is_near = vec![false; graph.items.len()];
    for &node in island.iter().flat_map(|&node| graph.adjacent(node)).chain(island) {
        is_near[node] = true;
    }
    let mut regions = graph.groups(|node| !is_near[node]).into_iter();
    let far = regions.find(|region| region.contains(&target)).expect("islands do not touch");
    let mut is_far = vec![false; graph.items.len()];
    far.iter().for_each(|&node| is_far[node] = true);
    let (separator, near) = (0..graph.items.len())
        .filter(|&node| !is_far[node])
        .partition(|&node| graph.adjacent(node).iter().any(|&next| is_far[next]));
    Division { separator, sides: [near, far] }
}

/// Some nodes spread over an island, or none if the `area` around it cannot be empty.
fn ends(
    graph: &Topology,
    island: &[usize],
    area: [&[usize]; 2],
    domains: &mut Domains<'_>,
) -> Vec<Setting> {
    let mark = domains.fixed().len();
    let can_be_empty = area.into_iter().flatten().all(|&node| {
        graph.items[node].is_some_and(|(column, value)| domains.demand(column, !value).is_ok())
    });
    domains.undo(mark);
    let spread = island.iter().step_by(island.len().div_ceil(PAIRS_OF_ENDS));
    spread.filter(|_| can_be_empty).filter_map(|&node| graph.items[node]).collect()
}
