//! The family's normal form: costs of at least 0, and rows `Σ weight·literal >= degree`.

pub(crate) mod connection;
pub(crate) mod index;

use std::ops::Not;

use gridproof_program::{Assignment, Program, Relation, RowId};

use connection::Connection;

/// A variable or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lit(u32);

impl Lit {
    /// The literal that is true when `var` has `value`.
    #[inline]
    pub fn new(var: usize, value: bool) -> Self {
        Self((var as u32) << 1 | u32::from(!value))
    }

    #[inline]
    pub fn var(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }

    /// Below twice the number of variables.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub fn holds(self, values: &[bool]) -> bool {
        values[self.var()] == self.is_positive()
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The constraint that one was made from: its place in the parent problem. Below a program it is twice the row's place,
/// plus 1 for the half that says "at most".
pub(crate) type Source = u32;

#[derive(Clone, Copy, Debug)]
struct Head {
    start: u32,
    end: u32,
    degree: i64,
    slack: i64,
    source: Source,
}

/// `Σ weight·literal >= degree`, with `1 <= weight <= degree` and the variables in ascending order.
/// Where all weights are equal they are 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Constraint<'a> {
    pub lits: &'a [Lit],
    pub weights: &'a [i64],
    pub degree: i64,
    /// How much weight may be false. Below 0, the constraint cannot hold.
    pub slack: i64,
    pub source: Source,
}

impl<'a> Constraint<'a> {
    #[inline]
    pub fn terms(self) -> impl ExactSizeIterator<Item = (Lit, i64)> + Clone + 'a {
        self.lits.iter().copied().zip(self.weights.iter().copied())
    }

    /// At least one literal is true.
    #[inline]
    pub fn is_clause(self) -> bool {
        self.degree == 1
    }

    /// At most one literal is false.
    #[inline]
    pub fn is_at_most_one(self) -> bool {
        self.slack == 1 && self.degree + 1 == self.lits.len() as i64
    }

    pub fn true_weight(self, values: &[bool]) -> i64 {
        self.terms().map(|(lit, weight)| weight * i64::from(lit.holds(values))).sum()
    }

    pub fn holds(self, values: &[bool]) -> bool {
        self.true_weight(values) >= self.degree
    }
}

/// A program, or a part of one, in normal form. Its own costs count from 0.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    /// What each variable costs when it is true.
    pub costs: Vec<i64>,
    /// For each variable, the literal of the *program* that it stands for, in ascending order.
    pub origins: Vec<Lit>,
    /// Only the learner and the tables heed them. Any other method may bound such a problem, but must not solve it.
    pub connections: Vec<Connection>,
    heads: Vec<Head>,
    lits: Vec<Lit>,
    weights: Vec<i64>,
}

impl Problem {
    /// These variables, and no constraints yet.
    pub fn over(costs: Vec<i64>, origins: Vec<Lit>) -> Self {
        Self { costs, origins, ..Self::default() }
    }

    /// The same variables and graphs.
    pub fn without_constraints(&self) -> Self {
        Self {
            connections: self.connections.clone(),
            ..Self::over(self.costs.clone(), self.origins.clone())
        }
    }

    /// Negates the variables of negative cost and splits the equalities. The program's cost is the
    /// problem's plus [`least_cost`].
    pub fn from_program(program: &Program) -> Self {
        Self::from_rows(program, |_| true)
    }

    /// The same with only some of the rows.
    pub fn from_rows(program: &Program, is_kept: impl Fn(RowId) -> bool) -> Self {
        let costs = program.costs();
        let mut problem = Self {
            costs: costs.iter().map(|cost| cost.abs()).collect(),
            origins: costs
                .iter()
                .enumerate()
                .map(|(var, &cost)| Lit::new(var, cost >= 0))
                .collect(),
            connections: Vec::new(),
            heads: Vec::with_capacity(program.num_rows()),
            lits: Vec::with_capacity(program.num_terms()),
            weights: Vec::with_capacity(program.num_terms()),
        };
        for (place, graph) in program.graphs().iter().enumerate() {
            problem.connections.push(Connection::new(place, graph, &problem.origins));
        }
        for (id, row) in program.rows().enumerate().filter(|&(id, _)| is_kept(RowId::new(id))) {
            let halves: &[i64] = match row.relation() {
                Relation::AtLeast => &[1],
                Relation::AtMost => &[-1],
                Relation::Equal => &[1, -1],
            };
            for &sign in halves {
                let negative: i64 = row.terms().map(|term| (sign * term.1).min(0)).sum();
                let terms = row.terms().map(|(var, weight)| {
                    let positive = (sign * weight > 0) == (costs[var.index()] >= 0);
                    (Lit::new(var.index(), positive), weight.abs())
                });
                let source = 2 * id as Source + Source::from(sign < 0);
                problem.add(terms, sign * row.rhs() - negative, source);
            }
        }
        problem
    }

    /// Adds a constraint unless it always holds. Weights are capped at the degree, and then, if they
    /// are all equal, divided out.
    pub fn add(&mut self, terms: impl Iterator<Item = (Lit, i64)>, degree: i64, source: Source) {
        if degree <= 0 {
            return;
        }
        let start = self.lits.len();
        for (lit, weight) in terms {
            self.lits.push(lit);
            self.weights.push(weight.min(degree));
        }
        let (weights, mut degree) = (&mut self.weights[start..], degree);
        if let Some(&common) = weights.first()
            && common > 1
            && weights.iter().all(|&weight| weight == common)
        {
            weights.fill(1);
            degree = (degree + common - 1) / common;
        }
        let slack = weights.iter().sum::<i64>() - degree;
        let (start, end) = (start as u32, self.lits.len() as u32);
        self.heads.push(Head { start, end, degree, slack, source });
    }

    /// The same inequality with each variable once, in ascending order.
    pub fn merge_terms(mut terms: Vec<(Lit, i64)>, mut degree: i64) -> (Vec<(Lit, i64)>, i64) {
        terms.sort_unstable();
        terms.dedup_by(|next, kept| {
            if next.0 == kept.0 {
                kept.1 += next.1;
            } else if next.0 == !kept.0 {
                // One of a literal and its negation is always true.
                degree -= kept.1.min(next.1);
                *kept = (if next.1 > kept.1 { next.0 } else { kept.0 }, (kept.1 - next.1).abs());
            }
            next.0.var() == kept.0.var()
        });
        terms.retain(|&(_, weight)| weight > 0);
        (terms, degree)
    }

    /// Adds a variable that costs nothing and stands for none of the program's.
    pub fn add_helper(&mut self) -> Lit {
        self.costs.push(0);
        self.origins.push(Lit::new(self.origins.last().map_or(0, |last| last.var() + 1), true));
        Lit::new(self.costs.len() - 1, true)
    }

    pub fn num_vars(&self) -> usize {
        self.costs.len()
    }

    pub fn num_constraints(&self) -> usize {
        self.heads.len()
    }

    pub fn num_terms(&self) -> usize {
        self.lits.len()
    }

    /// The work of one pass over it.
    pub fn size(&self) -> u64 {
        let nodes: usize = self.connections.iter().map(|it| it.items.len()).sum();
        (self.num_terms() + self.num_vars() + self.num_constraints() + nodes) as u64
    }

    pub fn has_costs(&self) -> bool {
        self.costs.iter().any(|&cost| cost > 0)
    }

    /// The greatest common divisor of its costs, or 1 where nothing costs.
    pub fn grain(&self) -> i64 {
        self.costs.iter().copied().fold(0, common_divisor).max(1)
    }

    /// Whether a constraint makes one choice depend on another, so that the problem is no mere covering or packing.
    pub fn has_conditions(&self) -> bool {
        let is_choice = |lit: Lit| lit.is_positive() == self.origins[lit.var()].is_positive();
        let differ = |pair: &[Lit]| is_choice(pair[0]) != is_choice(pair[1]);
        self.constraints().any(|constraint| constraint.lits.windows(2).any(differ))
    }

    /// Whether most terms are in rows that count to more than one, of which a clause says little.
    pub fn mostly_counts(&self) -> bool {
        let rows = self.constraints().filter(|row| !row.is_clause() && !row.is_at_most_one());
        let counting = rows.filter(|row| row.weights.iter().all(|&weight| weight == 1));
        2 * counting.map(|row| row.lits.len()).sum::<usize>() > self.num_terms()
    }

    pub fn has_graphs(&self) -> bool {
        !self.connections.is_empty()
    }

    #[inline]
    pub fn constraint(&self, id: usize) -> Constraint<'_> {
        let Head { start, end, degree, slack, source } = self.heads[id];
        let span = start as usize..end as usize;
        Constraint {
            lits: &self.lits[span.clone()],
            weights: &self.weights[span],
            degree,
            slack,
            source,
        }
    }

    pub fn constraints(&self) -> impl ExactSizeIterator<Item = Constraint<'_>> + Clone {
        (0..self.heads.len()).map(|id| self.constraint(id))
    }

    /// What making a literal true costs, beyond making it false.
    #[inline]
    pub fn price(&self, lit: Lit) -> i64 {
        if lit.is_positive() { self.costs[lit.var()] } else { -self.costs[lit.var()] }
    }

    pub fn cost(&self, values: &[bool]) -> i64 {
        self.costs.iter().zip(values).map(|(&cost, &value)| cost * i64::from(value)).sum()
    }

    /// More than any assignment costs.
    pub fn ceiling(&self) -> i64 {
        self.costs.iter().sum::<i64>() + 1
    }

    pub fn accepts(&self, values: &[bool]) -> bool {
        self.constraints().all(|constraint| constraint.holds(values))
            && self.connections.iter().all(|connection| connection.holds(values))
    }

    /// Writes a part's values into values of this problem, whose variables include the part's.
    pub fn take_values(&self, part: &Self, part_values: &[bool], values: &mut [bool]) {
        for (&origin, &value) in part.origins.iter().zip(part_values) {
            values[self.var_of(origin)] = value;
        }
    }

    /// The variable that stands for a literal of the program.
    #[inline]
    pub fn var_of(&self, origin: Lit) -> usize {
        let is_whole = self.origins.get(origin.var()) == Some(&origin);
        if is_whole { origin.var() } else { self.origins.partition_point(|&own| own < origin) }
    }

    /// The values of these variables in an assignment of the program's.
    pub fn values_of(&self, assignment: &Assignment) -> Vec<bool> {
        self.origins.iter().map(|origin| origin.holds(assignment.values())).collect()
    }

    /// Writes values of these variables into values of the program's.
    pub fn write_back(&self, values: &[bool], program_values: &mut [bool]) {
        for (origin, &value) in self.origins.iter().zip(values) {
            program_values[origin.var()] = value == origin.is_positive();
        }
    }
}

pub(crate) fn common_divisor(mut one: i64, mut other: i64) -> i64 {
    while other != 0 && other != one {
        (one, other) = (other, one % other);
    }
    one
}

/// The sum of a program's negative costs.
pub(crate) fn least_cost(program: &Program) -> i64 {
    program.costs().iter().map(|&cost| cost.min(0)).sum()
}

/// For each literal, the constraints that hold it, in ascending order.
pub(crate) struct Occurrences {
    starts: Vec<u32>,
    constraints: Vec<u32>,
    weights: Vec<i64>,
}

impl Occurrences {
    pub fn new(problem: &Problem) -> Self {
        let mut starts = vec![0_u32; 2 * problem.num_vars() + 2];
        for lit in &problem.lits {
            starts[lit.index() + 2] += 1;
        }
        for at in 2..starts.len() {
            starts[at] += starts[at - 1];
        }
        let mut constraints = vec![0; problem.num_terms()];
        let mut weights = vec![0; problem.num_terms()];
        for (id, constraint) in problem.constraints().enumerate() {
            for (lit, weight) in constraint.terms() {
                let next = &mut starts[lit.index() + 1];
                (constraints[*next as usize], weights[*next as usize]) = (id as u32, weight);
                *next += 1;
            }
        }
        Self { starts, constraints, weights }
    }

    #[inline]
    fn span(&self, lit: Lit) -> std::ops::Range<usize> {
        self.starts[lit.index()] as usize..self.starts[lit.index() + 1] as usize
    }

    #[inline]
    pub fn of(&self, lit: Lit) -> &[u32] {
        &self.constraints[self.span(lit)]
    }

    /// Each constraint with the literal's weight in it.
    #[inline]
    pub fn weighted(&self, lit: Lit) -> impl Iterator<Item = (usize, i64)> + Clone + '_ {
        let weights = self.weights[self.span(lit)].iter().copied();
        self.of(lit).iter().map(|&id| id as usize).zip(weights)
    }
}
