//! The solutions that docs/results.md claims, judged from the sequence's own statement.

use std::collections::HashSet;

use crate::common::{quoted, root, run};

/// The rows and columns, from 0, of the cells with this mark.
fn marked(name: &str, mark: &str) -> HashSet<(i32, i32)> {
    let text = std::fs::read_to_string(root().join(format!("docs/results/{name}.txt"))).unwrap();
    let mut cells = HashSet::new();
    for (row, line) in (0..).zip(text.lines()) {
        let marked = (0..).zip(line.split(' ')).filter(|&(_, cell)| cell == mark);
        cells.extend(marked.map(|(col, _)| (row, col)));
    }
    cells
}

#[test]
fn the_records_have_their_points_and_no_three_adjacent() {
    for (side, claimed) in [(17, 146), (18, 164), (19, 182), (20, 202)] {
        let points = marked(&format!("no-three-adjacent-{side}"), "P");
        assert_eq!(points.len(), claimed);
        for &(row, col) in &points {
            assert!(row < side && col < side);
            for (down, right) in [(0, 1), (1, -1), (1, 0), (1, 1)] {
                let ends = [(row - down, col - right), (row + down, col + right)];
                assert!(!ends.iter().all(|end| points.contains(end)), "{side}: {row}, {col}");
            }
        }
    }
}

#[test]
fn each_cell_of_a_torus_holds_a_queen_or_is_attacked_but_not_both() {
    for (side, claimed) in [(19, 11), (20, 10), (21, 7), (22, 11), (23, 12), (24, 12), (25, 13)] {
        let queens = marked(&format!("torus-queens-{side}"), "Q");
        assert_eq!(queens.len(), claimed);
        assert!(queens.iter().all(|&(row, col)| row < side && col < side));
        for cell in (0..side * side).map(|at| (at / side, at % side)) {
            let is_attacked = queens.iter().filter(|&&queen| queen != cell).any(|queen| {
                let (down, right) = (cell.0 - queen.0, cell.1 - queen.1);
                [down, right, down + right, down - right].iter().any(|step| step % side == 0)
            });
            assert_ne!(queens.contains(&cell), is_attacked, "{side}: {cell:?}");
        }
    }
}

#[test]
fn the_model_of_the_torus_gives_the_published_terms() {
    let model = quoted(&root().join("docs/results/torus-queens.gp"));
    let table = run(&format!("table {model} --size 1..12 --engine auto --format json"), "").json();
    let values = Vec::from_iter(table.iter().map(|term| term["value"].as_i64().unwrap()));
    assert_eq!(values, [1, 1, 1, 2, 5, 4, 5, 4, 5, 5, 5, 6]);
}

#[test]
fn the_models_of_the_new_counts_give_the_published_terms() {
    for (name, sizes, terms) in [
        ("minimal-dominating-sets", "1..7", "1 3 7 27 117 1149 9946"),
        ("irredundant-sets", "1..7", "2 4 17 102 925 12508 274369"),
        ("maximal-independent-sets", "3..7", "6 42 220 3644 62272"),
    ] {
        let table = run(
            &format!(
                "table docs/results/{name}.gp --size {sizes} --count --engine auto --format json"
            ),
            "",
        )
        .json();
        assert_eq!(
            Vec::from_iter(table.iter().map(|term| term["count"].as_str().unwrap())).join(" "),
            terms
        );
    }
}
