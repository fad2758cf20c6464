//! What `--svg` draws.

use crate::common::{Scratch, quoted, run};

fn pictures(arguments: &str, boards: &str) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let inner = folder.path().join("new");
    let ended = run(&format!("{arguments} --engine auto --svg {}", quoted(&inner)), boards);
    assert_eq!(ended.code, 0, "{ended:?}");
    (1..)
        .map_while(|board| std::fs::read_to_string(inner.join(format!("board-{board}.svg"))).ok())
        .collect()
}

fn count(picture: &str, class: &str) -> usize {
    picture.matches(&format!("class=\"{class}\"")).count()
}

#[test]
fn each_board_shows_its_pieces_or_its_conflict() {
    let [turned, infeasible] =
        &pictures("solve lights", "####\n#..#\n#.##\n####\n\n###\n#.#\n###\n")[..]
    else {
        panic!("two boards give two pictures");
    };
    assert_eq!(
        ["piece", "turn", "reached", "explained"].map(|class| count(turned, class)),
        [1, 1, 1, 0]
    );
    assert!(turned.contains("translate(60 60) rotate(90)"), "{turned}");
    assert_eq!(["piece", "explained"].map(|class| count(infeasible, class)), [0, 3]);
}

#[test]
fn a_witness_filled_cells_and_numbers_are_drawn() {
    assert_eq!(count(&pictures("explain firenet --size 4", "")[0], "explained"), 4);
    assert_eq!(count(&pictures("solve pentominoes --size 6x10", "")[0], "piece"), 12);
    assert!(pictures("solve watchtowers", "17 X 3")[0].contains(">17</text>"));
}

#[test]
fn a_models_words_stay_text() {
    let model = Scratch::new(
        r#"puzzle "<b>&" tile s "." piece p on s rule "a<b" for c in s: count(p at c) <= 0 maximize count(p)"#,
    );
    let picture = &pictures(&format!("explain {model}"), ".")[0];
    assert!(
        picture.contains("&lt;b&gt;&amp;") && picture.contains("a&lt;b") && !picture.contains("<b")
    );
}

#[test]
fn a_file_in_place_of_the_folder_is_refused() {
    let file = Scratch::new("");
    run(&format!("solve firenet --size 2 --svg {file}"), "")
        .assert_refused("cannot make the folder");
}
