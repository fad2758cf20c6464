//! Holds one run of one engine to the brute force.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Mutex;

use gridproof_program::{
    Assignment, Cancel, Claim, CountsByCost, Engine, Observer, Program, Request, Unfinished, Var,
};

use super::brute_force::{brute_force, is_solution, solutions};

/// Keeps what an engine publishes, and cancels the run once it has heard enough.
#[derive(Default)]
struct Listener {
    heard: Mutex<Vec<(i64, Option<Assignment>)>>,
    cancel_after: Option<usize>,
    cancel: Cancel,
}

impl Listener {
    fn hear(&self, cost: i64, solution: Option<Assignment>) {
        let mut heard = self.heard.lock().unwrap();
        heard.push((cost, solution));
        if self.cancel_after == Some(heard.len()) {
            self.cancel.cancel();
        }
    }
}

impl Observer for Listener {
    fn solution(&self, cost: i64, assignment: &Assignment) {
        self.hear(cost, Some(assignment.clone()));
    }

    fn bound(&self, cost: i64) {
        self.hear(cost, None);
    }
}

/// Solves, cancelling after so many publications, and panics at any untrue word. `optimum` is the truth.
pub fn audit_solve(
    engine: &dyn Engine,
    program: &Program,
    optimum: Option<i64>,
    request: Request<'_>,
    cancel_after: Option<usize>,
) -> Claim {
    let listener = Listener { cancel_after, ..Listener::default() };
    if cancel_after == Some(0) {
        listener.cancel.cancel();
    }
    let request = request.with_cancel(Some(&listener.cancel)).with_observer(Some(&listener));
    let claim = engine.solve(program, &request).claim;

    let demand = |holds: bool, fault: &str| {
        let name = engine.name();
        assert!(holds, "{name}: {fault}\noptimum {optimum:?}\n{claim:?}\n{}", describe(program));
    };
    let is_bound = |bound: i64| optimum.is_none_or(|optimum| bound <= optimum);
    for (cost, solution) in listener.heard.lock().unwrap().iter() {
        if let Some(solution) = solution {
            demand(is_solution(program, solution), "published an illegal solution");
            demand(program.cost(solution) == *cost, "published a solution with a wrong cost");
        } else {
            demand(is_bound(*cost), &format!("published the false bound {cost}"));
        }
    }
    match &claim {
        Claim::Optimal(solution) => {
            demand(is_solution(program, solution), "an illegal solution");
            demand(Some(program.cost(solution)) == optimum, "not optimal");
        }
        Claim::Infeasible => demand(optimum.is_none(), "there is a solution"),
        Claim::Stopped { best, bound, .. } => {
            demand(best.iter().all(|best| is_solution(program, best)), "an illegal solution");
            demand(bound.is_none_or(is_bound), "a false bound");
        }
        Claim::Declined(reason) => demand(!reason.is_empty(), "declined without a reason"),
        _ => demand(false, "failed"),
    }
    claim
}

/// Lists and counts the optimal solutions, and panics unless they are exact or declined.
pub fn audit_listing(engine: &dyn Engine, program: &Program) -> Result<(), String> {
    let Some(optima) = brute_force(program) else { return Ok(()) };
    let context = || format!("{}\n{}", engine.name(), describe(program));
    let declined = |unfinished| match unfinished {
        Unfinished::Declined(reason) if !reason.is_empty() => reason,
        other => panic!("{other:?}: {}", context()),
    };
    let request = Request::default();
    let project = |solution: &Assignment| match program.distinguishing() {
        Some(vars) => vars.iter().map(|&var| solution[var]).collect(),
        None => solution.values().to_vec(),
    };
    let distinct: HashSet<Vec<bool>> = optima.solutions.iter().map(project).collect();

    let counted = engine.count(program, optima.cost, &request).map_err(declined);
    if let Ok(count) = &counted {
        assert_eq!(*count, distinct.len().into(), "{}", context());
    }

    if let Ok(counts) = engine.count_by_cost(program, &request).map_err(declined) {
        // Helpers may cost here, and it is then left open which cost a solution has.
        let is_told = |var| program.distinguishing().is_none_or(|all| all.contains(&Var::new(var)));
        if (0..program.num_vars()).all(|var| is_told(var) || program.costs()[var] == 0) {
            let all = solutions(program).map(|it| (program.cost(&it), project(&it)));
            let mut expected = CountsByCost::new();
            HashSet::<_>::from_iter(all)
                .into_iter()
                .for_each(|it| *expected.entry(it.0).or_default() += 1_u8);
            assert_eq!(counts, expected, "{}", context());
        }
    }

    let mut listed = Vec::new();
    let mut keep = |solution: &Assignment| {
        let is_optimal = is_solution(program, solution) && program.cost(solution) == optima.cost;
        assert!(is_optimal, "{solution:?}: {}", context());
        listed.push(project(solution));
        ControlFlow::Continue(())
    };
    engine.enumerate(program, optima.cost, &request, &mut keep).map_err(declined)?;
    assert_eq!(listed.len(), distinct.len(), "{}", context());
    assert_eq!(listed.into_iter().collect::<HashSet<_>>(), distinct, "{}", context());

    let mut visits = 0;
    let mut stop_at_once = |_: &Assignment| {
        visits += 1;
        ControlFlow::Break(())
    };
    let ended = engine.enumerate(program, optima.cost, &request, &mut stop_at_once);
    assert_eq!((ended, visits), (Ok(()), 1), "{}", context());

    let cancel = Cancel::new();
    cancel.cancel();
    let cancelled = request.with_cancel(Some(&cancel));
    if let Ok(count) = engine.count(program, optima.cost, &cancelled) {
        assert_eq!(count, distinct.len().into(), "cancelled: {}", context());
    }
    counted.map(drop)
}

/// A program as a person would write it, for the message of a failed test.
pub fn describe(program: &Program) -> String {
    let mut text = format!("costs {:?}\n", program.costs());
    for row in program.rows() {
        text.extend(row.terms().map(|(var, weight)| format!("{weight:+} x{} ", var.index())));
        text += &format!("{:?} {}\n", row.relation(), row.rhs());
    }
    for graph in program.graphs() {
        text += "connected:";
        text.extend(graph.items().iter().map(|node| match node {
            Some(it) => format!(" {}x{}", if it.value { "" } else { "~" }, it.var.index()),
            None => " always".to_owned(),
        }));
        text += &format!(" by {:?}\n", Vec::from_iter(graph.edges()));
        let gates = Vec::from_iter(graph.gates());
        text += &format!("{:?} {:?} {gates:?}\n", graph.demand(), graph.weights());
    }
    text.extend(program.distinguishing().map(|vars| format!("told apart by {vars:?}\n")));
    text
}
