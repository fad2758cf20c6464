//! `solve --start`.

use std::sync::Arc;

use gridproof::engine::{Engine, Family, Request};
use gridproof::program::{Claim, Outcome, Program};
use gridproof::{Crosscheck, Model, Settings, Solver};

use crate::common::{Scratch, root, run};

/// Claims that what it was given to begin from is optimal, or else that there is no solution.
struct Echo {
    looks_at_start: bool,
}

impl Engine for Echo {
    fn name(&self) -> &str {
        "echo"
    }

    fn family(&self) -> Family {
        Family::Sat
    }

    fn takes_graphs(&self) -> bool {
        true
    }

    fn solve(&self, program: &Program, request: &Request<'_>) -> Outcome {
        let start = request.start.filter(|start| self.looks_at_start && program.accepts(start));
        start.cloned().map_or(Claim::Infeasible, Claim::Optimal).into()
    }
}

#[test]
fn engines_get_the_start_and_may_not_contradict_it() {
    for name in ["firenet", "skyscrapers", "nonogram", "masyu", "muddy-fields"] {
        let model = Model::embedded(name).unwrap();
        let file = std::fs::read_to_string(root().join(format!("examples/{name}.in"))).unwrap();
        let board = model.read_boards(file.as_bytes()).next().unwrap().unwrap();
        let known = crate::common::solver(&model, "auto").solve(&board).unwrap();
        let answer = |looks_at_start, shuffle| {
            let mut settings = Settings::with_engines(vec![Arc::new(Echo { looks_at_start })]);
            settings.shuffle = shuffle;
            Solver::new(model.clone(), settings)
                .decide_from(&board, &known.placements)
                .unwrap()
                .answer()
        };
        for shuffle in [None, Some(1)] {
            let echoed = answer(true, shuffle);
            assert_eq!(
                (echoed.crosscheck, echoed.engines[0].value),
                (Crosscheck::Unconfirmed, known.value),
                "{name}"
            );
        }
        assert!(
            answer(false, None).disagreements[0].starts_with("the start has a solution"),
            "{name}"
        );
    }
}

#[test]
fn each_board_is_never_worse_than_its_start() {
    let start = Scratch::new("K . K\n. . .\n. K .\n\nK .\n. .\n");
    let values = |limit| {
        let ended = run(
            &format!("solve kings --start {start} --format json {limit}"),
            "...\n...\n...\n\n..\n..\n",
        );
        let values = ended
            .json()
            .into_iter()
            .map(|line| ["start", "value"].map(|it| line[it].as_i64().unwrap()));
        (ended.code, values.collect::<Vec<_>>())
    };
    assert_eq!(values("--time-limit 0 --engine sat"), (3, vec![[3, 3], [1, 1]]));
    assert_eq!(values(""), (0, vec![[3, 4], [1, 1]]));
}

#[test]
fn the_referee_checks_the_start_first() {
    let solve = |start: &str, more| run(&format!("solve kings --size 3 --start - {more}"), start);
    for (start, more, cause) in [
        ("KK.\n...\n...\n", "", "the start is illegal"),
        ("K..\n...\n...\n", "--symmetric mirror", "mirror symmetry of king"),
        (r#"{"value": 4, "placements": []}"#, "", "claims the value 4, but has 0"),
    ] {
        let ended = solve(start, more);
        assert!(ended.code == 1 && ended.out.is_empty() && ended.err.contains(cause), "{ended:?}");
    }
    solve("K..\n..\n...\n", "").assert_refused("<stdin>:2:");
    solve("infeasible\n", "").assert_refused("holds no solution");
    run("solve kings --start -", "").assert_refused("both come from standard input");
}
