//! Groups of wanted literals of which at most one can hold.
//!
//! All but one of each group are lost for certain, and the search need only ask for one literal a
//! group. Clause learning cannot find this out in reasonable time: it is the pigeonhole principle.
//! Any choice of groups is sound, and the fewer there are, the better the first bound.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustsat::types::Lit;

use super::context::Grouping;
use super::pairing::{self, Pairing};
use super::problem::Problem;

/// The variables that are compared for each member of a clique.
const MOST_TRIED: usize = 24;

/// The objective as literals that cost their weight when they are false.
pub(super) struct SoftClauses {
    /// The cost when every soft clause is met.
    pub base: i64,
    /// Each is met by any one of its literals.
    pub groups: Vec<(Vec<Lit>, i64)>,
    pub singles: Vec<(Lit, i64)>,
    /// An assignment that the choice of groups suggests. It may break constraints.
    pub hint: Option<Vec<bool>>,
}

pub(super) fn soft_clauses(
    problem: &Problem,
    grouping: Grouping,
    stop: &dyn Fn() -> bool,
) -> SoftClauses {
    let wanted = |var: usize| Lit::new(var as u32, problem.costs[var] > 0);
    let is_wanted = |lit: &Lit| problem.costs[lit.vidx()] != 0 && wanted(lit.vidx()) == *lit;
    let usable = problem.constraints.iter().filter(|each| each.is_at_most_one());
    let mut candidates: Vec<Vec<usize>> = usable
        .filter(|_| grouping != Grouping::Off)
        .map(|each| each.lits().filter(is_wanted).map(Lit::vidx).collect::<Vec<_>>())
        .filter(|vars| vars.len() > 1)
        .collect();

    let matched = (grouping == Grouping::Matching && !candidates.is_empty())
        .then(|| by_matching(&candidates, problem.num_vars(), stop))
        .flatten();
    let (mut order, granted) = matched.unzip();
    let mut longest_first: Vec<usize> = (0..candidates.len()).collect();
    longest_first.sort_by_key(|&at| Reverse(candidates[at].len()));
    if order.is_none() && candidates.iter().all(|vars| vars.len() == 2) {
        let first = candidates.len();
        candidates.extend(cliques(&candidates, problem.num_vars(), stop));
        order = Some((first..candidates.len()).collect());
    }
    order.get_or_insert_default().extend(longest_first);

    let mut weights: Vec<i64> = problem.costs.iter().map(|cost| cost.abs()).collect();
    let (mut base, mut groups) = (problem.floor(), Vec::new());
    for at in order.into_iter().flatten() {
        let mut members = candidates[at].clone();
        // Unequal weights are peeled off in layers, but only a few, as each layer is a clause.
        for _ in 0..8 {
            members.retain(|&var| weights[var] > 0);
            if members.len() < 2 {
                break;
            }
            let weight = members.iter().map(|&var| weights[var]).min().unwrap_or_default();
            members.iter().for_each(|&var| weights[var] -= weight);
            base += weight * (members.len() as i64 - 1);
            groups.push((members.iter().map(|&var| wanted(var)).collect(), weight));
        }
    }
    let left = weights.iter().enumerate().filter(|&(_, &weight)| weight > 0);
    let singles = left.map(|(var, &weight)| (wanted(var), weight)).collect();
    let hint = granted.map(|granted| {
        let value = |var: usize| problem.costs[var] != 0 && granted[var] == wanted(var).is_pos();
        (0..problem.num_vars()).map(value).collect()
    });
    SoftClauses { base, groups, singles, hint }
}

/// Disjoint cliques among pairs. Each grows by the variable that leaves it most to grow by.
fn cliques(pairs: &[Vec<usize>], num_vars: usize, stop: &dyn Fn() -> bool) -> Vec<Vec<usize>> {
    let mut rivals = vec![Vec::new(); num_vars];
    for pair in pairs {
        rivals[pair[0]].push(pair[1]);
        rivals[pair[1]].push(pair[0]);
    }
    let (mut is_taken, mut all) = (vec![false; num_vars], Vec::new());
    for first in (0..num_vars).take_while(|_| !stop()) {
        let mut open = BTreeSet::from_iter(
            rivals[first].iter().copied().filter(|&var| !is_taken[var] && !is_taken[first]),
        );
        let mut clique = vec![first];
        let reach = |open: &BTreeSet<usize>, var: usize| {
            rivals[var].iter().filter(|it| open.contains(it)).count()
        };
        while let Some(&next) = open.iter().take(MOST_TRIED).max_by_key(|&&var| reach(&open, var)) {
            open = rivals[next].iter().copied().filter(|var| open.contains(var)).collect();
            clique.push(next);
        }
        if clique.len() > 2 {
            clique.iter().for_each(|&var| is_taken[var] = true);
            all.push(clique);
        }
    }
    all
}

/// The best candidates, and literals that could be true together, where a matching finds them.
fn by_matching(
    candidates: &[Vec<usize>],
    num_vars: usize,
    stop: &dyn Fn() -> bool,
) -> Option<(Vec<usize>, Vec<bool>)> {
    if candidates.iter().all(|vars| vars.len() == 2) {
        // Candidates are the edges of a graph, and the most disjoint ones are a matching.
        let edges: Vec<[usize; 2]> = candidates.iter().map(|vars| [vars[0], vars[1]]).collect();
        let Pairing { edges, cover } = pairing::largest(num_vars, &edges, stop)?;
        return Some((edges, cover.iter().map(|covers| !covers).collect()));
    }
    // Variables are the edges between candidates, and the fewest that hold them all are a vertex
    // cover. Each variable has a private vertex to stand in for a candidate that it lacks.
    let mut edges: Vec<[usize; 2]> = Vec::new();
    let mut edge_of_var = vec![None; num_vars];
    let mut var_of_edge = Vec::new();
    for (at, vars) in candidates.iter().enumerate() {
        for &var in vars {
            match edge_of_var[var] {
                None => {
                    edge_of_var[var] = Some(edges.len());
                    edges.push([at, candidates.len() + edges.len()]);
                    var_of_edge.push(var);
                }
                Some(edge) if edges[edge][1] >= candidates.len() => edges[edge][1] = at,
                Some(_) => return None,
            }
        }
    }
    let found = pairing::largest(candidates.len() + edges.len(), &edges, stop)?;
    let mut granted: Vec<bool> = edge_of_var.iter().map(Option::is_none).collect();
    found.edges.iter().for_each(|&edge| granted[var_of_edge[edge]] = true);
    Some(((0..candidates.len()).filter(|&at| found.cover[at]).collect(), granted))
}
