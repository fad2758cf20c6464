//! The tables that the joins start from: one for each variable, for each cluster of tabulated constraints, and for each
//! node and edge of a graph.
//!
//! A constraint is either counted in a field, which its variables' tables add to, or tabulated: its solutions are listed,
//! and its variables are fields. Counting allows dominance, and suits few or long constraints. Tabulating suits many
//! short ones over the same variables, as conditions and equalities give.

use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use super::field::{Field, Kind};
use super::graph_leaves::{self, Fact, GraphLeaf};
use super::partition::{MAX_GRAPHS, Partitions};
use super::semiring::Semiring;
use super::table::{Boundary, Key, MAX_BITS, State, Table};
use crate::problem::connection::Presence;
use crate::problem::{Constraint, Lit, Occurrences, Problem};
use crate::thresholds::{LONGEST_TABULATED_ROW, MOST_COUNTED_BITS_PER_VAR};

/// Which of the short constraints are tabulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tabulated {
    None,
    /// Those that would take more than a flag.
    Counters,
    All,
}

impl Tabulated {
    /// Tabulating can pay only where the fields that it saves are wider than those that it adds.
    pub fn worth_trying(problem: &Problem, tabulates: bool) -> Vec<Self> {
        if !tabulates {
            return vec![Self::None];
        }
        let (counters, all, added) =
            (Self::Counters.saves(problem), Self::All.saves(problem), problem.num_vars());
        let kinds = [
            (Self::None, all <= MOST_COUNTED_BITS_PER_VAR * added && counters <= 3 * added),
            (Self::Counters, counters > added && counters < all),
            (Self::All, 2 * all > 3 * added),
        ];
        kinds.into_iter().filter_map(|(kind, is_worth)| is_worth.then_some(kind)).collect()
    }

    /// The bits of the fields that it does without.
    pub fn saves(self, problem: &Problem) -> usize {
        problem
            .constraints()
            .filter(|&row| self.includes(row))
            .map(|row| Field::counting(row).bits as usize)
            .sum()
    }

    fn includes(self, constraint: Constraint<'_>) -> bool {
        (2..=LONGEST_TABULATED_ROW).contains(&constraint.lits.len())
            && match self {
                Self::None => false,
                Self::Counters => !Field::counting(constraint).is_flag(),
                Self::All => true,
            }
    }
}

enum Leaf {
    Variable(usize),
    /// Constraints over the variables of the boundary.
    Cluster(SmallVec<[u32; 4]>),
    Graph(u8, GraphLeaf),
}

/// The fields are the constraints, then the variables, and then the nodes. The first leaves are the variables.
pub(super) struct Leaves<'a> {
    problem: &'a Problem,
    occurrences: &'a Occurrences,
    pub fields: Vec<Field>,
    pub boundaries: Vec<Boundary>,
    /// The leaf and the field of each node without neighbours.
    pub lone_nodes: Vec<(usize, u32)>,
    leaves: Vec<Leaf>,
}

impl<'a> Leaves<'a> {
    /// `None` if there are too many graphs or unsuitable gates, or a variable's key would be too long.
    pub fn new(
        problem: &'a Problem,
        occurrences: &'a Occurrences,
        tabulated: Tabulated,
        repairs: bool,
    ) -> Option<Self> {
        let mut this = Self {
            problem,
            occurrences,
            fields: problem.constraints().map(Field::counting).collect(),
            boundaries: vec![Boundary::new(); problem.num_vars()],
            lone_nodes: Vec::new(),
            leaves: (0..problem.num_vars()).map(Leaf::Variable).collect(),
        };
        let mut short = Vec::new();
        for (id, constraint) in (0..).zip(problem.constraints()) {
            if tabulated.includes(constraint) {
                short.push(id);
            } else if constraint.lits.len() > 1 {
                constraint.lits.iter().for_each(|lit| this.boundaries[lit.var()].push(id));
            }
        }
        if repairs {
            this.find_repairs();
        }
        if !short.is_empty() || problem.has_graphs() {
            this.fields.resize(problem.num_constraints() + problem.num_vars(), Field::VALUE);
            this.add_clusters(short);
            this.add_graphs()?;
        }
        let bits = |boundary: &Boundary| -> u32 {
            boundary.iter().map(|&id| this.fields[id as usize].bits).sum()
        };
        this.boundaries.iter().all(|boundary| bits(boundary) <= MAX_BITS).then_some(this)
    }

    fn value_field(&self, var: usize) -> u32 {
        (self.problem.num_constraints() + var) as u32
    }

    fn find_repairs(&mut self) {
        let (problem, mut is_node) = (self.problem, vec![false; self.problem.num_vars()]);
        problem
            .connections
            .iter()
            .flat_map(|it| it.lits())
            .for_each(|lit| is_node[lit.var()] = true);
        let is_harmless =
            |lit: &&Lit| self.occurrences.of(!**lit).is_empty() && !is_node[lit.var()];
        for (field, constraint) in self.fields.iter_mut().zip(problem.constraints()) {
            if constraint.is_clause() {
                let harmless = constraint.lits.iter().filter(is_harmless);
                let priced = harmless.map(|&lit| (lit, problem.price(lit).max(0)));
                field.repair = priced.min_by_key(|&(_, price)| price);
            }
        }
    }

    /// The variables are distinct and in ascending order, as are the nodes.
    fn add(&mut self, leaf: Leaf, vars: impl Iterator<Item = usize>, nodes: &[u32]) {
        let mut boundary = Boundary::new();
        for var in vars {
            let field = self.value_field(var);
            if self.boundaries[var].last() != Some(&field) {
                self.boundaries[var].push(field);
            }
            boundary.push(field);
        }
        boundary.extend_from_slice(nodes);
        self.boundaries.push(boundary);
        self.leaves.push(leaf);
    }

    /// A constraint goes into the table of a longer one that has all its variables.
    fn add_clusters(&mut self, mut ids: Vec<u32>) {
        let problem = self.problem;
        ids.sort_by_key(|&id| Reverse(problem.constraint(id as usize).lits.len()));
        let mut clusters_of = vec![SmallVec::<[u32; 4]>::new(); problem.num_vars()];
        for id in ids {
            let vars = problem.constraint(id as usize).lits.iter().map(|lit| lit.var());
            let fewest = vars.clone().map(|var| &clusters_of[var]).min_by_key(|it| it.len());
            let holds_all = |leaf: &u32| {
                vars.clone()
                    .all(|var| self.boundaries[*leaf as usize].contains(&self.value_field(var)))
            };
            let host =
                fewest.into_iter().flatten().copied().take(MAX_BITS as usize).find(holds_all);
            if let Some(Leaf::Cluster(members)) = host.map(|leaf| &mut self.leaves[leaf as usize]) {
                members.push(id);
            } else {
                vars.clone().for_each(|var| clusters_of[var].push(self.leaves.len() as u32));
                self.add(Leaf::Cluster(smallvec![id]), vars, &[]);
            }
        }
    }

    fn add_graphs(&mut self) -> Option<()> {
        let connections = Some(&self.problem.connections).filter(|all| all.len() <= MAX_GRAPHS)?;
        for (graph, connection) in (0..).zip(connections) {
            let first = self.fields.len() as u32;
            let nodes = connection.graph.nodes().iter();
            self.fields.extend(nodes.map(|_| Field::node(graph, connection.graph.demand())));
            for leaf in graph_leaves::leaves(connection)? {
                let lits = leaf.items().filter_map(|item| connection.items[item as usize].lit());
                let mut vars: SmallVec<[_; 3]> = lits.map(Lit::var).collect();
                vars.sort_unstable();
                vars.dedup();
                let mut fields: Boundary = leaf.nodes.iter().map(|node| first + node).collect();
                if let Fact::Lone = leaf.fact {
                    self.lone_nodes.extend(fields.pop().map(|field| (self.leaves.len(), field)));
                }
                self.add(Leaf::Graph(graph, leaf), vars.into_iter(), &fields);
            }
        }
        Some(())
    }

    /// No fewer than the states of all tables.
    pub fn most_states(&self) -> usize {
        let states = |(leaf, boundary): (&Leaf, &Boundary)| match leaf {
            Leaf::Variable(_) => 2,
            _ => 1 << boundary.len(),
        };
        self.leaves.iter().zip(&self.boundaries).map(states).sum()
    }

    /// Their waste is not yet set.
    pub fn tables<T: Semiring>(&self) -> Vec<Table<T::Mark>> {
        let blank = |key, partition| State { key, partition, cost: 0, waste: 0, mark: T::blank() };
        let table = |(leaf, boundary): (&Leaf, &Boundary)| {
            let mut partitions = Partitions::default();
            let states = match leaf {
                Leaf::Variable(var) => self.variable::<T>(*var, boundary),
                Leaf::Cluster(ids) => {
                    self.solutions(ids, boundary).into_iter().map(|key| blank(key, 0)).collect()
                }
                Leaf::Graph(graph, leaf) => {
                    let connection = &self.problem.connections[usize::from(*graph)];
                    let values =
                        boundary.iter().filter(|&&id| !self.fields[id as usize].is_node()).count();
                    let state = |key: Key| {
                        let holds = |item: u32| match connection.items[item as usize] {
                            Presence::If(lit) => {
                                (key >> self.bit_of(lit, boundary) & 1 == 1) == lit.is_positive()
                            }
                            presence => presence == Presence::Always,
                        };
                        let partition = leaf.partition((*graph, &connection.graph), holds)?;
                        Some(blank(key, partitions.place(partition)))
                    };
                    (0..1 << values).filter_map(state).collect()
                }
            };
            Table::new(boundary.clone(), states, partitions.list, &self.fields)
        };
        self.leaves.iter().zip(&self.boundaries).map(table).collect()
    }

    fn variable<T: Semiring>(&self, var: usize, boundary: &[u32]) -> Vec<State<T::Mark>> {
        let (mut keys, mut possible) = ([Key::MIN; 2], [true; 2]);
        let shift = |place: usize| -> u32 {
            boundary[..place].iter().map(|&id| self.fields[id as usize].bits).sum()
        };
        for value in [false, true] {
            let helpful = usize::from(value);
            for (id, weight) in self.occurrences.weighted(Lit::new(var, value)) {
                let is_forced = weight > self.problem.constraint(id).slack;
                possible[1 - helpful] &= !is_forced;
                match (boundary.binary_search(&(id as u32)), self.fields[id].kind) {
                    (Ok(place), Kind::Need) => keys[helpful] |= (weight as Key) << shift(place),
                    (Ok(place), _) if !is_forced => {
                        keys[1 - helpful] |= (weight as Key) << shift(place)
                    }
                    _ => {}
                }
            }
        }
        if let Ok(place) = boundary.binary_search(&self.value_field(var)) {
            keys[1] |= 1 << shift(place);
        }
        let choices = [(0, T::blank()), (self.problem.costs[var], T::chosen(var))];
        let states = choices.into_iter().enumerate().filter(|(value, _)| possible[*value]);
        states
            .map(|(value, (cost, mark))| State {
                key: keys[value],
                partition: 0,
                cost,
                waste: 0,
                mark,
            })
            .collect()
    }

    fn bit_of(&self, lit: Lit, boundary: &[u32]) -> usize {
        boundary.partition_point(|&id| id < self.value_field(lit.var()))
    }

    /// The values of a cluster's variables that meet its constraints.
    fn solutions(&self, ids: &[u32], boundary: &[u32]) -> Vec<Key> {
        let mut keys: Vec<Key> = (0..1 << boundary.len()).collect();
        let mut surpluses = Vec::with_capacity(keys.len());
        for constraint in ids.iter().map(|&id| self.problem.constraint(id as usize)) {
            let (mut gains, mut surplus) = ([0; LONGEST_TABULATED_ROW], -constraint.degree);
            for (lit, weight) in constraint.terms() {
                gains[self.bit_of(lit, boundary)] =
                    if lit.is_positive() { weight } else { -weight };
                surplus += if lit.is_positive() { 0 } else { weight };
            }
            surpluses.clear();
            surpluses.push(surplus);
            for gain in &gains[..boundary.len()] {
                let known = surpluses.len();
                surpluses.extend_from_within(..);
                surpluses[known..].iter_mut().for_each(|surplus| *surplus += gain);
            }
            keys.retain(|&key| surpluses[key as usize] >= 0);
        }
        keys
    }
}
