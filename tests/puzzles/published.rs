//! Contest data and pencil puzzles, with their published answers.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use gridproof::Model;

use crate::common::{ENGINES, files_in, quoted, run, shared, solver};

fn reproduce(model: &str, input: &Path) {
    let expected = fs::read_to_string(input.with_extension("out")).unwrap();
    for engine in ENGINES.iter().chain(&["auto", "all"]) {
        let ended =
            run(&format!("solve {model} {} --format judge --engine {engine}", quoted(input)), "");
        assert_eq!(
            (ended.code, &*ended.out, &*ended.err),
            (0, &*expected, ""),
            "{engine} on {input:?}"
        );
    }
}

#[test]
fn each_engine_reproduces_the_judges_output() {
    for model in ["firenet", "lights"] {
        files_in(&format!("data/{model}"), "in").iter().for_each(|input| reproduce(model, input));
    }
    for (model, name) in [
        ("robots", "zoj1654_sample"),
        ("no-cheating", "nocheating_set1"),
        ("muddy-fields", "poj2226_sample"),
        ("antennas", "poj3020_sample"),
        ("artillery", "poj1185_sample"),
    ] {
        shared(&format!("data/contests/{name}.in"))
            .iter()
            .for_each(|input| reproduce(model, input));
    }
}

#[test]
fn auto_reproduces_the_judges_output_on_harder_boards() {
    for (model, name) in
        [("no-cheating", "nocheating_set2"), ("guarding-queens", "uva11214_sample")]
    {
        let Some(input) = shared(&format!("data/contests/{name}.in")) else { continue };
        let ended =
            run(&format!("solve {model} {} --format judge --engine auto", quoted(&input)), "");
        assert_eq!(ended.out, fs::read_to_string(input.with_extension("out")).unwrap(), "{name}");
    }
}

/// The cells of a published solution that hold `mark`, counted from 1.
fn marked(solution: &str, mark: &str) -> BTreeSet<(usize, usize)> {
    let is_spaced = solution.contains(' ');
    let mut cells = BTreeSet::new();
    for (row, line) in (1..).zip(solution.lines().skip(usize::from(is_spaced))) {
        let words = line.split(if is_spaced { " " } else { "" }).filter(|word| !word.is_empty());
        cells.extend((1..).zip(words).filter(|&(_, word)| word == mark).map(|(col, _)| (row, col)));
    }
    cells
}

#[test]
fn pencil_puzzles_get_their_published_solutions() {
    let collections = [
        ("akari", "data/akari", "o"),
        ("akari", "data/pencil/akari", "o"),
        ("minesweeper", "data/pencil/minesweeper", "x"),
        ("star-battle", "data/pencil/star-battle", "x"),
    ];
    for (name, folder, mark) in collections {
        let model = Model::embedded(name).unwrap();
        for path in files_in(folder, "txt") {
            let board = model.read_boards(fs::File::open(&path).unwrap()).next().unwrap().unwrap();
            let expected =
                marked(&fs::read_to_string(path.with_extension("solution")).unwrap(), mark);
            let engines = match (name, board.rows()) {
                ("akari", ..=20) | (_, ..=9) => &ENGINES[..],
                ("star-battle", 11..) => &["auto"],
                _ => &["sat"],
            };
            for engine in engines {
                let answer = solver(&model, engine).solve(&board).unwrap();
                let found: BTreeSet<_> =
                    answer.placements.iter().map(|piece| (piece.row, piece.col)).collect();
                assert_eq!(found, expected, "{engine} on {path:?}");
            }
        }
    }
}

#[test]
fn the_shared_models_compile_as_written() {
    for path in [files_in("models", "gp"), files_in("models/extended", "gp")].concat() {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let (written, embedded) =
            (Model::from_file(&path).unwrap(), Model::embedded(name).unwrap());
        let values = [written, embedded].map(|model| {
            let regions = || model.board(["1 1 2 2", "1 1 3 2", "4 3 3 2", "4 4 4 4"]);
            solver(&model, "auto")
                .solve(
                    &if name == "star-battle" { regions() } else { model.blank_board(4, 4) }
                        .unwrap(),
                )
                .map(|answer| answer.value)
                .unwrap()
        });
        assert_eq!(values[0], values[1], "{name}");
    }
}
