//! An order of the variables along which few constraints are open at a time.
//!
//! The candidates are the program's own order and some of Sloan's (1986): close the constraint that opens
//! the fewest others, with a pull away from the far end, so that side branches are finished first.

use std::collections::BinaryHeap;

use crate::certify::Obligation;
use crate::certify::budget::is_global;
use crate::problem::{Lit, Occurrences, Problem};
use crate::thresholds::MOST_NEIGHBOURING_ROWS;

/// How much the distance from the end counts, and how much each newly opened constraint.
const WEIGHTINGS: [(i64, i64); 6] = [(1, 1), (1, 2), (1, 4), (1, 16), (2, 1), (16, 1)];

/// The candidate that promises the fewest states.
pub(super) fn narrow_order(
    &Obligation { problem, request, .. }: &Obligation<'_>,
    shortest_global_row: usize,
) -> Vec<usize> {
    let mut orders = vec![(0..problem.num_vars()).collect()];
    if let Some(graph) = Graph::new(problem, shortest_global_row) {
        let mut end = graph.farthest(graph.farthest(graph.busiest()));
        for _ in 0..2 {
            let distances = graph.distances(end);
            end = graph.farthest(end);
            let sweep = |weighting| variables(problem, &graph.sweep(end, &distances, weighting));
            orders.extend(WEIGHTINGS.into_iter().take_while(|_| !request.should_stop()).map(sweep));
        }
    }
    let rated = orders.into_iter().map(|order| (likely_states(problem, &order), order));
    rated.min_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1).unwrap_or_default()
}

fn likely_states(problem: &Problem, order: &[usize]) -> f64 {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &var)| places[var] = place);
    let mut growth = vec![0_i32; order.len()];
    for constraint in problem.constraints() {
        let places = constraint.lits.iter().map(|lit| places[lit.var()]);
        if let (Some(first), Some(last)) = (places.clone().min(), places.max()) {
            growth[first] += 1;
            growth[last] -= 1;
        }
    }
    let widths = growth.iter().scan(0, |width, growth| {
        *width += growth;
        Some(*width)
    });
    widths.map(|width| 1.5_f64.powi(width)).sum()
}

/// The variables as the constraints bring them up, and then the rest.
fn variables(problem: &Problem, constraints: &[usize]) -> Vec<usize> {
    let mut placed = vec![false; problem.num_vars()];
    let lits = constraints.iter().flat_map(|&id| problem.constraint(id).lits);
    let vars = lits.map(|lit| lit.var()).chain(0..problem.num_vars());
    vars.filter(|&var| !std::mem::replace(&mut placed[var], true)).collect()
}

/// For each constraint that is not global, those that share a variable with it, itself included.
struct Graph(Vec<Vec<u32>>);

impl Graph {
    fn new(problem: &Problem, shortest_global_row: usize) -> Option<Self> {
        let occurrences = Occurrences::new(problem);
        let is_local = |id: usize| !is_global(problem, problem.constraint(id), shortest_global_row);
        let mut pairs = 0;
        let neighbours = (0..problem.num_constraints()).map(|id| {
            let lits: &[Lit] = if is_local(id) { problem.constraint(id).lits } else { &[] };
            let both = lits.iter().flat_map(|&lit| [lit, !lit]).flat_map(|it| occurrences.of(it));
            let mut others: Vec<u32> = both.copied().filter(|&it| is_local(it as usize)).collect();
            pairs += others.len();
            others.sort_unstable();
            others.dedup();
            (pairs <= MOST_NEIGHBOURING_ROWS).then_some(others)
        });
        neighbours.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()).map(Self)
    }

    fn neighbours(&self, id: usize) -> impl Iterator<Item = usize> + '_ {
        self.0[id].iter().map(|&other| other as usize)
    }

    fn busiest(&self) -> usize {
        (0..self.0.len()).max_by_key(|&id| self.0[id].len()).unwrap_or(0)
    }

    /// One more than the distance from `source`, or in another component from its first constraint.
    fn distances(&self, source: usize) -> Vec<i64> {
        let mut distances = vec![0; self.0.len()];
        let mut queue = std::collections::VecDeque::new();
        for source in std::iter::once(source).chain(0..self.0.len()) {
            if distances[source] == 0 {
                distances[source] = 1;
                queue.push_back(source);
            }
            while let Some(id) = queue.pop_front() {
                for other in self.neighbours(id) {
                    if distances[other] == 0 {
                        distances[other] = distances[id] + 1;
                        queue.push_back(other);
                    }
                }
            }
        }
        distances
    }

    fn farthest(&self, source: usize) -> usize {
        let distances = self.distances(source);
        let rank = |&id: &usize| (distances[id], std::cmp::Reverse(self.0[id].len()));
        (0..self.0.len()).max_by_key(rank).unwrap_or(source)
    }

    /// The order in which to close the constraints.
    fn sweep(&self, start: usize, distances: &[i64], (pull, thrift): (i64, i64)) -> Vec<usize> {
        let len = self.0.len();
        let priority = |id: usize| pull * distances[id] - thrift * self.0[id].len() as i64;
        let mut priorities: Vec<i64> = (0..len).map(priority).collect();
        let (mut opened, mut closed) = (vec![false; len], vec![false; len]);
        let (mut order, mut heap) = (Vec::with_capacity(len), BinaryHeap::new());
        for start in std::iter::once(start).chain(0..len).filter(|&id| !self.0[id].is_empty()) {
            heap.push((0, start));
            while let Some((_, id)) = heap.pop() {
                if std::mem::replace(&mut closed[id], true) {
                    continue;
                }
                order.push(id);
                for new in self.neighbours(id) {
                    if !std::mem::replace(&mut opened[new], true) {
                        for other in self.neighbours(new).filter(|&other| !closed[other]) {
                            priorities[other] += thrift;
                            heap.push((priorities[other], other));
                        }
                    }
                }
            }
        }
        order
    }
}
