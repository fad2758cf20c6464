//! Groups, forests and hexagons: published puzzles, brute forces, and what earlier releases stored.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use gridproof::{Model, Question};

use crate::common::{ENGINES, Scratch, files_in, run, shared, solver};

/// Whether the published solution is legal, and the engine's is the same or one of several.
fn reproduce(kind: &str, path: &Path, engine: &str) {
    let published = path.with_extension("solution");
    let model = shared(&format!("groups/models/{kind}.gp")).unwrap();
    let puzzle = format!("{} {}", model.display(), path.display());
    let solved = run(&format!("solve {puzzle} --engine {engine} --format json"), "");
    let start =
        format!("solve {puzzle} --engine auto --format json --start {}", published.display());
    let same = run(&start, "");
    assert_eq!((solved.code, same.code), (0, 0), "{engine} on {path:?}: {solved:?} {same:?}");
    if solved.json()[0]["placements"] != same.json()[0]["placements"] {
        let (model, file) = (Model::embedded(kind).unwrap(), fs::File::open(path).unwrap());
        let board = model.read_boards(file).next().unwrap().unwrap();
        let tally = solver(&model, "auto").count(&board, Question::Unique).unwrap();
        assert_eq!(tally.count, Some(2_u8.into()), "{engine} on {path:?}");
    }
}

#[test]
fn auto_finds_each_published_solution_and_each_family_the_smallest() {
    for kind in ["fillomino", "numberlink", "nurikabe", "shikaku"] {
        let mut files = files_in(&format!("groups/puzzles/{kind}"), "txt");
        files.sort_by_key(|path| path.metadata().unwrap().len());
        let Some(smallest) = files.first() else { return };
        ENGINES.iter().for_each(|engine| reproduce(kind, smallest, engine));
        files.iter().for_each(|path| reproduce(kind, path, "auto"));
    }
}

/// The groups of the shaded cells of a 4x4 board, each as its cells from 0.
fn blots(mask: u32) -> Vec<Vec<u32>> {
    let mut left = BTreeSet::from_iter((0..16).filter(|cell| mask >> cell & 1 == 1));
    let mut blots = Vec::new();
    while let Some(first) = left.pop_first() {
        let (mut blot, mut next) = (vec![first], 0);
        while let Some(&cell) = blot.get(next) {
            let touches =
                |other: &u32| (other / 4).abs_diff(cell / 4) + (other % 4).abs_diff(cell % 4) == 1;
            blot.extend(left.extract_if(.., touches));
            next += 1;
        }
        blots.push(blot);
    }
    blots
}

/// The random models' boards are too small for these to take the way that large boards do.
#[test]
fn sums_over_large_groups_match_a_brute_force() {
    fn rows(blot: &[u32]) -> u32 {
        blot.iter().map(|cell| cell / 4 + 1).sum()
    }
    type Test = fn(&[Vec<u32>]) -> bool;
    let rules: [(&str, Test); 6] = [
        ("for g in blots: sum(row(c) for c in g) == 7", |all| all.iter().all(|it| rows(it) == 7)),
        ("for g in blots: size(g) % 3 == 1", |all| all.iter().all(|it| it.len() % 3 == 1)),
        ("sum(1 for g in blots if size(g) >= 3) == 3", |all| {
            all.iter().filter(|it| it.len() >= 3).count() == 3
        }),
        ("for g in blots: sum(row(c) - 2 for c in g) == 0", |all| {
            all.iter().all(|it| rows(it) == 2 * it.len() as u32)
        }),
        ("for g in blots, h in blots: size(g) == size(h)", |all| {
            all.iter().all(|it| it.len() == all[0].len())
        }),
        ("size(group(blots, cell(1, 1))) == 2 * size(group(blots, cell(4, 4))) + 3", |all| {
            let size = |cell| all.iter().find(|it| it.contains(&cell)).map_or(0, Vec::len);
            size(0) == 2 * size(15) + 3
        }),
    ];
    for (rule, holds) in rules {
        let expected = (0..1 << 16).filter(|&mask| holds(&blots(mask))).count();
        let model = Scratch::new(format!(
            "piece shade on cells let blots = groups(c in cells if shade at c) rule \"r\" {rule} satisfy"
        ));
        for engine in ["auto", "sat"] {
            let counted =
                run(&format!("count {model} --size 4 --engine {engine} --format judge"), "");
            assert_eq!(counted.out, format!("{expected}\n"), "{engine} on {rule}: {counted:?}");
        }
    }
}

#[test]
fn a_triangle_is_read_indented_or_not_or_as_a_square() {
    for board in [".\n..\n...\n", "  .\n . .\n. . .\n", "...\n...\n...\n", ".\r\n.,.\r\n.,.,.\r\n"]
    {
        assert_eq!(run("solve no-equilateral --format judge", board).out, "4\n", "{board}");
    }
    run("solve no-equilateral", ".\n...\n...\n").assert_refused(":2: this row has 3 cells");
}
