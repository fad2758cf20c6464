//! What `--svg` draws.

use crate::common::{Scratch, quoted, root, run};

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
fn the_plain_style_has_only_the_board_and_its_pieces() {
    let [full, plain] = ["", "--plain"]
        .map(|style| pictures(&format!("solve queen-domination --size 4 {style}"), "").remove(0));
    for extra in ["<title>", "<text", "reached", "opacity"] {
        assert!(full.contains(extra) && !plain.contains(extra), "{extra} in {plain}");
    }
    assert_eq!(count(&plain, "piece"), 2);
}

fn tikz(arguments: &str, board: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let ended =
        run(&format!("solve {arguments} --engine auto --tikz {}", quoted(folder.path())), board);
    assert_eq!(ended.code, 0, "{ended:?}");
    std::fs::read_to_string(folder.path().join("board-1.tex")).unwrap()
}

#[test]
fn tikz_draws_each_shape_of_the_plain_style() {
    for name in ["lights", "kakuro", "killer-sudoku", "masyu", "slitherlink", "nonogram"] {
        let arguments = format!("{name} examples/{name}.in --threads 1");
        let (svg, tikz) =
            (&pictures(&format!("solve {arguments} --plain"), "")[0], tikz(&arguments, ""));
        let shapes = svg.matches("<path").count() + svg.matches("<circle").count();
        assert_eq!(tikz.matches("\\path").count(), shapes, "{name}");
        assert_eq!(tikz.matches("\\node").count(), svg.matches("<text").count(), "{name}");
    }
    let edge = "(0,0) -- (80,0) -- (80,40) -- (0,40) -- cycle;";
    assert!(tikz("kings --size 1x2", "").contains(edge));
}

#[test]
fn a_models_signs_stay_text_in_tikz() {
    for (sign, escaped) in [("%", r"{\%};"), ("}", r"{\}};"), ("▲", r"{$\bigtriangleup$};")] {
        let model =
            Scratch::new(format!(r#"tile s "." piece p on s drawn "{sign}" maximize count(p)"#));
        assert!(tikz(&format!("{model} --size 1"), "").contains(escaped), "{sign}");
    }
}

#[test]
fn a_file_in_place_of_the_folder_is_refused() {
    let file = Scratch::new("");
    run(&format!("solve firenet --size 2 --svg {file}"), "")
        .assert_refused("cannot make the folder");
}

/// The board as `solve` draws it, without its indentation, and its SVG.
fn drawn(model: &str, board: &str) -> (String, String) {
    let (model, board) = (Scratch::new(model), board.replace('/', "\n"));
    let text = run(&format!("solve {model} --engine auto"), &board).out;
    let rows = text.lines().skip(2).take_while(|row| !row.is_empty());
    (
        rows.map(|row| format!("\n{}", &row[2..])).collect(),
        pictures(&format!("solve {model}"), &board).remove(0),
    )
}

/// An embedded model without its `drawn` clauses, so that its looks follow from its rules.
fn undrawn(name: &str) -> String {
    let source = gridproof::Model::embedded(name).unwrap().source().to_owned();
    source.lines().map(|line| line.split(" drawn ").next().unwrap().to_owned() + "\n").collect()
}

#[test]
fn looks_follow_from_the_rules() {
    for name in ["hashi", "heyawake", "hitori", "masyu", "nonogram", "slitherlink", "yajilin"] {
        let board = std::fs::read_to_string(root().join(format!("examples/{name}.in"))).unwrap();
        let model = gridproof::Model::embedded(name).unwrap();
        assert_ne!(model.source(), undrawn(name));
        assert_eq!(drawn(&undrawn(name), &board), drawn(model.source(), &board), "{name}");
    }
}
