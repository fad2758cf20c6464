//! The order in which a sweep decides the variables, and the steps that this falls into.

use crate::problem::connection::Connection;
use crate::problem::{Occurrences, Problem};

/// A longer row is open nearly throughout, in whichever order.
const LONGEST_SCOPE: usize = 64;
const MOST_VARIABLES_PER_STEP: usize = 10;
/// About the factor by which each unit of width multiplies the states.
const GROWTH: f64 = 1.5;
/// An order is tried if it looks so much better than those before it, and not so much worse than the best.
const LEAST_GAIN: f64 = 2.0;
const HOPELESS: f64 = 1e6;

pub(super) struct Order {
    /// The variables of each step.
    pub steps: Vec<Vec<usize>>,
    /// After each step, the decided variables that still matter or else the open scopes, whichever are fewer.
    pub widths: Vec<usize>,
}

/// Sets of variables that a state ties together while some are decided and some are not.
struct Scopes {
    all: Vec<Vec<usize>>,
    by_var: Vec<Vec<usize>>,
}

/// The variable of a node, or else those next to it.
fn vars_near(connection: &Connection, node: u32) -> Vec<usize> {
    let var = |node: &u32| Some(connection.items[*node as usize].lit()?.var());
    let around = || connection.graph.neighbours(node).iter().filter_map(var).collect();
    var(&node).map_or_else(around, |own| vec![own])
}

impl Scopes {
    fn new(problem: &Problem) -> Self {
        let rows = problem.constraints().map(|row| row.lits.iter().map(|it| it.var()).collect());
        let mut all: Vec<Vec<usize>> = rows.collect();
        for connection in &problem.connections {
            let (graph, near) = (&connection.graph, |node| vars_near(connection, node));
            let has_var = |node: u32| connection.items[node as usize].lit().is_some();
            all.extend((0..graph.nodes().len() as u32).map(near));
            let edges = graph.edges().filter(|&(a, b)| has_var(a) && has_var(b));
            all.extend(edges.map(|(a, b)| [near(a), near(b)].concat()));
            for (item, gate) in graph.gates() {
                let own = connection.items[item as usize].lit().map(|lit| lit.var());
                all.push([near(gate.node), near(gate.other), Vec::from_iter(own)].concat());
            }
        }
        for scope in &mut all {
            scope.sort_unstable();
            scope.dedup();
        }
        all.retain(|scope| (2..=LONGEST_SCOPE).contains(&scope.len()));
        all.sort_unstable();
        all.dedup();
        let mut by_var = vec![Vec::new(); problem.num_vars()];
        for (id, scope) in all.iter().enumerate() {
            scope.iter().for_each(|&var| by_var[var].push(id));
        }
        Self { all, by_var }
    }

    fn breadth_first(&self, first: usize) -> Vec<usize> {
        let (mut order, mut is_seen) = (Vec::new(), vec![false; self.by_var.len()]);
        for root in [first].into_iter().chain(0..is_seen.len()) {
            let mut next = order.len();
            order.extend((!std::mem::replace(&mut is_seen[root], true)).then_some(root));
            while let Some(&var) = order.get(next) {
                let around = self.by_var[var].iter().flat_map(|&id| &self.all[id]);
                order.extend(around.filter(|&&it| !std::mem::replace(&mut is_seen[it], true)));
                next += 1;
            }
        }
        order
    }

    /// Where the auxiliary variables may begin: at those that reach back much further than any before.
    fn jumps(&self) -> Vec<usize> {
        let (mut jumps, mut furthest) = (Vec::new(), 1);
        for (var, scopes) in self.by_var.iter().enumerate() {
            let lower = scopes.iter().flat_map(|&id| &self.all[id]).filter(|&&it| it < var).max();
            let jump = lower.map_or(0, |lower| var - lower);
            jumps.extend((2 * jump >= 3 * furthest).then_some(var));
            furthest = furthest.max(jump);
        }
        jumps.split_off(jumps.len().saturating_sub(4))
    }

    /// After each variable.
    fn widths(&self, order: &[usize]) -> Vec<usize> {
        let (places, count) = (places(order), order.len());
        let (mut changes, mut lasts) = (vec![[0_isize; 2]; count], places.clone());
        for scope in &self.all {
            let places = scope.iter().map(|&var| places[var]);
            let (first, last) = (places.clone().min().unwrap_or(0), places.max().unwrap_or(0));
            changes[first][0] += 1;
            changes[last][0] -= 1;
            scope.iter().for_each(|&var| lasts[var] = lasts[var].max(last));
        }
        for (&place, &last) in places.iter().zip(&lasts) {
            changes[place][1] += 1;
            changes[last][1] -= 1;
        }
        let width = |open: &mut [isize; 2], change: [isize; 2]| {
            *open = [open[0] + change[0], open[1] + change[1]];
            Some(open[0].min(open[1]) as usize)
        };
        changes.into_iter().scan([0, 0], width).collect()
    }
}

fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &var)| places[var] = place);
    places
}

/// Moves each variable from `first` on behind the earlier ones that define it.
fn with_auxiliaries(problem: &Problem, order: &[usize], first: usize) -> Vec<usize> {
    let (mut places, occurrences) = (places(order), Occurrences::new(problem));
    let mut asked_of = vec![Vec::new(); order.len()];
    for connection in &problem.connections {
        for (item, gate) in connection.graph.gates() {
            if let Some(lit) = connection.items[item as usize].lit() {
                asked_of[lit.var()] =
                    [gate.node, gate.other].map(|it| vars_near(connection, it)).into();
            }
        }
    }
    for var in first..order.len() {
        let earliest = |value| {
            let ids = occurrences.of(crate::problem::Lit::new(var, value)).iter();
            let rows = ids.filter_map(|&id| problem.constraint(id as usize).lits.split_last());
            let inputs = rows.filter(|(last, _)| last.var() == var).map(|(_, inputs)| inputs);
            inputs.filter_map(|inputs| inputs.iter().map(|lit| places[lit.var()]).max()).min()
        };
        let arrival =
            |near: &Vec<usize>| near.iter().filter(|&&it| it < var).map(|&it| places[it]).min();
        let place = asked_of[var].iter().filter_map(arrival).max();
        places[var] = place.or(earliest(true).max(earliest(false))).unwrap_or(places[var - 1]);
    }
    let mut order = Vec::from_iter(0..order.len());
    order.sort_by_key(|&var| places[var]);
    order
}

impl Order {
    /// The program's own order, which repeats from row to row of a board, and up to two that look narrower.
    pub fn candidates(problem: &Problem) -> Vec<Self> {
        let (scopes, count) = (Scopes::new(problem), problem.num_vars());
        let rated = |base: &[usize], first: usize| {
            let order = with_auxiliaries(problem, base, first);
            let widths = scopes.widths(&order);
            let states = widths.iter().map(|&width| GROWTH.powi(width.min(1000) as i32));
            (states.sum::<f64>(), first, Self::in_steps(order, widths, first))
        };
        let own = Vec::from_iter(0..count);
        let (mut all, jumps) = (vec![rated(&own, count)], scopes.jumps().into_iter().rev());
        let moved = jumps.map(|first| rated(&own, first)).min_by(|a, b| a.0.total_cmp(&b.0));
        all.extend(moved.filter(|it| LEAST_GAIN * it.0 < all[0].0));
        if let Some(far_end) = (count > 0).then(|| scopes.breadth_first(0).pop()).flatten() {
            let (states, first, _) = all[all.len() - 1];
            let by_breadth = rated(&scopes.breadth_first(far_end), first);
            all.extend((LEAST_GAIN * by_breadth.0 < states).then_some(by_breadth));
        }
        let least = all[all.len() - 1].0;
        all.into_iter().filter(|it| it.0 <= HOPELESS * least).map(|it| it.2).collect()
    }

    fn in_steps(order: Vec<usize>, widths: Vec<usize>, first_auxiliary: usize) -> Self {
        let mut steps = Self { steps: vec![Vec::new()], widths: vec![0] };
        for (var, width) in order.into_iter().zip(widths) {
            let last = steps.steps.len() - 1;
            // Each variable that is not implied doubles the transitions of a step.
            let is_second =
                steps.steps[last].iter().filter(|&&it| it < first_auxiliary).count() < 2;
            let belongs = var >= first_auxiliary || is_second && width < steps.widths[last];
            if belongs && steps.steps[last].len() < MOST_VARIABLES_PER_STEP {
                steps.steps[last].push(var);
                steps.widths[last] = width;
            } else {
                steps.steps.push(vec![var]);
                steps.widths.push(width);
            }
        }
        steps
    }
}
