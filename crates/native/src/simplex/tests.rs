use fastrand::Rng;
use gridproof_conformance::programs::with_costs;
use gridproof_conformance::rounds;
use gridproof_program::{Relation, Var};

use super::*;
use crate::problem::Lit;

/// Weighted rows of both signs, some of them equalities, around a hidden solution.
fn random(rng: &mut Rng) -> Problem {
    let num_vars = rng.usize(5..60);
    let (mut program, hidden) = (
        with_costs((0..num_vars).map(|_| rng.i64(-5..30))),
        Vec::from_iter((0..num_vars).map(|_| rng.bool())),
    );
    for _ in 0..rng.usize(1..40) {
        let len = rng.usize(2..9);
        let mut vars = rng.choose_multiple(0..num_vars, len);
        vars.sort_unstable();
        let terms = Vec::from_iter(
            vars.iter().map(|&var| (Var::new(var), rng.i64(1..9) * [1, 1, -1][rng.usize(..3)])),
        );
        let sum = terms.iter().filter(|it| hidden[it.0.index()]).map(|it| it.1).sum();
        program.add_row(
            &terms,
            [Relation::AtLeast, Relation::AtMost, Relation::Equal][rng.usize(..5) / 2],
            sum,
        );
    }
    Problem::from_program(&program)
}

/// Holds the answer to duality: the point meets the rows at the cost that the multipliers prove, or those show that none does.
fn is_feasible(simplex: &mut Simplex, problem: &Problem, values: &[Option<bool>]) -> bool {
    let (status, mut multipliers) = (simplex.optimise(f64::INFINITY, 10_000, u64::MAX), Vec::new());
    simplex.write_multipliers(status, &mut multipliers);
    let dearest = problem.costs.iter().copied().fold(1, i64::max) as f64;
    let costs = Vec::from_iter(
        problem
            .costs
            .iter()
            .map(|&cost| f64::from(status == Status::Optimal) * cost as f64 / dearest),
    );
    let (mut sides, mut bound) = (Vec::from_iter(costs.iter().map(|&cost| [cost, 0.0])), 0.0);
    for (id, multiplier) in multipliers {
        let row = problem.constraint(id as usize);
        let multiplier = multiplier / *row.weights.iter().max().unwrap() as f64;
        bound += multiplier * row.degree as f64;
        row.terms().for_each(|(lit, weight)| {
            sides[lit.var()][lit.index() % 2] -= multiplier * weight as f64
        });
    }
    bound += sides
        .iter()
        .zip(values)
        .map(|(it, value)| value.map_or(it[0].min(it[1]), |value| it[usize::from(!value)]))
        .sum::<f64>();
    if status != Status::Optimal {
        assert!(matches!(status, Status::Infeasible(_)) && bound > 1e-9, "{status:?} {bound}");
        return false;
    }
    let mut point = Vec::from_iter(values.iter().map(|&value| f64::from(value == Some(true))));
    for (var, value) in simplex.point() {
        assert!(
            values[var]
                .map_or((-1e-6..1.0 + 1e-6).contains(&value), |it| (value - f64::from(it)).abs()
                    < 1e-6)
        );
        point[var] = value;
    }
    let value =
        |lit: Lit| if lit.is_positive() { point[lit.var()] } else { 1.0 - point[lit.var()] };
    for row in problem.constraints() {
        assert!(
            row.terms().map(|(lit, weight)| weight as f64 * value(lit)).sum::<f64>()
                > row.degree as f64 - 1e-5
        );
    }
    let cost: f64 = costs.iter().zip(&point).map(|(cost, value)| cost * value).sum();
    assert!(
        (cost - bound).abs().max((cost - simplex.objective()).abs()) < 1e-3,
        "{cost} {bound} {}",
        simplex.objective()
    );
    true
}

#[test]
fn each_answer_meets_duality_while_variables_are_fixed_and_freed() {
    let mut verdicts = [0, 0];
    for seed in 0..300 * rounds() {
        let rng = &mut Rng::with_seed(seed);
        let problem = &random(rng);
        let (mut values, half) = (vec![None; problem.num_vars()], problem.num_constraints() / 2);
        let mut simplex = Simplex::new(problem, |_| None, |id| id < half, 1 << 20);
        simplex.optimise(f64::INFINITY, u64::MAX, u64::MAX);
        simplex = simplex.carried(problem, |_| None, |_| true, |id| id);
        assert!(is_feasible(&mut simplex, problem, &values));
        for _ in 0..12 {
            let (var, mut vertex) = (rng.usize(..values.len()), Vertex::default());
            let before = values[var];
            simplex.save(&mut vertex);
            values[var] = before.or(Some(rng.bool()));
            simplex.follow(|var| values[var]);
            let holds = is_feasible(&mut simplex, problem, &values);
            verdicts[usize::from(holds)] += 1;
            if !holds || rng.bool() {
                values[var] = before;
                simplex.restore(&vertex);
            } else if rng.bool() {
                simplex = simplex.carried(problem, |var| values[var], |_| true, |id| id);
            } else {
                simplex.reinvert();
            }
            assert!(is_feasible(&mut simplex, problem, &values));
        }
    }
    assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
}
