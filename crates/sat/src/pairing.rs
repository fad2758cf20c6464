//! A largest matching of a bipartite graph, by growing forests of alternating paths.

pub(super) struct Pairing {
    /// The matched edges.
    pub edges: Vec<usize>,
    /// For each vertex, whether it is in a smallest vertex cover.
    pub cover: Vec<bool>,
}

/// `None` if the graph is not bipartite, or `stop` said so.
pub(super) fn largest(
    num_vertices: usize,
    edges: &[[usize; 2]],
    stop: &dyn Fn() -> bool,
) -> Option<Pairing> {
    let mut incident = vec![Vec::new(); num_vertices];
    for (edge, ends) in edges.iter().enumerate() {
        ends.iter().for_each(|&end| incident[end].push(edge));
    }
    let across = |edge: usize, from: usize| edges[edge][0] + edges[edge][1] - from;
    let is_left = sides(&incident, across)?;
    let left = || (0..num_vertices).filter(|&vertex| is_left[vertex]);

    let mut mate: Vec<Option<usize>> = vec![None; num_vertices];
    while !stop() {
        // Each unmatched left vertex grows a tree of its own, which ends when it finds a path.
        let mut queue: Vec<_> = left().filter(|&v| mate[v].is_none()).map(|v| (v, v)).collect();
        let mut reached_by: Vec<Option<usize>> = vec![None; num_vertices];
        let mut next = 0;
        let mut augmented = false;
        while let Some(&(vertex, root)) = queue.get(next) {
            next += 1;
            for &edge in &incident[vertex] {
                let right = across(edge, vertex);
                if mate[root].is_some() || reached_by[right].is_some() {
                    continue;
                }
                reached_by[right] = Some(edge);
                if let Some(matched) = mate[right] {
                    queue.push((across(matched, right), root));
                    continue;
                }
                augmented = true;
                let mut loose = Some(right);
                while let Some(right) = loose {
                    let edge = reached_by[right]?;
                    let left = across(edge, right);
                    mate[right] = Some(edge);
                    loose = mate[left].replace(edge).map(|old| across(old, left));
                }
            }
        }
        if !augmented {
            // König: the right vertices reached, and the left ones that were not.
            let mut cover: Vec<bool> = reached_by.iter().map(Option::is_some).collect();
            left().for_each(|vertex| cover[vertex] = true);
            queue.iter().for_each(|&(vertex, _)| cover[vertex] = false);
            return Some(Pairing { edges: left().filter_map(|v| mate[v]).collect(), cover });
        }
    }
    None
}

/// Two sides such that every edge joins them.
fn sides(incident: &[Vec<usize>], across: impl Fn(usize, usize) -> usize) -> Option<Vec<bool>> {
    let mut sides = vec![None; incident.len()];
    let mut stack = Vec::new();
    for start in 0..incident.len() {
        if sides[start].is_none() {
            stack.push((start, true));
        }
        while let Some((vertex, side)) = stack.pop() {
            match sides[vertex].replace(side) {
                Some(known) if known != side => return None,
                Some(_) => {}
                None => stack.extend(incident[vertex].iter().map(|&e| (across(e, vertex), !side))),
            }
        }
    }
    sides.into_iter().collect()
}
