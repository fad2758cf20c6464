//! What a graph says of free columns, by one depth-first search from a present node (Hopcroft and Tarjan).
//!
//! A node that the search does not reach must be absent. One through which alone it reaches a present node must
//! be present.

use gridproof_program::Demand;

use super::domains::Conflict;
use super::gates;
use super::topology::{Setting, Topology};

/// What the search knows of a node.
#[derive(Clone, Copy, Default)]
struct Visit {
    presence: Option<bool>,
    /// From 1. It is 0 until the node is reached.
    order: usize,
    /// The lowest order that an edge from its subtree leads to.
    low: usize,
    /// Whether its subtree has a present node.
    is_needed: bool,
}

/// Adds the settings that follow to `implied`.
pub(super) fn deduce(
    graph: &Topology,
    values: &[Option<bool>],
    implied: &mut Vec<Setting>,
) -> Result<(), Conflict> {
    if graph.demand != Demand::Connected {
        return gates::deduce(graph, |item| graph.presence(item, values), implied);
    }
    let unvisited = |node| Visit { presence: graph.presence(node, values), ..Visit::default() };
    let mut visits: Vec<Visit> = (0..graph.items.len()).map(unvisited).collect();
    let Some(root) = visits.iter().position(|it| it.presence == Some(true)) else { return Ok(()) };
    let (mut path, mut count) = (vec![(root, graph.adjacent(root).iter())], 1);
    (visits[root].order, visits[root].low) = (1, 1);
    while let Some((node, untried)) = path.last_mut() {
        let node = *node;
        let Some(&next) = untried.next() else {
            path.pop();
            let Some(&(above, _)) = path.last() else { break };
            let (child, parent) = (visits[node], &mut visits[above]);
            parent.low = parent.low.min(child.low);
            parent.is_needed |= child.is_needed;
            if child.is_needed && child.low >= parent.order && parent.presence.is_none() {
                implied.extend(graph.items[above]);
            }
            continue;
        };
        match visits[next] {
            Visit { presence: Some(false), .. } => {}
            Visit { order: 0, presence, .. } => {
                count += 1;
                visits[next] =
                    Visit { presence, order: count, low: count, is_needed: presence.is_some() };
                path.push((next, graph.adjacent(next).iter()));
            }
            Visit { order, .. } => visits[node].low = visits[node].low.min(order),
        }
    }
    for (visit, node) in visits.iter().zip(&graph.items).filter(|(visit, _)| visit.order == 0) {
        match visit.presence {
            Some(true) => return Err(Conflict),
            Some(false) => {}
            None => implied.extend(node.map(|(column, value)| (column, !value))),
        }
    }
    Ok(())
}
