//! An axis: its range, its ticks and their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::lettering;

#[derive(Clone)]
pub(super) struct Scale {
    pub label: String,
    range: Range<f64>,
    is_log: bool,
    ticks: Vec<f64>,
    /// The ticks whose labels have no room.
    mute: Vec<f64>,
    /// The time limits, each of which gets a dashed line.
    pub limits: Vec<f64>,
    name_of: fn(f64) -> String,
    /// Where an infinite value is drawn, under a tick of its own.
    pub unsolved: Option<f64>,
}

fn extent(values: &[f64]) -> Option<(f64, f64)> {
    let finite = values.iter().copied().filter(|value| value.is_finite());
    Some((finite.clone().reduce(f64::min)?, finite.reduce(f64::max)?))
}

fn number(value: f64) -> String {
    format!("{}", (value * 1e9).round() / 1e9 + 0.0)
}

pub(super) fn seconds(value: f64) -> String {
    match value {
        ..0.000_999 => format!("{} µs", number(value * 1e6)),
        ..0.999 => format!("{} ms", number(value * 1e3)),
        _ => format!("{} s", number(value)),
    }
}

impl Scale {
    fn new(label: &str, range: Range<f64>, is_log: bool, ticks: Vec<f64>) -> Self {
        let (label, mute, limits) = (label.into(), Vec::new(), Vec::new());
        Self { label, range, is_log, ticks, mute, limits, name_of: number, unsolved: None }
    }

    /// Round ticks among the values.
    pub fn linear(label: &str, values: &[f64]) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let margin = if high > low { 0.0 } else { (high.abs() * 1e-9).max(1.0) };
        let (low, high) = (low - margin, high + margin);
        let span = high - low;
        let rough = (span / 7.0).max(if is_whole { 1.0 } else { 0.0 }).max(high.abs() * 1e-12);
        let decade = 10_f64.powf(rough.log10().floor());
        let step = decade
            * [1.0, 2.0, 5.0].into_iter().find(|times| times * decade >= rough).unwrap_or(10.0);
        let range = low - span / 30.0..high + span / 30.0;
        let (first, last) = ((range.start / step).ceil() as i64, (range.end / step).floor() as i64);
        let ticks = (first..=last).map(|tick| tick as f64 * step).collect();
        Self::new(label, range, false, ticks)
    }

    /// Powers of ten that span the values.
    pub fn log(label: &str, values: &[f64]) -> Self {
        let (low, high) = extent(values).unwrap_or((1.0, 1.0));
        let first = low.max(1e-6).log10().floor() as i32;
        let last = (high.max(1e-6).log10().ceil() as i32).max(first + 1);
        let ticks = (first..=last).map(|power| 10_f64.powi(power)).collect();
        Self::new(label, 10_f64.powi(first)..10_f64.powi(last), true, ticks)
    }

    /// Times. Where a run has no proof, they reach to the limits, with a place for such runs beyond.
    pub fn time(label: &str, values: &[f64], limits: &[f64], has_unsolved: bool) -> Self {
        if !has_unsolved {
            let scale = Self::log(label, values);
            let limits =
                limits.iter().copied().filter(|limit| scale.range.contains(limit)).collect();
            return Self { name_of: seconds, limits, ..scale };
        }
        let values = [values, limits].concat();
        let mut scale =
            Self { name_of: seconds, limits: limits.to_vec(), ..Self::log(label, &values) };
        let top = extent(&values).map_or(0.0, |(_, high)| high).max(scale.range.start * 2.0);
        let gap = (top / scale.range.start).powf(0.16);
        scale.ticks.retain(|&tick| tick <= top * 1.001);
        scale.ticks.push(top * gap);
        (scale.unsolved, scale.range.end) = (Some(top * gap), top * gap.powf(1.4));
        scale
    }

    /// Without the place for unsolved runs.
    pub fn without_unsolved(mut self) -> Self {
        if let Some(level) = self.unsolved.take() {
            self.ticks.pop();
            self.range.end = level;
        }
        self
    }

    /// A tick at each value of a sweep, given in ascending order. Logarithmic if they grow by factors.
    pub fn swept(label: &str, values: &[f64]) -> Self {
        let (low, high) = extent(values).unwrap_or((0.0, 1.0));
        if low <= 0.0 || high < 12.0 * low {
            return Self { ticks: values.to_vec(), ..Self::linear(label, values) };
        }
        let margin = (high / low).powf(0.03);
        Self::new(label, low / margin..high * margin, true, values.to_vec())
    }

    pub fn widest_label(&self) -> i32 {
        self.ticks.iter().map(|tick| lettering::width(&self.format_ext(tick))).max().unwrap_or(0)
    }

    /// For an axis of this length, with only the labels that keep clear of each other. The last has
    /// first claim.
    pub fn fitted(&self, length: i32, size_of: fn(&str) -> i32) -> Self {
        let at = |tick: &f64| self.map(tick, (0, length));
        let mut ticks: Vec<_> = self.ticks.iter().copied().rev().collect();
        ticks.dedup_by(|next, kept| at(kept) - at(next) < 4);
        let (mut mute, mut taken_from) = (Vec::new(), i32::MAX);
        for tick in &ticks {
            let half = size_of(&self.format_ext(tick)) / 2;
            if at(tick) + half <= taken_from {
                taken_from = at(tick) - half;
            } else {
                mute.push(*tick);
            }
        }
        ticks.reverse();
        Self { ticks, mute, ..self.clone() }
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let warp = |value: f64| if self.is_log { value.ln() } else { value };
        let value = self.unsolved.filter(|_| value.is_infinite()).unwrap_or(*value);
        let (start, end) = (warp(self.range.start), warp(self.range.end));
        let share = ((warp(value) - start) / (end - start)).clamp(0.0, 1.0);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        match *value {
            value if self.mute.contains(&value) => String::new(),
            value if Some(value) == self.unsolved => "unsolved".into(),
            value => (self.name_of)(value),
        }
    }
}
