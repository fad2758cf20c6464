//! `--tile`, and the hints for a character that no tile has.

use gridproof::Model;

use crate::common::{quoted, run, solver};

const AKARI: &str = "--5\n-2-\n5--\n";

#[test]
fn the_option_that_the_message_offers_reads_the_file() {
    // Scott's chessboard without its centre has 65 tilings, each in 8 positions.
    let scott = format!("{0}{1}{0}", "........\n".repeat(3), "...**...\n".repeat(2));
    for (model, input, option, count) in
        [("akari", AKARI, "--tile black=5", "2"), ("pentominoes", &scott, "--tile hole='*'", "520")]
    {
        let refused = run(&format!("solve {model}"), input);
        refused.assert_refused(option);
        assert!(!refused.err.contains("would read"), "{refused:?}");
        let counted = run(&format!("count {model} {option} --engine auto --format json"), input);
        assert_eq!(counted.json()[0]["count"].to_string().trim_matches('"'), count);
    }
}

#[test]
fn every_command_with_a_model_takes_it() {
    for command in ["solve", "count", "explain", "ground", "export --to lp"] {
        assert_eq!(run(&format!("{command} firenet --tile wall=■"), ".■.").code, 0, "{command}");
    }
    assert_eq!(run("stress firenet --boards 4 --tile wall=■", "").code, 0);
    for order in ["firenet --size 6", "star-battle --size 11"] {
        let option = if order.starts_with("firenet") { "wall=#" } else { "field=?" };
        let with = run(&format!("generate {order} --tile '{option}'"), "");
        assert_eq!((with.code, with.out), (0, run(&format!("generate {order}"), "").out));
    }
}

#[test]
fn a_bad_addition_is_refused_and_an_overlap_named() {
    run("solve akari --tile blak=5", AKARI).assert_refused("did you mean `black`?");
    assert!(!run("solve watchtowers", "1 NaN").err.contains("--tile"));
    run("solve akari --tile black=", AKARI).assert_refused("one or more printable");
    run("solve akari --tile clue=?", AKARI).assert_refused("without a number");
    assert!(run("solve akari --tile black=52", AKARI).err.contains("`2` is `clue` as well"));
}

#[test]
fn only_the_named_tile_grows_and_earlier_changes_stay() {
    let source = r#"tile a "." tile b "." param most = 1 piece p on a | b
        rule "few" count(p) <= most maximize count(p in b)"#;
    let mut model = Model::parse(source).unwrap();
    model.set("most", 9).unwrap();
    model.give("forbid p 1 1").unwrap();
    model.bound(2).unwrap();
    model.add_to_tile("b", "o").unwrap();
    model.add_to_tile("a", "*").unwrap();
    let value = |row| solver(&model, "sat").solve(&model.board([row]).unwrap()).unwrap().value;
    assert_eq!((value("..o*o"), value("..**")), (Some(3), None));
}

#[test]
fn a_certificate_records_it() {
    let folder = tempfile::tempdir().unwrap();
    let ended = |command: &str| run(&format!("{command} --proof {}", quoted(folder.path())), ".o.");
    assert_eq!(ended("solve firenet --tile wall=o").code, 0);
    let record = std::fs::read(folder.path().join("board-1.json")).unwrap();
    assert_eq!(serde_json::from_slice::<serde_json::Value>(&record).unwrap()["tiles"]["wall"], "o");
    assert!(ended("verify firenet --tile wall=o").out.contains("certified optimal: 2"));
    let other = ended("verify firenet --tile street=o");
    assert!(other.code == 1 && other.err.contains("another --tile"), "{other:?}");
}
