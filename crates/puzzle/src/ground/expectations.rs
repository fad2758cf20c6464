//! What the board alone decides before any placement: its parameters, and whether it is what the model expects.

use gridproof_program::Request;

use super::budget::Grounded;
use super::graph_loops::Visit;
use super::{Ground, Halt, Pass};
use crate::board::{Board, Cell, Unmet};
use crate::model::{Demand, Family, Model, Rule, Value};
use crate::text::{excerpt, printable};

impl Pass<'_> {
    #[inline]
    pub fn work_out_params(&mut self) -> Grounded {
        self.tables.params.clear();
        for param in &self.model.params {
            let value = match param.on(self.board).0 {
                Value::Known(number) => Some(number),
                Value::Computed(expr) => {
                    let place =
                        |halt: Halt| halt.within(&format!("the default of `{}`", param.name));
                    Some(self.number(expr).map_err(place)?)
                }
                Value::Absent => None,
            };
            self.tables.params.push(value);
        }
        Ok(())
    }

    #[inline]
    pub fn param(&self, at: usize) -> Grounded<i64> {
        self.tables.params[at].ok_or_else(|| {
            let param = &self.model.params[at];
            let advice =
                param.advice.as_ref().map(|it| format!("; {}", printable(it))).unwrap_or_default();
            Halt::misfit(format!(
                "the board has no `{0}`; `--set {0}=N` gives it{advice}",
                param.name
            ))
        })
    }

    /// The reader has seen to all expectations, but parameters may be set after it.
    #[inline]
    pub fn check_expectations_of_params(&mut self) -> Grounded {
        let mut all =
            self.model.expectations.iter().filter(|it| it.mentions(|part| part.param().is_some()));
        all.try_for_each(|expectation| self.expect(expectation, &mut None))
    }

    /// `blamed` gets the cell of the instance that fails, if it has one.
    fn expect(&mut self, expectation: &Rule, blamed: &mut Option<Cell>) -> Grounded {
        let (Rule { name, over, demand: Demand::Holds(condition), .. }, board) =
            (expectation, self.board)
        else {
            return Ok(());
        };
        self.budget.begin_rule();
        self.for_all(&over.variables, |pass| {
            let place = |halt: Halt| halt.within(&format!("expect \"{name}\""));
            if pass.filter(over, Visit::Any).map_err(place)?.known() == Some(false)
                || pass.formula(condition).map_err(place)?.known() == Some(true)
            {
                return Ok(());
            }
            let on_cell = over.variables.iter().find(|it| matches!(it.family, Family::Cells(_)));
            *blamed = on_cell.map(|it| pass.tables.scope.member(it.binding).cell());
            let instance =
                pass.instance_in_scope(expectation).map(|it| format!(" at {}", printable(&it)));
            let text = blamed.map(|cell| format!(", which holds `{}`", excerpt(&board.text(cell))));
            Err(Halt::misfit(format!(
                "the model expects \"{}\", but this board of {}x{} fails that{}{}",
                printable(name),
                board.rows(),
                board.cols(),
                instance.unwrap_or_default(),
                text.unwrap_or_default()
            )))
        })
    }
}

impl Ground {
    /// Holds a board against the model's `expect` statements. No program is left.
    pub(crate) fn check_expectations(&mut self, model: &Model, board: &Board) -> Result<(), Unmet> {
        let (limits, mut cell) = (Request::default().with_memory_limit(usize::MAX), None);
        let checked = self.begin(model, board, &limits).and_then(|mut pass| {
            model
                .expectations
                .iter()
                .try_for_each(|expectation| pass.expect(expectation, &mut cell))
        });
        checked.map_err(|halt| Unmet { cause: halt.to_string(), cell })
    }
}

impl Model {
    /// Each parameter's value on a board, if it has one.
    #[doc(hidden)]
    pub fn param_values(&self, board: &Board) -> Vec<Option<i64>> {
        let (mut ground, limits) =
            (Ground::default(), Request::default().with_memory_limit(usize::MAX));
        // A default that has no meaning on the board is reported when that is grounded.
        let _ = ground.begin(self, board, &limits);
        ground.tables.params.resize(self.params.len(), None);
        ground.tables.params
    }

    /// The parameters that have a value on a board, by name.
    #[doc(hidden)]
    pub fn parameters(&self, board: &Board) -> std::collections::BTreeMap<String, i64> {
        let both = self.params.iter().zip(self.param_values(board));
        both.filter_map(|(param, value)| Some((param.name.clone(), value?))).collect()
    }
}
