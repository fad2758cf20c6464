//! Pencil puzzles against their published solutions, and research models against the OEIS.

use std::fs;
use std::path::Path;

use gridproof::{Answer, Model, Question};

use crate::common::{ENGINES, files_in, shared, solver};

const KINDS: [&str; 12] = [
    "hashi",
    "heyawake",
    "hitori",
    "kakuro",
    "killer-sudoku",
    "masyu",
    "nonogram",
    "skyscrapers",
    "slitherlink",
    "sudoku",
    "tents",
    "yajilin",
];

/// A cell of the answer as the collection writes it, with the sides of a loop's cell in alphabetical order.
fn written(kind: &str, answer: &Answer, cell: (usize, usize)) -> String {
    let here =
        answer.placements.iter().filter(|it| (it.row, it.col) == cell || it.cells.contains(&cell));
    let mut words: Vec<_> = here
        .map(|it| match (&it.piece[..], it.number, it.cells.iter().find(|&&other| other != cell)) {
            ("down", Some(number), _) => ["a", "b"][number as usize - 1].to_owned(),
            (_, Some(number), _) => number.to_string(),
            (_, _, Some(&(row, col))) if row == cell.0 => {
                (if col < cell.1 { "w" } else { "e" }).into()
            }
            (_, _, Some(&(row, _))) => (if row < cell.0 { "n" } else { "s" }).into(),
            ("rope", ..) => "x".into(),
            _ => (if kind == "tents" { "o" } else { "x" }).into(),
        })
        .collect();
    words.sort();
    words.dedup();
    let nothing = if kind == "skyscrapers" { "0" } else { "-" };
    if words.is_empty() { nothing.into() } else { words.concat() }
}

fn reproduce(kind: &str, model: &Model, path: &Path, engine: &str) {
    let board = model.read_boards(fs::File::open(path).unwrap()).next().unwrap().unwrap();
    let solved = solver(model, engine).decide(&board).unwrap();
    let (answer, solution) =
        (solved.answer(), fs::read_to_string(path.with_extension("solution")).unwrap());
    let (puzzle, mut is_same) = (board.to_string(), true);
    for (row, line) in (1..).zip(solution.lines().skip(1).take(board.rows())) {
        for (col, word) in (1..).zip(line.split_whitespace()) {
            let mut letters: Vec<_> = word.chars().collect();
            if word.chars().all(|it| "nesw".contains(it)) {
                letters.sort_unstable();
            }
            let is_island = kind == "hashi"
                && puzzle.lines().nth(row - 1).unwrap().split(' ').nth(col - 1) != Some("-");
            is_same &=
                is_island || written(kind, &answer, (row, col)) == String::from_iter(letters);
        }
    }
    assert!(
        is_same || solved.count(Question::Unique).count == Some(2_u8.into()),
        "{engine} on {path:?}"
    );
}

#[test]
fn auto_finds_each_published_solution_and_each_family_the_smallest() {
    for kind in KINDS {
        let Some(model) = shared(&format!("models/pencil/{kind}.gp")) else { return };
        let (model, mut files) =
            (Model::from_file(model).unwrap(), files_in(&format!("data/pencil/{kind}"), "txt"));
        files.sort_by_key(|path| path.metadata().unwrap().len());
        ENGINES.iter().for_each(|engine| reproduce(kind, &model, &files[0], engine));
        files.extend(files_in(&format!("data/pencil/{kind}/large"), "txt"));
        files.iter().for_each(|path| reproduce(kind, &model, path, "auto"));
    }
}

#[test]
fn the_research_models_give_their_sequences() {
    let Some(path) = shared("data/sequences.json") else { return };
    let sequences: serde_json::Value =
        serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    for path in files_in("models/research", "gp") {
        let (name, model) =
            (path.file_stem().unwrap().to_str().unwrap(), Model::from_file(&path).unwrap());
        for (engine, largest) in ENGINES.map(|engine| (engine, 5)).into_iter().chain([("auto", 7)])
        {
            for side in 1..=largest {
                let (mut solver, board) =
                    (solver(&model, engine), model.blank_board(side, side).unwrap());
                let found = match name {
                    "costas" => solver
                        .count(&board, Question::All)
                        .unwrap()
                        .count
                        .map(|it| it.try_into().unwrap()),
                    _ => solver.solve(&board).unwrap().value,
                };
                let published = sequences[name]["values"][side.to_string()].as_i64();
                assert_eq!(found, Some(published.unwrap()), "{engine} on {name} of side {side}");
            }
        }
    }
}
