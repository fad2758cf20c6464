//! The solutions that docs/results.md claims, judged from the sequence's own statement.

use std::collections::HashSet;

use crate::common::root;

#[test]
fn the_records_have_their_points_and_no_three_adjacent() {
    for (side, claimed) in [(17, 146), (18, 164), (19, 182), (20, 202)] {
        let path = root().join(format!("docs/results/no-three-adjacent-{side}.txt"));
        let mut points = HashSet::new();
        for (row, line) in (0..).zip(std::fs::read_to_string(path).unwrap().lines()) {
            let marked = (0..).zip(line.split(' ')).filter(|&(_, cell)| cell == "P");
            points.extend(marked.map(|(col, _)| (row, col)));
        }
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
