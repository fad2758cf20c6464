//! The ILP family's own form of a program: rows whose sums lie in a range.

use gridproof_program::{Program, Relation};

use super::topology::{Setting, Topology};

/// `lower <= sum <= upper`, with the columns ascending. A side that is not there cannot be broken.
#[derive(Clone, Debug)]
pub(super) struct Range {
    pub terms: Vec<(usize, i64)>,
    pub lower: Option<i64>,
    pub upper: Option<i64>,
}

impl Range {
    /// One at least of some settings, whose columns ascend.
    pub fn any_of(settings: &[Setting]) -> Self {
        let terms = settings.iter().map(|&(column, value)| (column, if value { 1 } else { -1 }));
        let zeros = settings.iter().filter(|&&(_, value)| !value).count() as i64;
        Self { terms: terms.collect(), lower: Some(1 - zeros), upper: None }
    }

    pub fn sum(&self, values: &[bool]) -> i64 {
        self.terms.iter().filter(|&&(column, _)| values[column]).map(|&(_, weight)| weight).sum()
    }

    pub fn is_unit(&self) -> bool {
        self.terms.iter().all(|&(_, weight)| weight == 1)
    }

    pub fn admits(&self, sum: i64) -> bool {
        self.lower.is_none_or(|lower| lower <= sum) && self.upper.is_none_or(|upper| sum <= upper)
    }

    /// The least and the greatest sum.
    pub fn activity(&self) -> (i64, i64) {
        let weights = self.terms.iter().map(|&(_, weight)| weight);
        (weights.clone().map(|weight| weight.min(0)).sum(), weights.map(|w| w.max(0)).sum())
    }

    /// Keeps the 0-1 solutions and cuts off fractional ones. `None` if the row always holds.
    pub fn strengthened(mut self) -> Option<Self> {
        let (least, greatest) = self.activity();
        self.lower = self.lower.filter(|&lower| lower > least);
        self.upper = self.upper.filter(|&upper| upper < greatest);
        // No weight needs to be more than the distance from the worst sum to the only side.
        match (self.lower, self.upper) {
            (None, None) => return None,
            (Some(lower), None) => {
                self.clamp_weights(lower - least);
                self.lower = Some(self.activity().0 + lower - least);
            }
            (None, Some(upper)) => {
                self.clamp_weights(greatest - upper);
                self.upper = Some(self.activity().1 - (greatest - upper));
            }
            (Some(_), Some(_)) => {}
        }
        let divisor = common_divisor(self.terms.iter().map(|&(_, weight)| weight));
        if divisor > 1 {
            self.terms.iter_mut().for_each(|(_, weight)| *weight /= divisor);
            self.lower = self.lower.map(|lower| -(-lower).div_euclid(divisor));
            self.upper = self.upper.map(|upper| upper.div_euclid(divisor));
        }
        Some(self)
    }

    fn clamp_weights(&mut self, most: i64) {
        self.terms.iter_mut().for_each(|(_, weight)| *weight = (*weight).clamp(-most, most));
    }
}

/// The greatest common divisor, or 1 if all are 0.
pub(super) fn common_divisor(numbers: impl Iterator<Item = i64>) -> i64 {
    let mut divisor = 0;
    for number in numbers {
        let mut other = number.abs();
        while other != 0 {
            (divisor, other) = (other, divisor % other);
        }
        if divisor == 1 {
            break;
        }
    }
    divisor.max(1)
}

/// Minimise the costs of the columns that are 1.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    pub costs: Vec<i64>,
    pub rows: Vec<Range>,
    pub graphs: Vec<Topology>,
}

impl Model {
    pub fn new(program: &Program) -> Self {
        let model = Self::verbatim(program);
        Self { rows: model.rows.into_iter().filter_map(Range::strengthened).collect(), ..model }
    }

    /// With the rows as they stand.
    pub fn verbatim(program: &Program) -> Self {
        let ranges = program.rows().map(|row| Range {
            terms: row.terms().map(|(var, weight)| (var.index(), weight)).collect(),
            lower: (row.relation() != Relation::AtMost).then_some(row.rhs()),
            upper: (row.relation() != Relation::AtLeast).then_some(row.rhs()),
        });
        let graphs = program.graphs().iter().map(Topology::new).collect();
        Self { costs: program.costs().to_vec(), rows: ranges.collect(), graphs }
    }

    pub fn width(&self) -> usize {
        self.costs.len()
    }

    /// Columns, rows and terms together.
    pub fn size(&self) -> usize {
        self.width() + self.rows.iter().map(|row| 1 + row.terms.len()).sum::<usize>()
    }

    pub fn cost(&self, values: &[bool]) -> i64 {
        self.costs.iter().zip(values).filter(|&(_, &value)| value).map(|(cost, _)| cost).sum()
    }

    /// What the cheapest point costs if the rows are ignored.
    pub fn least_conceivable_cost(&self) -> i64 {
        self.costs.iter().filter(|&&cost| cost < 0).sum()
    }

    pub fn is_met_by(&self, values: &[bool]) -> bool {
        self.rows.iter().all(|row| row.admits(row.sum(values))) && self.meets_graphs_at(values)
    }

    pub fn meets_graphs_at(&self, values: &[bool]) -> bool {
        self.graphs.iter().all(|graph| graph.is_met_at(values))
    }
}

/// A model over some of a larger one's columns.
#[derive(Clone, Debug, Default)]
pub(super) struct Submodel {
    pub model: Model,
    /// For each column, the one that it is in the larger model.
    pub origins: Vec<usize>,
}

impl Submodel {
    pub fn lift(&self, values: &[bool], into: &mut [bool]) {
        self.origins.iter().zip(values).for_each(|(&origin, &value)| into[origin] = value);
    }
}
