//! Variables in words. An auxiliary one is spelt out as its condition on the placements.

use std::collections::BTreeSet;

use gridproof_program::{Literal, Var};
use gridproof_puzzle::board::Board;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::Model;

const MOST_TERMS: usize = 6;
/// A condition that is nested deeper or longer than this is harder to read than its rule.
const MOST_LEVELS: usize = 3;
const MOST_BYTES: usize = 200;

pub(super) struct Vocabulary<'a> {
    model: &'a Model,
    board: &'a Board,
    ground: &'a Ground,
    conditions: Vec<(&'a [(Var, i64)], i64)>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(model: &'a Model, board: &'a Board, ground: &'a Ground) -> Self {
        Self { model, board, ground, conditions: ground.auxiliary_conditions() }
    }

    fn condition(&self, var: Var) -> Option<(&'a [(Var, i64)], i64)> {
        Some(self.conditions[var.index().checked_sub(self.ground.placements().len())?])
    }

    pub fn is_auxiliary(&self, var: Var) -> bool {
        self.condition(var).is_some()
    }

    /// `lamp (1,2)`, `no lamp (1,2)`, or a condition in brackets.
    pub fn literal(&self, literal: Literal) -> String {
        self.spelt_out(literal, MOST_LEVELS).unwrap_or_else(|| {
            let not = if literal.value { "" } else { "not " };
            format!("({not}a condition on {})", self.placements_behind([literal.var]))
        })
    }

    pub fn names(&self, vars: &[Var]) -> String {
        abridged(vars.iter().map(|&var| self.literal(Literal { var, value: true }))).join(", ")
    }

    /// The names of the placements and the gates that these variables depend on.
    pub fn placements_behind(&self, vars: impl IntoIterator<Item = Var>) -> String {
        let (mut open, mut seen) = (Vec::from_iter(vars), BTreeSet::new());
        while let Some(var) = open.pop() {
            if let (true, Some((terms, _))) = (seen.insert(var), self.condition(var)) {
                open.extend(terms.iter().map(|term| term.0));
            }
        }
        let is_plain = |&var: &Var| {
            !self.is_auxiliary(var) || self.ground.gate_meaning(self.board, var, true).is_some()
        };
        self.names(&Vec::from_iter(seen.into_iter().filter(is_plain)))
    }

    fn spelt_out(&self, Literal { var, value }: Literal, levels: usize) -> Option<String> {
        let Some((terms, most)) = self.condition(var) else {
            let placement = self.ground.placements().at(var.index());
            let no = if value { "" } else { "no " };
            return Some(format!("{no}{}", self.model.placement_name(self.board, placement)));
        };
        if let Some(words) = self.ground.gate_meaning(self.board, var, value) {
            return Some(format!("({words})"));
        }
        let levels = levels.checked_sub(1)?;
        // It says that these literals, each times its weight, add up to at least `needed`.
        let (sign, least) = if value { (-1, -most) } else { (1, most + 1) };
        let weights = || terms.iter().map(|term| sign * term.1);
        let needed = least - weights().filter(|&weight| weight < 0).sum::<i64>();
        let (total, lightest) =
            (weights().map(i64::abs).sum::<i64>(), weights().map(i64::abs).min()?);
        let list = |value: fn(i64) -> bool, label: fn(i64) -> String| {
            let mut is_whole = true;
            let words = abridged(terms.iter().map(|&(var, weight)| {
                let words = self.spelt_out(Literal { var, value: value(sign * weight) }, levels);
                is_whole &= words.is_some();
                label(sign * weight) + &words.unwrap_or_default()
            }));
            is_whole.then_some(words)
        };
        let (signed, plain) =
            (|| list(|it| it > 0, |_| String::new()), || list(|_| true, |_| String::new()));
        let words = match (total - needed, total == terms.len() as i64) {
            (_, _) if terms.len() == 1 => return signed()?.pop(),
            (spare, _) if spare < lightest && weights().all(|it| it < 0) => {
                format!("none of {}", plain()?.join(", "))
            }
            (spare, _) if spare < lightest => signed()?.join(" and "),
            (spare, true) if weights().all(|it| it < 0) => {
                format!("at most {spare} of {}", plain()?.join(", "))
            }
            _ if needed <= lightest => signed()?.join(" or "),
            (_, true) => format!("at least {needed} of {}", signed()?.join(", ")),
            _ => {
                let terms = list(|_| true, |weight| format!("{weight} for "))?;
                format!("a total of at least {least}, counting {}", terms.join(", "))
            }
        };
        (words.len() <= MOST_BYTES).then(|| format!("({words})"))
    }
}

/// All of a short list, or the first of a long one and the number of the rest.
pub(super) fn abridged(items: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let length = items.len();
    let shown = if length > MOST_TERMS { MOST_TERMS / 2 } else { length };
    let more = (length > shown).then(|| format!("{} more", grouped(length - shown)));
    items.take(shown).chain(more).collect()
}
