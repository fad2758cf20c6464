//! A program's rows and graphs, grouped by the instance of a rule that asks for them.

use std::collections::{BTreeMap, BTreeSet};

use gridproof_program::{Demand, Graph, Limit, Meter, Program, Relation, RowId, Var};
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::{Model, RuleSource};
use rustc_hash::{FxHashMap, FxHashSet};

/// A row's place among the instances, in a conflict and in the lists that are cut from that.
const BYTES_PER_ROW: usize = 48;
/// A row of an excerpt, with its owner.
const BYTES_PER_EXCERPTED_ROW: usize = 72;

/// Those with rows come first, and then one for each graph that a rule demands. The graphs of gates come last in
/// the program. They define their gates, and hold whichever instances do.
pub(super) struct Instances<'a> {
    pub program: &'a Program,
    /// The rows of one instance after the other, and where each instance's begin.
    rows: Vec<RowId>,
    starts: Vec<usize>,
    /// For each auxiliary variable, the rows that define it. They hold whichever instances do.
    definitions: Vec<Vec<RowId>>,
    /// For a placement with a number, the row that allows no second number there. It always holds too.
    one_number: FxHashMap<Var, RowId>,
    /// For the variable of a gate, its graph and its item there.
    gates: FxHashMap<Var, (usize, u32)>,
    num_placements: usize,
    /// The row of `--bound`.
    goal: Option<RowId>,
}

/// Some instances as a program over their own variables.
pub(super) struct Excerpt {
    pub program: Program,
    /// For each row, its instance, unless it defines a variable.
    pub owners: Vec<Option<usize>>,
    /// For each graph that a rule demands, its instance.
    pub graph_owners: Vec<usize>,
    /// The instance that has become the cost, and the most that it allows.
    pub goal: Option<(usize, i64)>,
}

impl<'a> Instances<'a> {
    pub fn new(model: &Model, ground: &'a Ground, meter: &mut Meter<'_>) -> Result<Self, Limit> {
        let (program, num_placements) = (&**ground.program(), ground.placements().len());
        meter.take(program.num_rows() * BYTES_PER_ROW)?;
        let mut definitions = vec![Vec::new(); program.num_vars() - num_placements];
        let (mut rows, mut starts, mut goal) = (Vec::new(), Vec::new(), None);
        let mut one_number = FxHashMap::default();
        for row in (0..program.num_rows()).map(RowId::new) {
            meter.spend(4)?;
            if let Some(var) = ground.defined_by(row) {
                definitions[var.index() - num_placements].push(row);
                continue;
            }
            let origin = ground.origin(row);
            if origin.rule(model).is_some_and(|rule| rule.is_implicit) {
                meter.take(program.row(row).vars().len() * BYTES_PER_ROW)?;
                one_number.extend(program.row(row).vars().iter().map(|&var| (var, row)));
                continue;
            }
            if rows.last().is_none_or(|&last| ground.origin(last) != origin) {
                starts.push(rows.len());
            }
            if origin.rule(model).is_some_and(|rule| rule.source == RuleSource::Bound) {
                goal = Some(row);
            }
            rows.push(row);
        }
        starts.push(rows.len());
        let mut gates = FxHashMap::default();
        for (place, graph) in program.graphs().iter().enumerate() {
            meter.take(graph.gates().len() * BYTES_PER_ROW)?;
            let own = graph
                .gates()
                .filter_map(|(item, _)| Some((graph.items()[item as usize]?.var, (place, item))));
            gates.extend(own);
        }
        Ok(Self { program, rows, starts, definitions, gates, one_number, num_placements, goal })
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1 + self.num_demanded_graphs()
    }

    fn num_demanded_graphs(&self) -> usize {
        self.program.graphs().partition_point(|graph| graph.demand() != Demand::Gates)
    }

    /// The place of its graph in the program, if it has one.
    pub fn graph(&self, instance: usize) -> Option<usize> {
        instance.checked_sub(self.starts.len() - 1)
    }

    pub fn has_goal(&self) -> bool {
        self.goal.is_some()
    }

    pub fn rows(&self, instance: usize) -> &[RowId] {
        if self.graph(instance).is_some() {
            &[]
        } else {
            &self.rows[self.starts[instance]..self.starts[instance + 1]]
        }
    }

    /// With `lifts_goal`, a bound on the objective is minimised against, which engines do far better than
    /// they refute it as a row.
    pub fn excerpt(
        &self,
        chosen: &[usize],
        lifts_goal: bool,
        meter: &mut Meter<'_>,
    ) -> Result<Excerpt, Limit> {
        meter.take(chosen.len() * BYTES_PER_EXCERPTED_ROW + self.program.num_vars() / 4)?;
        let owned =
            chosen.iter().flat_map(|&at| self.rows(at).iter().map(move |&row| (row, Some(at))));
        let mut rows: Vec<_> = owned.collect();
        let (mut is_used, mut next, mut bytes) =
            (vec![0_u64; self.program.num_vars().div_ceil(64)], 0, 0);
        let (mut is_added, mut gates) = (FxHashSet::default(), BTreeMap::<usize, Vec<u32>>::new());
        let graphs =
            || chosen.iter().filter_map(|&at| Some((at, &self.program.graphs()[self.graph(at)?])));
        let node_vars =
            |graph: &'a Graph| graph.nodes().iter().flatten().map(|literal| literal.var);
        let mut open = Vec::from_iter(graphs().flat_map(|(_, graph)| node_vars(graph)));
        bytes += graphs().map(|(_, graph)| graph.bytes()).sum::<usize>();
        open.reverse();
        loop {
            while let Some(var) = open.pop() {
                let (word, bit) = (&mut is_used[var.index() / 64], 1 << (var.index() % 64));
                if std::mem::replace(word, *word | bit) & bit != 0 {
                    continue;
                }
                let definition =
                    var.index().checked_sub(self.num_placements).map(|at| &self.definitions[at]);
                let one_number = self.one_number.get(&var).filter(|&&row| is_added.insert(row));
                rows.extend(
                    definition.into_iter().flatten().chain(one_number).map(|&row| (row, None)),
                );
                if let Some(&(place, item)) = self.gates.get(&var) {
                    let (graph, used) =
                        (&self.program.graphs()[place], gates.entry(place).or_default());
                    if used.is_empty() {
                        bytes += graph.bytes();
                        open.extend(node_vars(graph));
                    }
                    used.push(item);
                }
            }
            let Some(&(row, _)) = rows.get(next) else { break };
            let row = self.program.row(row);
            meter.spend(row.vars().len())?;
            bytes += size_of_val(row.vars()) * if row.is_unit() { 1 } else { 3 };
            open.extend(row.vars().iter().rev());
            next += 1;
        }
        let mut num_vars = 0;
        let count_before = |word: &u64| {
            let before = num_vars;
            num_vars += word.count_ones() as usize;
            before
        };
        let used_before: Vec<_> = is_used.iter().map(count_before).collect();
        let renamed = |var: Var| {
            let (word, lower_bits) = (var.index() / 64, (1 << (var.index() % 64)) - 1);
            Var::new(used_before[word] + (is_used[word] & lower_bits).count_ones() as usize)
        };
        meter.take(
            bytes
                + rows.len().saturating_sub(chosen.len()) * BYTES_PER_EXCERPTED_ROW
                + num_vars * size_of::<i64>(),
        )?;

        let mut excerpt = Excerpt {
            program: Program::default(),
            owners: Vec::new(),
            graph_owners: Vec::new(),
            goal: None,
        };
        excerpt.program.add_vars(num_vars);
        for (owner, graph) in graphs() {
            excerpt.program.add_graph(graph.renamed(renamed));
            excerpt.graph_owners.push(owner);
        }
        for (place, items) in gates {
            let graph = &self.program.graphs()[place];
            let used = items
                .into_iter()
                .filter_map(|item| Some((graph.gate(item)?, graph.items()[item as usize])));
            let bare = Graph::new(graph.nodes().to_vec(), graph.edges().collect());
            excerpt
                .program
                .add_graph(bare.with_gates(graph.weights().to_vec(), used).renamed(renamed));
        }
        let mut terms = Vec::new();
        for (id, owner) in rows {
            let row = self.program.row(id);
            terms.clear();
            meter.spend(row.vars().len())?;
            { *meter }.take(row.vars().len() * size_of::<(Var, i64)>())?;
            terms.extend(row.terms().map(|(var, weight)| (renamed(var), weight)));
            if let Some(owner) = owner.filter(|_| lifts_goal && self.goal == Some(id)) {
                let sign = if row.relation() == Relation::AtLeast { -1 } else { 1 };
                excerpt.program.set_objective(self.program.objective().sense, 0);
                let costs = excerpt.program.costs_mut();
                terms.iter().for_each(|&(var, weight)| costs[var.index()] = sign * weight);
                excerpt.goal = Some((owner, sign * row.rhs()));
            } else {
                excerpt.program.add_row(&terms, row.relation(), row.rhs());
                excerpt.owners.push(owner);
            }
        }
        Ok(excerpt)
    }
}

impl Excerpt {
    /// The instances behind some rows, in ascending order.
    pub fn owners_of(&self, rows: impl IntoIterator<Item = RowId>) -> Vec<usize> {
        let owners: BTreeSet<_> =
            rows.into_iter().filter_map(|row| self.owners[row.index()]).collect();
        owners.into_iter().collect()
    }
}
