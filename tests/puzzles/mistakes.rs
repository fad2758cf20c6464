//! Faulty models are refused at the fault.

use gridproof::Model;

const HEAD: &str = "tile square \".\"\nshape step = (0,1)\npiece rook on square\n";

#[test]
fn a_misspelt_name_is_underlined_with_the_nearest_one() {
    let fault = Model::parse(&format!("{HEAD}maximize count(rok)")).unwrap_err();
    let shown = fault.to_string();
    assert_eq!(fault.line(), Some(4));
    assert!(shown.contains("model:4:16") && shown.contains("^^^ did you mean `rook`?"), "{shown}");
}

#[test]
fn each_kind_of_fault_names_its_cause() {
    let cases = [
        ("", "no objective"),
        ("satisfy satisfy", "only one objective"),
        ("maximise count(rook)", "did you mean `maximize`?"),
        ("maximize count(rook) * count(rook)", "at most one count"),
        ("maximize count(rook in squares)", "did you mean `square`?"),
        ("maximize count(square)", "this is a tile"),
        ("maximize 10000000000000000000", "past the limit"),
        ("maximize sum(value(c) for c in square)", "without a number"),
        ("rule \"r\" count(rook) satisfy", "`<=`, `>=` or `==`"),
        ("maximize count(rook in 3)", "expected cells, found a number"),
        ("rule \"r\" not connected(rook) satisfy", "must hold as a whole rule"),
        ("rule \"r\" if count(rook) > 1: connected(rook) satisfy", "must hold as a whole rule"),
        ("let a = b let b = a + 1 maximize a", "defined through itself"),
        ("maximize 2 / count(rook)", "must be known from the board"),
        ("rule \"r\" not acyclic(c in square if rook at c) satisfy", "must hold as a whole rule"),
        ("rule \"r\" acyclic(rook) satisfy", "two cells"),
        ("rule \"r\" for g in groups(rook): count(rook reaching g) <= 1 satisfy", "`size(g)`"),
        ("board hexagonal rule \"r\" for s in diagonals(square): rook in s satisfy", "hexagon"),
        ("board outline triangle satisfy", "hexagonal"),
        ("maximize count(rook[2])", "has no numbers"),
        ("piece aid on square helper maximize count(pieces)", "may not be in the objective"),
        ("rule \"r\" for s in segment(square): 1 <= 2 satisfy", "did you mean `segments`?"),
        ("rule \"r\" for s in rows(square): count(rook at s) <= 1 satisfy", "not a single cell"),
        ("rule \"r count(rook) <= 1 satisfy", "not closed"),
        ("piece rook on square satisfy", "already a piece"),
        ("piece pawn on square reaches step turned 45 satisfy", "0, 90, 180 or 270"),
        ("tile rule \"r\" satisfy", "begins a statement"),
        ("expect \"e\" count(rook) == 0 satisfy", "depends on the placements"),
        ("param a = b param b = 1 satisfy", "only the parameters above it"),
        ("param a = count(rook) satisfy", "must be known from the board"),
        ("layout packed, rules satisfy", "did you mean `ruled`?"),
        ("judge header size layout keyed \"h\" rows \"w\" cols satisfy", "`grid` has no key"),
        ("judge header size, prints \"{answer}\" satisfy", "`{board}` and `{value}`"),
    ];
    for (tail, cause) in cases {
        let shown = Model::parse(&format!("{HEAD}{tail}")).unwrap_err().to_string();
        assert!(shown.contains(cause), "{tail}: {shown}");
    }
}

#[test]
fn the_words_of_unreserved_statements_are_free_as_names() {
    let source = r#"tile expect "." tile layout "X" param lines = 1 piece p on expect | layout
        rule "r" count(p in expect) <= lines maximize count(p in layout)"#;
    assert!(Model::parse(source).is_ok());
}

#[test]
fn no_cut_or_gap_in_a_model_panics() {
    let mut refused = 0;
    for name in [
        "lights",
        "watchtowers",
        "star-battle",
        "muddy-fields",
        "robots",
        "masyu",
        "skyscrapers",
        "yajilin",
        "nonogram",
        "minesweeper",
        "nurikabe",
        "shikaku",
        "fillomino",
        "no-equilateral",
    ] {
        let source = Model::embedded(name).unwrap().source().to_owned();
        for (at, character) in source.char_indices() {
            let without = source[..at].to_owned() + &source[at + character.len_utf8()..];
            refused += [&source[..at], &without]
                .map(Model::parse)
                .iter()
                .filter(|parsed| parsed.is_err())
                .count();
        }
    }
    assert!(refused > 2000);
}
