//! The steps of a sweep, and the fields that its states have between them.

use std::collections::BTreeMap;

use gridproof_program::{Limit, Question, Request};
use rustc_hash::FxHashMap;

use super::bits::{Field, Layout, bits_for};
use super::groups::{Arrival, GraphStep, MOST_SLOTS, Needs, Operand, Query, Slots};
use super::order::Order;
use super::rows::{Decision, Rest, Row, RowStep, Variable};
use super::step::Step;
use crate::problem::connection::{Connection, Presence};
use crate::problem::{Lit, Occurrences, Problem};
use crate::task::Halt;

/// With so many open fields, only a program that has hardly any solution could be swept.
const MOST_FIELDS: usize = 2000;

pub(super) struct Plan {
    /// The different steps. None follows itself.
    pub steps: Vec<Step>,
    /// Their places there, in order. The last leaves no field.
    pub schedule: Vec<usize>,
    pub widths: Vec<usize>,
}

fn too_wide() -> Halt {
    Halt::Declined("it is too wide for a sweep".into())
}

/// When a graph's nodes and gates have their turn.
struct Timetable<'a> {
    connection: &'a Connection,
    needs: Needs,
    /// For each step, the items that are due.
    due: Vec<Vec<u32>>,
    arrivals: Vec<usize>,
    departures: Vec<usize>,
    /// The nodes that have a slot now.
    open: Vec<u32>,
    slots: Slots,
}

impl<'a> Timetable<'a> {
    fn new(connection: &'a Connection, times: &[usize], num_steps: usize) -> Result<Self, Halt> {
        let (graph, count) = (&connection.graph, connection.graph.nodes().len());
        let own = |item: u32| connection.items[item as usize].lit().map(|lit| times[lit.var()]);
        let may_be = |node: &&u32| connection.items[**node as usize] != Presence::Never;
        let around = |node: u32| graph.neighbours(node).iter().filter(may_be).copied();
        // A node without a variable comes with the first that leads to it.
        let mut arrivals = Vec::from_iter((0..count as u32).map(own));
        let mut reached = Vec::from_iter((0..count as u32).filter(|&node| own(node).is_some()));
        reached.sort_by_key(|&node| own(node));
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            for other in around(node) {
                if arrivals[other as usize].is_none() {
                    arrivals[other as usize] = arrivals[node as usize];
                    reached.push(other);
                }
            }
            next += 1;
        }
        let spread =
            |(node, time): (usize, Option<usize>)| time.unwrap_or(node * num_steps / count);
        let (mut arrivals, mut needs) =
            (Vec::from_iter(arrivals.into_iter().enumerate().map(spread)), Needs::default());
        for (item, gate) in graph.gates() {
            match gate.question {
                Question::AtLeast => needs.weight = needs.weight.max(gate.number as u64),
                Question::Joined => needs.has_pairs = true,
                Question::First => {
                    // Only a node that is just arriving can be told from its group's first.
                    let arrival = &mut arrivals[gate.node as usize];
                    (*arrival, needs.ranks) = (own(item).unwrap_or(0).max(*arrival), count as u64);
                }
                Question::Heavier | Question::Bit => {
                    return Err(Halt::Declined(
                        "a sweep compares no two groups' weights, and reads none in bits".into(),
                    ));
                }
            }
        }
        let (mut due, mut departures) = (vec![Vec::new(); num_steps], arrivals.clone());
        for node in 0..count as u32 {
            due[arrivals[node as usize]].push(node);
            let others = around(node).filter(|_| may_be(&&node)).map(|it| arrivals[it as usize]);
            departures[node as usize] = others.fold(arrivals[node as usize], usize::max);
        }
        for (item, gate) in graph.gates() {
            let nodes = [gate.node, gate.other].map(|node| node as usize);
            let time = nodes.iter().map(|&node| arrivals[node]).chain(own(item)).max().unwrap_or(0);
            nodes.iter().for_each(|&node| departures[node] = departures[node].max(time));
            due[time].push(item);
        }
        Ok(Self {
            connection,
            needs,
            due,
            arrivals,
            departures,
            open: Vec::new(),
            slots: Slots::default(),
        })
    }

    fn step(
        &mut self,
        time: usize,
        variables: &[usize],
        layout: &mut Layout,
    ) -> Result<GraphStep, Halt> {
        let (graph, needs, items) = (&self.connection.graph, self.needs, &self.connection.items);
        let (mut arrivals, mut queries) = (Vec::new(), Vec::new());
        for &item in &self.due[time] {
            let operand = match items[item as usize] {
                Presence::If(lit) => {
                    let at = variables.iter().take(64).position(|&var| var == lit.var());
                    Operand::Variable(at.ok_or_else(too_wide)? as u8, lit.is_positive())
                }
                constant => Operand::Known(constant == Presence::Always),
            };
            let slot = |node: &u32| self.open.iter().position(|it| it == node).map(|it| it as u32);
            if let Some(gate) = graph.gate(item) {
                let slots =
                    [gate.node, gate.other].map(|it| slot(&it).expect("it waits for its gates"));
                queries.push(Query {
                    answer: operand,
                    question: gate.question,
                    slots,
                    number: gate.number as u64,
                });
                continue;
            }
            let lower = &self.arrivals[..if needs.ranks > 0 { item as usize } else { 0 }];
            arrivals.push(Arrival {
                is_present: operand,
                neighbours: graph.neighbours(item).iter().filter_map(slot).map(|it| 1 << it).sum(),
                weight: graph
                    .weights()
                    .get(item as usize)
                    .map_or(0, |&it| needs.weight.min(it as u64)),
                rank: lower.iter().filter(|&&arrival| arrival >= time).count() as u64,
            });
            self.open.push(item);
            if self.open.len() > MOST_SLOTS {
                return Err(too_wide());
            }
        }
        let is_staying = |node: &u32| self.departures[*node as usize] > time;
        let stays: u64 =
            self.open.iter().enumerate().map(|(slot, it)| u64::from(is_staying(it)) << slot).sum();
        self.open.retain(is_staying);
        let (demand, count) = (graph.demand(), self.open.len() as u32);
        let after = Slots::new(layout, count, demand, needs);
        let before = std::mem::replace(&mut self.slots, after);
        let places = std::array::from_fn(|slot| (stays & !(u64::MAX << slot)).count_ones() as u8);
        Ok(GraphStep { demand, needs, before, after, arrivals, queries, stays, places })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    Row(usize),
    Variable(usize),
}

/// A row with some of its variables decided.
#[derive(Clone, Copy)]
struct Progress {
    /// What it lacks if all of them hold.
    least: i64,
    weight_left: i64,
    terms_left: usize,
}

struct Planner<'a> {
    problem: &'a Problem,
    is_distinguishing: &'a [bool],
    occurrences: Occurrences,
    /// For each variable, the step that decides it, and the last that reads it.
    times: Vec<usize>,
    last_reads: Vec<usize>,
    rows: Vec<Progress>,
    graphs: Vec<Timetable<'a>>,
    /// In the order in which they were opened.
    fields: Vec<(Owner, Field)>,
}

impl Planner<'_> {
    fn step(&mut self, time: usize, decided: &[usize], words_before: usize) -> Result<Step, Halt> {
        let (mut step, mut variables) = (RowStep::default(), decided.to_vec());
        fn place(all: &mut Vec<usize>, one: usize) -> usize {
            all.iter().position(|&it| it == one).unwrap_or_else(|| {
                all.push(one);
                all.len() - 1
            })
        }
        for graph in &self.graphs {
            let lits =
                graph.due[time].iter().filter_map(|&it| graph.connection.items[it as usize].lit());
            lits.for_each(|lit| _ = place(&mut variables, lit.var()));
        }
        // The fields that change, each with its place in the step and its bits afterwards.
        let mut changed = BTreeMap::<Owner, (usize, u32)>::new();
        let mut ids = Vec::new();
        for &var in decided {
            let mut terms = Vec::new();
            for value in [true, false] {
                for (id, weight) in self.occurrences.weighted(Lit::new(var, value)) {
                    let row = &mut self.rows[id];
                    // A row with one term left has passed its demand on to that variable.
                    let at = match changed.get(&Owner::Row(id)) {
                        Some(&(at, _)) => at,
                        None if row.terms_left == 1
                            && self.problem.constraint(id).lits.len() > 1 =>
                        {
                            continue;
                        }
                        None => {
                            step.rows.push(Row {
                                before: (Field::default(), row.least),
                                most: 0,
                                after: Rest::Nothing,
                            });
                            changed.insert(Owner::Row(id), (ids.len(), 0));
                            ids.push(id);
                            ids.len() - 1
                        }
                    };
                    *row = Progress {
                        least: (row.least - weight).max(0),
                        weight_left: row.weight_left - weight,
                        terms_left: row.terms_left - 1,
                    };
                    terms.push((at, value, weight));
                }
            }
            let (cost, is_distinguishing) = (self.problem.costs[var], self.is_distinguishing[var]);
            step.variables.push(Variable {
                decision: Some(Decision { cost, is_distinguishing, terms }),
                ..Variable::default()
            });
        }
        let mut opened = Vec::new();
        for (at, (row, &id)) in step.rows.iter_mut().zip(&ids).enumerate() {
            let (Progress { least, weight_left, terms_left }, whole) =
                (self.rows[id], self.problem.constraint(id));
            row.most = weight_left.min(whole.degree);
            if terms_left == 1 {
                let last = whole
                    .lits
                    .iter()
                    .find(|lit| self.times[lit.var()] > time)
                    .expect("one is left");
                row.after = Rest::Forces(place(&mut variables, last.var()), last.is_positive());
            } else if terms_left > 1 {
                row.after = Rest::Lacks(Field::default(), least);
                changed.insert(Owner::Row(id), (at, bits_for((row.most - least).max(0) as u64)));
                opened.push(Owner::Row(id));
            }
        }
        step.variables.resize(variables.len(), Variable::default());
        for (at, &var) in variables.iter().enumerate() {
            changed.insert(
                Owner::Variable(var),
                (at, if self.last_reads[var] > time { 2 } else { 0 }),
            );
            opened.push(Owner::Variable(var));
        }

        let (mut layout, mut moves) = (Layout::default(), Vec::<[Field; 2]>::new());
        let old =
            std::mem::take(&mut self.fields).into_iter().map(|(owner, field)| (owner, Some(field)));
        for (owner, before) in old.chain(opened.into_iter().map(|owner| (owner, None))) {
            let change = changed.remove(&owner);
            let after =
                layout.take(change.map(|it| it.1).or(before.map(|it| it.bits)).unwrap_or(0), 1);
            self.fields.extend((after.bits > 0).then_some((owner, after)));
            match (owner, change, before.unwrap_or_default(), moves.last_mut()) {
                (Owner::Variable(_), Some((at, _)), before, _) => {
                    (step.variables[at].before, step.variables[at].after) = (before, after)
                }
                (Owner::Row(_), Some((at, _)), before, _) => {
                    step.rows[at].before.0 = before;
                    if let Rest::Lacks(field, _) = &mut step.rows[at].after {
                        *field = after;
                    }
                }
                _ if after.bits == 0 => {}
                (.., before, Some([from, to]))
                    if from.nth(1).at == before.at
                        && to.nth(1).at == after.at
                        && to.bits + after.bits <= 64 =>
                {
                    (from.bits, to.bits) = (from.bits + after.bits, to.bits + after.bits);
                }
                (.., before, _) => moves.push([before, after]),
            }
        }
        if self.fields.len() > MOST_FIELDS {
            return Err(too_wide());
        }
        let graphs = self.graphs.iter_mut().map(|graph| graph.step(time, &variables, &mut layout));
        let (graphs, mut mask) = (graphs.collect::<Result<_, _>>()?, vec![0; words_before]);
        step.fields_read().for_each(|field| field.put(&mut mask, field.ones()));
        Ok(Step { words: [words_before, layout.words()], moves, mask, rows: step, graphs })
    }
}

impl Plan {
    pub fn new(
        (problem, order): (&Problem, Order),
        is_distinguishing: &[bool],
        request: &Request<'_>,
    ) -> Result<Self, Halt> {
        let Order { steps: order, widths } = order;
        let mut times = vec![0; problem.num_vars()];
        for (time, vars) in order.iter().enumerate() {
            vars.iter().for_each(|&var| times[var] = time);
        }
        let graphs = problem.connections.iter().map(|it| Timetable::new(it, &times, order.len()));
        let (graphs, mut last_reads) = (graphs.collect::<Result<Vec<_>, _>>()?, times.clone());
        for graph in &graphs {
            for (time, due) in graph.due.iter().enumerate() {
                let lits = due.iter().filter_map(|&it| graph.connection.items[it as usize].lit());
                lits.for_each(|lit| last_reads[lit.var()] = last_reads[lit.var()].max(time));
            }
        }
        let rows = problem.constraints().map(|row| Progress {
            least: row.degree,
            weight_left: row.degree + row.slack,
            terms_left: row.lits.len(),
        });
        let (occurrences, rows, fields) = (Occurrences::new(problem), rows.collect(), Vec::new());
        let mut planner = Planner {
            problem,
            is_distinguishing,
            occurrences,
            times,
            last_reads,
            rows,
            graphs,
            fields,
        };
        let mut plan = Self { steps: Vec::new(), schedule: Vec::new(), widths };
        let (mut known, mut words) = (FxHashMap::<Step, Vec<usize>>::default(), 1);
        for (time, decided) in order.iter().enumerate() {
            if request.should_stop() {
                return Err(Halt::Limit(Limit::Time));
            }
            let step = planner.step(time, decided, words)?;
            words = step.words[1];
            let copies = known.entry(step.clone()).or_default();
            let copy = copies.iter().copied().find(|it| Some(it) != plan.schedule.last());
            plan.schedule.push(copy.unwrap_or_else(|| {
                copies.push(plan.steps.len());
                plan.steps.push(step);
                plan.steps.len() - 1
            }));
        }
        Ok(plan)
    }
}
