//! Confirms a bound from its witness, in linear time.

use crate::program::{Program, Relation, Witness};

/// The lower bound on the cost that a witness proves, or none if it is malformed.
pub(crate) fn witnessed_bound(program: &Program, witness: &Witness) -> Option<i128> {
    let scale = Some(i128::from(witness.scale)).filter(|&scale| scale >= 1)?;
    // Narrow sums halve the memory touched, and wide ones take over where they overflow.
    let total =
        weighted_sum::<i32>(program, witness).or_else(|| weighted_sum::<i128>(program, witness))?;
    Some(total.div_euclid(scale) + i128::from(total.rem_euclid(scale) != 0))
}

fn weighted_sum<Load>(program: &Program, witness: &Witness) -> Option<i128>
where
    Load: Copy + Default + Into<i128> + TryFrom<i128>,
{
    let (mut loads, mut total) = (vec![Load::default(); program.num_vars()], 0_i128);
    for &(id, multiplier) in &witness.multipliers {
        let row = (id.index() < program.num_rows()).then(|| program.row(id))?;
        match row.relation() {
            Relation::AtMost if multiplier > 0 => return None,
            Relation::AtLeast if multiplier < 0 => return None,
            _ => {}
        }
        let multiplier = i128::from(multiplier);
        total = total.checked_add(multiplier * i128::from(row.rhs()))?;
        for (var, weight) in row.terms() {
            let load = &mut loads[var.index()];
            *load = (*load).into().checked_add(multiplier * i128::from(weight))?.try_into().ok()?;
        }
    }
    program.costs().iter().zip(loads).try_fold(total, |total, (&cost, load)| {
        let rest = (i128::from(witness.scale) * i128::from(cost)).checked_sub(load.into())?;
        total.checked_add(rest.min(0))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::program::{RowId, Var};

    /// Cover the three edges of a triangle: the optimum is 2, and the linear relaxation gives 3/2.
    fn triangle() -> Program {
        let mut program = Program::default();
        program.add_vars(3);
        program.costs_mut().fill(1);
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
    }

    #[test]
    fn a_malformed_witness_proves_nothing() {
        assert_eq!(bound(&[-1], 1), None);
        assert_eq!(bound(&[1], 0), None);
        assert_eq!(bound(&[1, 1, 1, 1], 2), None);
    }
}
