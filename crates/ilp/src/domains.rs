//! Fixed columns, and what follows from them by the least and greatest sum of each row, and by the graphs.

use super::model::{Model, Range, Submodel};
use super::reach;
use super::topology::Setting;

/// Graphs and rows may take turns for long, each turn with a search of every graph.
const MOST_TURNS: usize = 50;

/// The model has no solution with the columns as they are fixed.
pub(super) struct Conflict;

/// A row's sides, less what its fixed columns take up, and the sums that its free columns can reach.
#[derive(Clone, Copy)]
pub(super) struct Activity {
    /// How far the least sum is below the lower side. The side can be broken if this is positive.
    pub shortfall: i64,
    /// How far the greatest sum is above the upper side.
    pub overshoot: i64,
    /// The greatest sum less the least.
    spread: i64,
    /// No free column weighs more than this.
    heaviest: i64,
}

impl Activity {
    fn new(row: &Range) -> Self {
        let (least, greatest) = row.activity();
        Self {
            shortfall: row.lower.map_or(0, |lower| lower - least),
            overshoot: row.upper.map_or(0, |upper| greatest - upper),
            spread: greatest - least,
            heaviest: i64::MAX,
        }
    }

    /// Raises the least sum, or lowers the greatest.
    fn narrow(&mut self, by: i64, from_below: bool) {
        self.spread -= by;
        if from_below {
            self.shortfall -= by;
        } else {
            self.overshoot -= by;
        }
    }

    /// Whether moving the sum by `change` can break the row.
    pub fn resists(&self, change: i64) -> bool {
        change > 0 && self.overshoot > 0 || change < 0 && self.shortfall > 0
    }

    /// How far the sum may rise from its least.
    pub fn headroom(&self) -> i64 {
        self.spread - self.overshoot.max(0)
    }

    /// How far the sum may fall from its greatest.
    pub fn legroom(&self) -> i64 {
        self.spread - self.shortfall.max(0)
    }

    pub fn is_live(&self) -> bool {
        self.shortfall > 0 || self.overshoot > 0
    }
}

pub(super) struct Domains<'a> {
    pub model: &'a Model,
    pub values: Vec<Option<bool>>,
    pub activities: Vec<Activity>,
    column_starts: Vec<usize>,
    column_entries: Vec<(usize, i64)>,
    unsettled: Vec<usize>,
    trail: Vec<Setting>,
    /// About how many terms and arcs have been looked at.
    pub work: usize,
}

impl<'a> Domains<'a> {
    pub fn new(model: &'a Model) -> Result<Self, Conflict> {
        let mut column_starts = vec![0; model.width() + 2];
        for &(column, _) in model.rows.iter().flat_map(|row| &row.terms) {
            column_starts[column + 2] += 1;
        }
        (2..column_starts.len()).for_each(|at| column_starts[at] += column_starts[at - 1]);
        let mut column_entries = vec![(0, 0); column_starts[model.width() + 1]];
        for (at, row) in model.rows.iter().enumerate() {
            for &(column, weight) in &row.terms {
                column_entries[column_starts[column + 1]] = (at, weight);
                column_starts[column + 1] += 1;
            }
        }
        let mut domains = Self {
            model,
            values: vec![None; model.width()],
            activities: model.rows.iter().map(Activity::new).collect(),
            column_starts,
            column_entries,
            unsettled: (0..model.rows.len()).collect(),
            trail: Vec::new(),
            work: 0,
        };
        domains.propagate()?;
        domains.connect().map(|()| domains)
    }

    /// The rows that a column stands in, ascending, each with its weight there.
    pub fn column(&self, column: usize) -> &[(usize, i64)] {
        &self.column_entries[self.column_starts[column]..self.column_starts[column + 1]]
    }

    pub fn is_free(&self, column: usize) -> bool {
        self.values[column].is_none()
    }

    pub fn free_terms(&self, row: usize) -> impl Iterator<Item = (usize, i64)> + Clone {
        self.model.rows[row].terms.iter().copied().filter(|&(column, _)| self.is_free(column))
    }

    /// The rows that could break if the column moved towards `value`.
    pub fn locks(&self, column: usize, value: bool) -> impl Iterator<Item = usize> {
        let sign = if value { 1 } else { -1 };
        let entries = self.column(column).iter();
        entries.filter(move |&&(row, w)| self.activities[row].resists(sign * w)).map(|each| each.0)
    }

    /// Fixes a free column, and all that follows by the rows.
    pub fn fix(&mut self, column: usize, value: bool) -> Result<(), Conflict> {
        self.assign(column, value);
        self.propagate()
    }

    /// As [`fix`](Self::fix), for a column that may be fixed already.
    pub fn demand(&mut self, column: usize, value: bool) -> Result<(), Conflict> {
        match self.values[column] {
            None => self.fix(column, value),
            Some(fixed) if fixed == value => Ok(()),
            Some(_) => Err(Conflict),
        }
    }

    /// Fixes what follows by the graphs. Afterwards, one without a free column is connected.
    pub fn connect(&mut self) -> Result<(), Conflict> {
        for turn in 0.. {
            let mut implied = Vec::new();
            for graph in &self.model.graphs {
                self.work += graph.size();
                reach::deduce(graph, &self.values, &mut implied)?;
            }
            if implied.is_empty() || turn == MOST_TURNS {
                break;
            }
            implied.into_iter().try_for_each(|(column, value)| self.demand(column, value))?;
        }
        Ok(())
    }

    /// The fixed columns, earliest first.
    pub fn fixed(&self) -> &[Setting] {
        &self.trail
    }

    /// Frees all but the first `kept` of them, also after a conflict.
    pub fn undo(&mut self, kept: usize) {
        self.unsettled.clear();
        for (column, value) in self.trail.drain(kept..) {
            self.values[column] = None;
            for at in self.column_starts[column]..self.column_starts[column + 1] {
                let (row, weight) = self.column_entries[at];
                let activity = &mut self.activities[row];
                activity.narrow(-weight.abs(), value == (weight > 0));
                activity.heaviest = activity.heaviest.max(weight.abs());
            }
        }
    }

    /// Forgets a row that others imply.
    pub fn release(&mut self, row: usize) {
        self.activities[row].shortfall = 0;
        self.activities[row].overshoot = 0;
    }

    fn assign(&mut self, column: usize, value: bool) {
        self.values[column] = Some(value);
        self.trail.push((column, value));
        self.work += 1 + self.column(column).len();
        for at in self.column_starts[column]..self.column_starts[column + 1] {
            let (row, weight) = self.column_entries[at];
            let activity = &mut self.activities[row];
            activity.narrow(weight.abs(), value == (weight > 0));
            if activity.is_live() {
                self.unsettled.push(row);
            }
        }
    }

    fn propagate(&mut self) -> Result<(), Conflict> {
        while let Some(row) = self.unsettled.pop() {
            let activity = self.activities[row];
            let (headroom, legroom) = (activity.headroom(), activity.legroom());
            if headroom < activity.shortfall.max(0) || legroom < 0 {
                return Err(Conflict);
            }
            if !activity.is_live() || activity.heaviest <= headroom.min(legroom) {
                continue;
            }
            let mut heaviest = 0;
            self.work += self.model.rows[row].terms.len();
            for &(column, weight) in &self.model.rows[row].terms {
                if !self.is_free(column) {
                } else if weight.abs() > headroom {
                    self.assign(column, weight < 0);
                } else if weight.abs() > legroom {
                    self.assign(column, weight > 0);
                } else {
                    heaviest = weight.abs().max(heaviest);
                }
            }
            self.activities[row].heaviest = heaviest;
        }
        Ok(())
    }

    /// A point with the fixed columns at their values and the free ones at 0.
    pub fn point(&self) -> Vec<bool> {
        self.values.iter().map(|&value| value == Some(true)).collect()
    }

    /// The [`point`](Self::point), and the live rows and open graphs over the free columns.
    pub fn into_remainder(mut self) -> Result<(Vec<bool>, Submodel), Conflict> {
        self.connect()?;
        let origins: Vec<usize> = (0..self.values.len()).filter(|&c| self.is_free(c)).collect();
        let mut places = vec![0; self.values.len()];
        origins.iter().enumerate().for_each(|(place, &origin)| places[origin] = place);
        let live = self.activities.iter().enumerate().filter(|(_, activity)| activity.is_live());
        let rows = live.filter_map(|(row, activity)| {
            let terms = self.free_terms(row).map(|(column, w)| (places[column], w)).collect();
            let mut range = Range { terms, lower: None, upper: None };
            let (least, greatest) = range.activity();
            range.lower = Some(least + activity.shortfall);
            range.upper = Some(greatest - activity.overshoot);
            range.strengthened()
        });
        let costs = origins.iter().map(|&origin| self.model.costs[origin]).collect();
        let open = self.model.graphs.iter().filter(|it| it.columns().any(|c| self.is_free(c)));
        let graphs = open.map(|graph| graph.remainder(&self.values, &places)).collect();
        let model = Model { costs, rows: rows.collect(), graphs };
        Ok((self.point(), Submodel { model, origins }))
    }
}
