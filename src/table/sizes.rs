//! The sizes of a table's boards.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::str::FromStr;

use gridproof_puzzle::limits::{MAX_CELLS, MAX_SIDE, grouped};
use gridproof_puzzle::text::excerpt;

use crate::{Board, Error, ErrorKind, Model};

const MOST_SIZES: usize = 100_000;

/// Rows and columns, written as `1..20`, `4,6,8` or `8x1..30`. Ranges take in both ends. The sizes are in ascending
/// order, and each comes once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sizes {
    all: Vec<(usize, usize)>,
    /// The side that numbers the terms: 0 for rows and 1 for columns.
    axis: Option<usize>,
    /// Each size's place in the sequence, where a formula has given it.
    indexes: Option<Vec<usize>>,
}

impl Sizes {
    /// Each size's rows and columns.
    pub fn iter(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.all.iter().copied()
    }

    /// A size's place in the sequence. Unless [it is given](Self::indexed_by), that is the side of a square, or else the only side that varies.
    pub fn index(&self, size: (usize, usize)) -> Option<usize> {
        match &self.indexes {
            Some(indexes) => Some(indexes[self.all.binary_search(&size).ok()?]),
            None => self.axis.map(|axis| [size.0, size.1][axis]),
        }
    }

    /// Numbers the sizes by a formula of the modelling language in `rows` and `cols`, such as `rows + 2` or `rows / 2`.
    pub fn indexed_by(self, formula: &str) -> Result<Self, Error> {
        let fault =
            |cause: String| Error::bad_input(format!("the index `{}` {cause}", excerpt(formula)));
        let no_formula = || fault("is no formula in `rows` and `cols`, such as `rows + 2`".into());
        let source =
            format!("param rows param cols param n = ({formula}\n) piece p on cells satisfy");
        let mut model = Model::parse(&source).map_err(|_| no_formula())?;
        let (mut seen, mut indexes) = (BTreeMap::new(), Vec::new());
        for (rows, cols) in self.iter() {
            model
                .set("rows", rows as i64)
                .and(model.set("cols", cols as i64))
                .map_err(|_| no_formula())?;
            let parameters = model.parameters(&blank_board(&model, (1, 1))?);
            let n = parameters.get("n").and_then(|&n| usize::try_from(n).ok());
            let n =
                n.ok_or_else(|| fault(format!("gives no number from 0 up for {rows}x{cols}")))?;
            if let Some(other) = seen.insert(n, format!("{rows}x{cols}")) {
                return Err(fault(format!(
                    "is {n} for both {other} and {rows}x{cols}; leave one of these sizes out"
                )));
            }
            indexes.push(n);
        }
        Ok(Self { indexes: Some(indexes), ..self })
    }

    pub(crate) fn is_side_n(&self) -> bool {
        self.iter().all(|size @ (rows, cols)| rows == cols && self.index(size) == Some(rows))
    }

    pub(crate) fn are_indexed(&self) -> bool {
        self.axis.is_some() || self.indexes.is_some()
    }
}

impl FromStr for Sizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (mut all, mut listed) = (BTreeSet::new(), 0_usize);
        let mut has_range_of_rows = false;
        for part in text.split(',') {
            let both = part.split_once(['x', 'X', '×']);
            let (rows, cols) = both.unwrap_or((part, part));
            has_range_of_rows |= rows.contains("..") && !cols.contains("..");
            let (rows, cols) = (sides(rows)?, sides(cols)?);
            if rows.end().saturating_mul(*cols.end()) > MAX_CELLS {
                return Err(past_limit(MAX_CELLS, "cells to a board"));
            }
            listed += rows.clone().count() * both.map_or(1, |_| cols.clone().count());
            if listed > MOST_SIZES {
                return Err(past_limit(MOST_SIZES, "sizes"));
            }
            match both {
                Some(_) => all.extend(rows.flat_map(|row| cols.clone().map(move |col| (row, col)))),
                None => all.extend(rows.map(|side| (side, side))),
            }
        }
        let all = Vec::from_iter(all);
        let axis =
            match (all.iter().all(|it| it.0 == all[0].0), all.iter().all(|it| it.1 == all[0].1)) {
                _ if all.iter().all(|(rows, cols)| rows == cols) => Some(0),
                (true, true) => text.contains("..").then_some(usize::from(!has_range_of_rows)),
                (true, false) => Some(1),
                (false, true) => Some(0),
                (false, false) => None,
            };
        Ok(Self { all, axis, indexes: None })
    }
}

fn sides(text: &str) -> Result<RangeInclusive<usize>, Error> {
    let (first, last) = text.split_once("..=").or(text.split_once("..")).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side: &usize| side > 0);
    match side(first).zip(side(last)) {
        Some((_, last)) if last > MAX_SIDE => Err(past_limit(MAX_SIDE, "cells to a side")),
        Some((first, last)) if first <= last => Ok(first..=last),
        Some((first, last)) => Err(Error::bad_input(format!(
            "the range {first}..{last} is empty; write {last}..{first}"
        ))),
        None => Err(Error::bad_input(format!(
            "`{}` is no side or range of sides from 1; write sizes such as 1..20, 4,6,8 or 8x1..30",
            excerpt(text)
        ))),
    }
}

fn past_limit(limit: usize, things: &str) -> Error {
    Error::new(
        ErrorKind::TooLarge,
        format!("this is past the limit of {} {things}", grouped(limit)),
    )
}

pub(crate) fn blank_board(model: &Model, (rows, cols): (usize, usize)) -> Result<Board, Error> {
    if model.program_file().is_some() {
        return Err(Error::bad_input("a program has no sizes"));
    }
    model.blank_board(rows, cols).map_err(|fault| Error::bad_input(fault.cause))
}
