//! Rows in place of graphs, for solvers that know only rows. Each solution extends to them in one way, so they keep counts.
//!
//! Each node has its distance from the lowest node of its group, in binary: the ends of an edge differ by at most 1, and every node
//! but that root is one deeper than some neighbour. Where there may be several groups, each node also has its root's number.
//! Weights flow to the root along the first such neighbour. That takes a few rows of `O(log nodes)` terms for each edge.

use std::fmt;

use crate::limits::{MAX_ROWS, MAX_TERMS, MAX_VARIABLES};
use crate::{
    Demand, Gate, Graph, Limit, Literal, Meter, Program, Question, Relation, RowId, Var,
    merge_terms,
};

/// With its role and its cost.
const BYTES_PER_VARIABLE: usize = 48;

/// A program whose graphs have become rows. The original's variables and rows come first.
pub struct Spanned {
    pub program: Program,
    /// What each added variable stands for.
    roles: Vec<Role>,
    /// The first variable and the first row of each graph.
    starts: Vec<(Var, RowId)>,
}

/// What a variable says of an item, and perhaps of its neighbour.
#[derive(Clone, Copy)]
pub struct Role {
    word: &'static str,
    item: u32,
    neighbour: Option<u32>,
    bit: Option<u8>,
}

/// Items count from 1, and bits from 0.
impl fmt::Display for Role {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "n{}_{}", self.item + 1, self.word)?;
        self.bit.map_or(Ok(()), |bit| write!(out, "{bit}"))?;
        self.neighbour.map_or(Ok(()), |neighbour| write!(out, "_n{}", neighbour + 1))
    }
}

fn role(word: &'static str, item: u32) -> Role {
    Role { word, item, neighbour: None, bit: None }
}

#[derive(Clone, Default)]
struct Sum(Vec<(Var, i64)>, i64);

impl Sum {
    fn plus(mut self, factor: i64, other: &Self) -> Self {
        self.0.extend(other.0.iter().map(|&(var, weight)| (var, factor * weight)));
        Self(self.0, self.1 + factor * other.1)
    }

    fn minus(&self, other: &Self) -> Self {
        self.clone().plus(-1, other)
    }

    fn of(literals: impl IntoIterator<Item = Literal>) -> Self {
        let one =
            |Literal { var, value }| Self(vec![(var, 2 * i64::from(value) - 1)], (!value).into());
        literals.into_iter().fold(Self::default(), |sum, literal| sum.plus(1, &one(literal)))
    }
}

fn constant(number: i64) -> Sum {
    Sum(Vec::new(), number)
}

impl Spanned {
    /// The meter is charged for the new program.
    pub fn new(original: &Program, meter: &mut Meter<'_>) -> Result<Self, Limit> {
        meter.take(original.bytes())?;
        let mut spanned = Self { program: original.clone(), roles: Vec::new(), starts: Vec::new() };
        for graph in &spanned.program.take_graphs() {
            let (vars, rows) = (spanned.program.num_vars(), spanned.program.num_rows());
            spanned.starts.push((Var::new(vars), RowId::new(rows)));
            Spanner { spanned: &mut spanned, meter, graph, items: Vec::new() }.span()?;
        }
        Ok(spanned)
    }

    /// The place of the graph that a variable was added for, and its role there.
    pub fn role(&self, var: Var) -> Option<(usize, Role)> {
        let graph = self.starts.partition_point(|start| start.0 <= var).checked_sub(1)?;
        Some((graph, *self.roles.get(var.index() - self.starts[0].0.index())?))
    }

    /// The place of the graph that a row was added for.
    pub fn graph_of(&self, row: RowId) -> Option<usize> {
        self.starts.partition_point(|start| start.1 <= row).checked_sub(1)
    }
}

type Made<T = ()> = Result<T, Limit>;

/// For each node, its neighbours with the literal that says that it is one deeper than that one.
type Arcs = Vec<Vec<(u32, Literal)>>;

struct Spanner<'s, 'm> {
    spanned: &'s mut Spanned,
    meter: &'s mut Meter<'m>,
    graph: &'s Graph,
    items: Vec<Literal>,
}

impl Spanner<'_, '_> {
    fn span(&mut self) -> Made {
        for (item, literal) in (0..).zip(self.graph.items()) {
            let literal = literal.map_or_else(|| self.all_of(role("always", item), &[]), Ok)?;
            self.items.push(literal);
        }
        let count = self.graph.nodes().len() as i64;
        let depths = self.numbers("depth", count - 1)?;
        let arcs = self.descents(&depths)?;
        let (roots, labels) = match self.graph.demand() {
            Demand::Connected => (self.first_present()?, Vec::new()),
            _ => self.labels()?,
        };
        for (node, arcs) in arcs.iter().enumerate() {
            let downhill = Sum::of(arcs.iter().map(|arc| arc.1));
            self.at_most_zero(&[roots[node]], depths[node].clone())?;
            self.at_most_zero(&[self.items[node], !roots[node]], constant(1).minus(&downhill))?;
            if self.graph.demand() == Demand::Acyclic {
                self.at_most_zero(&[], downhill.minus(&constant(1)))?;
            }
        }
        let is_weighed = |it: (u32, Gate)| it.1.question < Question::Joined;
        let totals = match self.graph.gates().any(is_weighed) {
            true => self.totals(&arcs, &roots)?,
            false => Vec::new(),
        };
        self.graph
            .gates()
            .try_for_each(|(item, gate)| self.gate(item, gate, &roots, &labels, &totals))
    }

    fn gate(
        &mut self,
        item: u32,
        gate: Gate,
        roots: &[Literal],
        labels: &[Sum],
        totals: &[Sum],
    ) -> Made {
        let (node, other, number) =
            (gate.node as usize, gate.other as usize, constant(gate.number));
        let lack = match gate.question {
            Question::AtLeast => number.minus(&totals[node]),
            Question::Heavier => number.plus(1, &totals[other]).minus(&totals[node]),
            Question::Bit => {
                let bit = totals[node].0.get(gate.number as usize);
                constant(1).minus(&Sum(Vec::from_iter(bit.map(|it| (it.0, 1))), 0))
            }
            Question::First => Sum::of([!roots[node]]),
            Question::Joined => {
                let below =
                    self.defined(role("below", item), labels[node].minus(&labels[other]))?;
                let above =
                    self.defined(role("above", item), labels[other].minus(&labels[node]))?;
                Sum::of([below, above, self.items[node], self.items[other]].map(|it| !it))
            }
        };
        self.equate(self.items[item as usize], lack)
    }

    fn descents(&mut self, depths: &[Sum]) -> Made<Arcs> {
        let mut arcs = vec![Vec::new(); depths.len()];
        for (a, b) in self.graph.edges() {
            let ends = [self.items[a as usize], self.items[b as usize]];
            let down = self.variable(Role { neighbour: Some(b), ..role("deeper", a) })?;
            let up = self.variable(Role { neighbour: Some(a), ..role("deeper", b) })?;
            for end in ends {
                self.at_most_zero(&[], Sum::of([down, up]).minus(&Sum::of([end])))?;
            }
            let step = Sum::of([down]).minus(&Sum::of([up]));
            self.zero(&ends, depths[a as usize].minus(&depths[b as usize]).minus(&step))?;
            // In a forest, each edge leads from a node to its only parent.
            if self.graph.demand() == Demand::Acyclic {
                self.at_most_zero(&ends, constant(1).minus(&Sum::of([down, up])))?;
            }
            arcs[a as usize].push((b, down));
            arcs[b as usize].push((a, up));
        }
        Ok(arcs)
    }

    /// For each node, whether it is the first that is present.
    fn first_present(&mut self) -> Made<Vec<Literal>> {
        let (mut roots, mut none_yet) = (Vec::new(), None);
        for node in 0..self.graph.nodes().len() as u32 {
            let present = self.items[node as usize];
            let with = |literal| Vec::from_iter(none_yet.into_iter().chain([literal]));
            roots.push(self.all_of(role("root", node), &with(present))?);
            none_yet = Some(self.all_of(role("unrooted", node), &with(!present))?);
        }
        Ok(roots)
    }

    /// For each node, whether it is the lowest of its group, and the number of that one.
    fn labels(&mut self) -> Made<(Vec<Literal>, Vec<Sum>)> {
        let labels = self.shared_numbers("label", self.graph.nodes().len() as i64 - 1)?;
        let mut roots = Vec::new();
        for (node, label) in (0..).zip(&labels) {
            let (own, root) =
                (label.minus(&constant(node.into())), self.variable(role("root", node))?);
            self.at_most_zero(&[root], Sum::of([!self.items[node as usize]]))?;
            self.zero(&[root], own.clone())?;
            self.at_most_zero(&[self.items[node as usize], !root], own.plus(1, &constant(1)))?;
            roots.push(root);
        }
        Ok((roots, labels))
    }

    /// For each node, the weight of its group.
    fn totals(&mut self, arcs: &Arcs, roots: &[Literal]) -> Made<Vec<Sum>> {
        let most = self.graph.weights().iter().sum();
        let totals = self.shared_numbers("weight", most)?;
        let mut kept = Vec::from_iter(self.graph.weights().iter().map(|&weight| constant(weight)));
        for (node, arcs) in (0..).zip(arcs) {
            let mut earlier = Vec::new();
            for &(parent, arc) in arcs {
                let along = |word| Role { neighbour: Some(parent), ..role(word, node) };
                let is_first = self.all_of(along("child"), &[&earlier[..], &[arc]].concat())?;
                let flow = self.number(along("flow"), most, is_first)?;
                for (end, sign) in [(node, -1), (parent, 1)] {
                    kept[end as usize] = std::mem::take(&mut kept[end as usize]).plus(sign, &flow);
                }
                earlier.push(!arc);
            }
        }
        for (node, kept) in kept.into_iter().enumerate() {
            self.zero(&[roots[node]], kept.minus(&totals[node]))?;
            self.zero(&[self.items[node], !roots[node]], kept)?;
        }
        Ok(totals)
    }

    /// A number for each node, which is the same throughout a group.
    fn shared_numbers(&mut self, word: &'static str, most: i64) -> Made<Vec<Sum>> {
        let numbers = self.numbers(word, most)?;
        for (a, b) in self.graph.edges().map(|(a, b)| (a as usize, b as usize)) {
            self.zero(&[self.items[a], self.items[b]], numbers[a].minus(&numbers[b]))?;
        }
        Ok(numbers)
    }

    fn numbers(&mut self, word: &'static str, most: i64) -> Made<Vec<Sum>> {
        let nodes = 0..self.graph.nodes().len() as u32;
        nodes.map(|node| self.number(role(word, node), most, self.items[node as usize])).collect()
    }

    /// It is 0 unless the literal is true.
    fn number(&mut self, role: Role, most: i64, is_used: Literal) -> Made<Sum> {
        let bits = 0..(i64::BITS - most.leading_zeros()) as u8;
        let term = |bit| Ok((self.variable(Role { bit: Some(bit), ..role })?.var, 1 << bit));
        let terms = bits.map(term).collect::<Made<Vec<_>>>()?;
        self.at_most_zero(&[!is_used], Sum(terms.iter().map(|it| (it.0, 1)).collect(), 0))?;
        Ok(Sum(terms, 0))
    }

    fn all_of(&mut self, role: Role, literals: &[Literal]) -> Made<Literal> {
        self.defined(role, Sum::of(literals.iter().map(|&literal| !literal)))
    }

    fn defined(&mut self, role: Role, sum: Sum) -> Made<Literal> {
        let literal = self.variable(role)?;
        self.equate(literal, sum).map(|()| literal)
    }

    /// Makes a literal true exactly where a sum is at most 0.
    fn equate(&mut self, literal: Literal, sum: Sum) -> Made {
        self.at_most_zero(&[!literal], constant(1).minus(&sum))?;
        self.at_most_zero(&[literal], sum)
    }

    fn zero(&mut self, premises: &[Literal], sum: Sum) -> Made {
        self.at_most_zero(premises, constant(0).minus(&sum))?;
        self.at_most_zero(premises, sum)
    }

    fn at_most_zero(&mut self, premises: &[Literal], mut sum: Sum) -> Made {
        merge_terms(&mut sum.0);
        let most = sum.1 + sum.0.iter().map(|term| term.1.max(0)).sum::<i64>();
        if most <= 0 {
            return Ok(());
        }
        let Sum(mut terms, offset) = sum.plus(-most, &Sum::of(premises.iter().map(|&it| !it)));
        merge_terms(&mut terms);
        let program = &mut self.spanned.program;
        if program.num_rows() == MAX_ROWS || program.num_terms() + terms.len() > MAX_TERMS {
            return Err(Limit::Memory);
        }
        self.meter.spend(8 * terms.len()).and(self.meter.take(32 + size_of_val(&terms[..])))?;
        program.add_row(&terms, Relation::AtMost, -offset);
        Ok(())
    }

    fn variable(&mut self, role: Role) -> Made<Literal> {
        if self.spanned.program.num_vars() == MAX_VARIABLES {
            return Err(Limit::Memory);
        }
        self.meter.take(BYTES_PER_VARIABLE)?;
        self.spanned.roles.push(role);
        Ok(Literal { var: self.spanned.program.add_vars(1), value: true })
    }
}
