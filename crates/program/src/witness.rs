//! Confirms a bound from its witness, in linear time.

use crate::{Program, Relation, Row, RowId, Witness};

/// The lower bound on the cost that a witness proves, or none if it is malformed.
pub fn witnessed_bound(program: &Program, witness: &Witness) -> Option<i128> {
    let scale = Some(i128::from(witness.scale)).filter(|&scale| scale >= 1)?;
    let total = narrow_sum(program, witness).or_else(|| wide_sum(program, witness))?;
    Some(total.div_euclid(scale) + i128::from(total.rem_euclid(scale) != 0))
}

/// A row of the program that may be taken with this multiplier.
#[inline(always)]
fn usable_row(program: &Program, id: RowId, multiplier: i64) -> Option<Row<'_>> {
    let row = (id.index() < program.num_rows()).then(|| program.row(id))?;
    match row.relation() {
        Relation::AtMost if multiplier > 0 => None,
        Relation::AtLeast if multiplier < 0 => None,
        _ => Some(row),
    }
}

fn wide_sum(program: &Program, witness: &Witness) -> Option<i128> {
    let (mut loads, mut total) = (vec![0_i128; program.num_vars()], 0_i128);
    for &(id, multiplier) in &witness.multipliers {
        let (row, multiplier) = (usable_row(program, id, multiplier)?, i128::from(multiplier));
        total = total.checked_add(multiplier * i128::from(row.rhs()))?;
        for (var, weight) in row.terms() {
            let load = &mut loads[var.index()];
            *load = load.checked_add(multiplier * i128::from(weight))?;
        }
    }
    program.costs().iter().zip(loads).try_fold(total, |total, (&cost, load)| {
        let rest = (i128::from(witness.scale) * i128::from(cost)).checked_sub(load)?;
        total.checked_add(rest.min(0))
    })
}

/// The same sum with one byte for each variable, where all numbers are as small as a König cover's.
fn narrow_sum(program: &Program, witness: &Witness) -> Option<i128> {
    let cost = i8::try_from(program.common_cost()?.checked_mul(witness.scale)?).ok()?;
    let (mut rests, mut total) = (vec![cost; program.num_vars()], 0_i128);
    for &(id, multiplier) in &witness.multipliers {
        let row = usable_row(program, id, multiplier).filter(|row| row.is_unit())?;
        let multiplier = i8::try_from(multiplier).ok()?;
        total += i128::from(multiplier) * i128::from(row.rhs());
        for var in row.vars() {
            rests[var.index()] = rests[var.index()].checked_sub(multiplier)?;
        }
    }
    Some(total + i128::from(rests.iter().map(|&rest| i64::from(rest.min(0))).sum::<i64>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Var;

    /// Cover the three edges of a triangle: the optimum is 2, and the linear relaxation gives 3/2.
    fn triangle() -> Program {
        let mut program = Program::default();
        program.add_vars(3);
        program.set_common_cost(1);
        for (a, b) in [(0, 1), (1, 2), (0, 2)] {
            program.add_unit_row(&[Var::new(a), Var::new(b)], Relation::AtLeast, 1);
        }
        program
    }

    fn bound(multipliers: &[i64], scale: i64) -> Option<i128> {
        let rows = multipliers.iter().enumerate().map(|(at, &y)| (RowId::new(at), y)).collect();
        witnessed_bound(&triangle(), &Witness::new(rows, scale))
    }

    #[test]
    fn a_fractional_bound_is_rounded_up() {
        assert_eq!(bound(&[1, 1, 1], 2), Some(2));
        assert_eq!(bound(&[1 << 40, 1 << 40, 1 << 40], 1 << 41), Some(2));
    }

    #[test]
    fn overloaded_variables_are_paid_for() {
        assert_eq!(bound(&[1, 1, 1], 1), Some(0));
        assert_eq!(bound(&[100, 100, 100], 1), Some(300 - 3 * 199));
    }

    #[test]
    fn a_malformed_witness_proves_nothing() {
        assert_eq!(bound(&[-1], 1), None);
        assert_eq!(bound(&[1], 0), None);
        assert_eq!(bound(&[1, 1, 1, 1], 2), None);
    }
}
