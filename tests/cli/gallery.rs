//! docs/gallery.md shows every embedded model, and their answers are those known from elsewhere.

use gridproof::{Model, Status};

use crate::common::{ENGINES, root, run, solver};
use crate::docs::page;

#[test]
fn every_model_has_a_picture_and_an_example_with_the_answer_shown() {
    let gallery = page("gallery.md");
    for name in Model::embedded_names() {
        let link = format!("[`{name}`](../models/{name}.gp)");
        let row = gallery.lines().find(|row| row.contains(&link)).expect(name);
        let picture = format!("gallery/{name}.svg");
        assert!(row.contains(&picture) && page(&picture).contains("<svg"), "{name}");

        let example = row.split_once("(../examples/").unwrap().1.split_once(')').unwrap().0;
        let arguments = format!("solve {name} examples/{example} --require agreed --format json");
        let answer = run(&arguments, "").json().remove(0);
        let shown = match row.trim_end_matches([' ', '|']).rsplit(' ').next().unwrap() {
            "solved" => "0",
            value => value,
        };
        assert_eq!(answer["value"].to_string(), shown, "{name}");
        assert_eq!(answer["crosscheck"], "agreed", "{name}");
    }
    let files = std::fs::read_dir(root().join("docs/gallery")).unwrap();
    let pictures = files.filter(|file| file.as_ref().unwrap().path().extension().is_some());
    assert_eq!(pictures.count(), Model::embedded_names().count());
}

/// Each example was made from its `.solution`, by deriving the clues as the puzzle's statement says.
#[test]
fn a_pencil_example_has_only_the_solution_that_it_was_made_from() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let names = "fillomino hashi heyawake hitori kakuro killer-sudoku masyu nonogram numberlink nurikabe \
                 shikaku skyscrapers slitherlink sudoku tents yajilin";
    for name in names.split(' ') {
        let (puzzle, made) =
            (format!("{name} examples/{name}.in"), page(&format!("../examples/{name}.solution")));
        let solved = run(&format!("solve {puzzle} --engine auto --format grid"), "");
        assert_eq!(words(&solved.out), words(&made), "{name}: {solved:?}");
        let counted = run(&format!("count {puzzle} --unique --engine sat --format json"), "");
        assert_eq!(counted.json()[0]["unique"], true, "{name}");
    }
}

#[test]
fn a_sudoku_may_have_zeros_dots_and_no_separators() {
    let (spaced, solution) = (page("../examples/sudoku.in"), page("../examples/sudoku.solution"));
    let (header, rows) = spaced.split_once('\n').unwrap();
    for blank in ["-", ".", "0"] {
        for separator in [" ", ""] {
            let board = format!("{header}\n{}", rows.replace('-', blank).replace(' ', separator));
            let solved = run("solve sudoku --engine auto --format grid", &board);
            assert_eq!((&*solved.out, &*solved.err), (&*solution, ""), "{board}");
        }
    }
}

/// A model and its optima from side 1 on, as the OEIS entry in its title has them.
const SEQUENCES: [(&str, [i64; 5]); 13] = [
    ("connected-domination", [1, 2, 3, 7, 11]),
    ("decycling", [0, 1, 2, 4, 6]),
    ("gardner-queens", [1, 4, 4, 4, 6]),
    ("hexagon-rooks", [1, 1, 2, 2, 3]),
    ("lights-out", [1, 4, 5, 4, 15]),
    ("no-equilateral", [1, 2, 4, 6, 8]),
    ("no-square", [1, 3, 7, 12, 17]),
    ("no-three-adjacent", [1, 4, 6, 9, 16]),
    ("no-three-in-line", [1, 4, 6, 8, 10]),
    // By CP-SAT, with a clause for each pentomino on the board.
    ("pentomino-exclusion", [0, 0, 3, 5, 8]),
    ("snake", [1, 3, 7, 11, 17]),
    ("still-life", [0, 4, 6, 8, 16]),
    ("zarankiewicz", [1, 3, 6, 9, 12]),
];

#[test]
fn the_extremal_problems_give_their_sequences() {
    for (name, values) in SEQUENCES {
        let model = Model::embedded(name).unwrap();
        for (side, value) in (1..).zip(values) {
            let board = model.blank_board(side, side).unwrap();
            for engine in if side <= 4 { &ENGINES[..] } else { &["auto"] } {
                let answer = solver(&model, engine).solve(&board).unwrap();
                let expected = (Status::Optimal, Some(value));
                assert_eq!((answer.status, answer.value), expected, "{engine} on {name} {side}");
            }
        }
    }
}

/// A008404, A382206 and A172477.
#[test]
fn the_counting_problems_give_their_sequences() {
    for (name, counts) in [
        ("costas", ["1", "2", "4", "12", "40"]),
        ("connected-kings", ["1", "4", "1", "21", "1"]),
        ("jigsaws", ["1", "2", "10", "117", "4006"]),
    ] {
        for (side, count) in (1..).zip(counts) {
            for engine in if side <= 4 { &ENGINES[..] } else { &["auto"] } {
                let command = format!("count {name} --size {side} --engine {engine} --format json");
                assert_eq!(run(&command, "").json()[0]["count"], count, "{command}");
            }
        }
    }
}

/// As A240114's comments count them.
#[test]
fn a_triangle_has_its_own_symmetries() {
    for (side, count) in [(6, "3\n"), (7, "13\n"), (8, "129\n")] {
        let command =
            format!("count no-equilateral --size {side} --distinct --engine auto --format judge");
        assert_eq!(run(&command, "").out, count);
    }
}
