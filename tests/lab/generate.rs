//! `gridproof generate`, and the clauses that steer it.

use gridproof::{Model, Status};
use sha2::{Digest, Sha256};

use crate::common::{NOT_GENERATED, Scratch, run, solver};

#[track_caller]
fn generate(arguments: &str) -> String {
    let ended = run(&format!("generate {arguments}"), "");
    assert_eq!(ended.code, 0, "{arguments}: {ended:?}");
    ended.out
}

fn statuses(model: &Model, boards: &str) -> Vec<Status> {
    let mut solver = solver(model, "sat");
    model
        .read_boards(boards.as_bytes())
        .map(|board| solver.solve(&board.unwrap()).unwrap().status)
        .collect()
}

/// Published experiments name their boards by seed, so nothing here may ever change.
#[test]
fn a_seed_gives_the_same_board_in_every_release() {
    assert_eq!(generate("firenet --size 4 --density 0.25 --seed 1"), ".X.X\n...X\n....\nX...\n");
    assert_eq!(
        generate("lights --size 3x6 --density 0.5 --seed 7 --planted"),
        "#####.\n.#..##\n.....#\n"
    );
    let pinned = [
        ("firenet --size 50 --density 0.2", "8fabb06d0255"),
        ("lights --size 30 --density 0.4 --planted", "b3d3c22bb6b8"),
        ("lights --size 200 --max-open 15", "44196428a200"),
        ("lights --size 200 --max-open 15 --planted", "ffc5e227eed0"),
        ("akari --size 12 --planted", "93a96bb6dda3"),
        ("minesweeper --size 9 --density 0.5 --planted", "fe91ccaa2c87"),
        ("pentominoes --size 12 --planted", "bc3316b7c22e"),
        ("robots --size 9 --density 0.5", "2f4805dddd35"),
        ("star-battle --size 7 --density 0 --planted", "65ddbc3ce519"),
        ("star-battle --size 11 --density 0", "b8959f55e2da"),
        ("watchtowers --size 6", "f70e3e90c1d7"),
    ];
    for (arguments, expected) in pinned {
        let digest = Sha256::digest(generate(&format!("{arguments} --seed 1 --count 3")));
        let start: String = digest.iter().take(6).map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(start, expected, "{arguments}");
    }
}

#[test]
fn the_density_is_met_exactly() {
    for (density, walls) in [("0", 0), ("0.2", 120), ("0.333", 200), ("1", 600)] {
        let board = generate(&format!("firenet --size 20x30 --density {density}"));
        assert_eq!((board.matches('X').count(), board.matches('.').count()), (walls, 600 - walls));
        assert!(board.lines().all(|row| row.len() == 30));
    }
}

#[test]
fn each_board_of_a_batch_takes_the_next_seed() {
    let alone = [5, 6, 7].map(|seed| generate(&format!("firenet --size 6 --seed {seed}")));
    assert_eq!(generate("firenet --size 6 --seed 5 --count 3"), alone.join("\n"));
    assert_ne!(alone[0], alone[1]);
}

#[test]
fn planted_boards_are_solvable_where_random_ones_are_not() {
    let orders = [
        ("lights", "--size 9 --density 0.4"),
        ("akari", "--size 9 --density 0.3"),
        ("minesweeper", "--size 7 --density 0.5"),
    ];
    for (name, order) in orders {
        let model = Model::embedded(name).unwrap();
        let planted = statuses(&model, &generate(&format!("{name} {order} --count 20 --planted")));
        assert_eq!(planted, [Status::Optimal; 20], "{name}");
        let random = statuses(&model, &generate(&format!("{name} {order} --count 20")));
        assert!(
            random.iter().filter(|&&status| status == Status::Infeasible).count() > 15,
            "{name}"
        );
    }
    for (name, order) in [("star-battle", "--size 7 --density 0"), ("pentominoes", "--size 16")] {
        let boards = generate(&format!("{name} {order} --count 2 --planted"));
        assert_eq!(
            statuses(&Model::embedded(name).unwrap(), &boards),
            [Status::Optimal; 2],
            "{name}"
        );
    }
}

#[test]
fn planting_keeps_to_the_parameters() {
    let mut model = Model::embedded("lights").unwrap();
    model.set("specials", 0).unwrap();
    let order = "lights --size 10 --density 0.7 --count 20 --planted";
    assert_eq!(
        statuses(&model, &generate(&format!("{order} --set specials=0"))),
        [Status::Optimal; 20]
    );
    assert!(
        statuses(&model, &generate(&format!("{order} --set specials=3")))
            .contains(&Status::Infeasible)
    );
}

#[test]
fn open_cells_are_capped() {
    for planted in ["", "--planted"] {
        let boards = generate(&format!("lights --size 200 --max-open 15 --count 3 {planted}"));
        for board in boards.split("\n\n") {
            assert!((13..=15).contains(&board.matches('.').count()), "{planted}");
        }
    }
}

#[test]
fn contest_files_have_their_headers_and_ends() {
    let judge = |model: &str, size| {
        generate(&format!("{model} --size {size} --density 0 --count 2 --format judge"))
    };
    assert_eq!(judge("firenet", "1"), "1\n.\n1\n.\n0\n");
    assert_eq!(judge("lights", "1x2"), "1 2\n..\n1 2\n..\n0 0\n");
    assert_eq!(judge("no-cheating", "1x2"), "2\n1 2\n..\n1 2\n..\n");
    assert_eq!(judge("minesweeper --set mines=2", "1x2"), "1 2 2\n--\n1 2 2\n--\n");
}

#[test]
fn every_embedded_model_reads_its_generated_boards() {
    for name in Model::embedded_names() {
        if NOT_GENERATED.contains(&name) {
            run(&format!("generate {name} --size 6"), "")
                .assert_refused("no boards can be generated");
            continue;
        }
        // Random clues do not pair up or add up.
        if ["numberlink", "shikaku"].contains(&name) {
            assert!(
                run(&format!("generate {name} --size 11"), "").err.contains("`--input stored`")
            );
            continue;
        }
        let is_square = ["hexagon-rooks", "jigsaws", "no-equilateral", "sudoku"].contains(&name);
        let (model, cols) = (Model::embedded(name).unwrap(), if is_square { 11 } else { 12 });
        let text = generate(&format!("{name} --size 11x{cols} --count 20"));
        let sizes = model
            .read_boards(text.as_bytes())
            .map(|board| board.map(|board| (board.rows(), board.cols())));
        assert_eq!(sizes.collect::<Vec<_>>(), vec![Ok((11, cols)); 20], "{name}");
    }
}

#[test]
fn a_seed_keeps_its_board_even_where_the_model_does_not_expect_it() {
    assert_eq!(generate("masyu --size 9 --planted --density 0"), "---------\n".repeat(9));
    let made = run("generate sudoku --size 4", "");
    assert_eq!(made.out, "- 5 - -\n- - 8 -\n- - 2 -\n- - - -\n");
    assert!(made.code == 0 && made.err.contains("a given is from 1 to the side"), "{made:?}");
    assert_eq!(run("solve sudoku --input stored --format judge", made.out).out, "-1\n");
}

#[test]
fn impossible_orders_are_refused() {
    let refusals = [
        ("firenet --size 4 --density 20", "write 0.2 for 20%"),
        ("firenet --size 4 --density nan", "from 0 to 1"),
        ("firenet --size 4x5 --format judge", "only square boards"),
        ("firenet --size 999999999", "past the limit"),
        ("sudoku --size 9 --planted", "this model cannot be planted"),
        ("slitherlink --size 40 --planted", "this model cannot be planted"),
        ("pentominoes --size 5 --planted", "no solution could be planted"),
        ("pentominoes --size 5 --format judge", "`judge` statement"),
    ];
    for (arguments, cause) in refusals {
        run(&format!("generate {arguments}"), "").assert_refused(cause);
    }
}

const TILES: &str = "tile a \".\" tile b \"Y#\" tile c \"Z\" satisfy\n";

#[test]
fn the_model_chooses_the_scattered_tile_and_its_words_stay_free() {
    let board = |rest: &str| {
        let model = Scratch::new(format!("{TILES}{rest}"));
        generate(&format!("{model} --size 1x4 --density 1"))
    };
    assert_eq!(board("piece scatters on a board scatters b"), "YYYY\n");
    assert_eq!(board("board wraps, scatters c, carves up up to 1 piece up on a"), "ZZZZ\n");
}

#[test]
fn faulty_clauses_are_refused() {
    let faults = [
        ("board scaters b", "did you mean `scatters`?"),
        ("board scatters d", "there is no tile `d`"),
        ("board scatters b, scatters c", "stands twice"),
        ("board carves p up to k", "there is no parameter `k`"),
        ("board reveals b", "cannot be revealed"),
        ("piece q on a reaches rays((0,1)) through a board carves q", "cannot carve"),
    ];
    for (clause, cause) in faults {
        let fault = Model::parse(&format!("{TILES}piece p on a\n{clause}")).unwrap_err();
        assert!(fault.to_string().contains(cause) && fault.line() == Some(3), "{fault}");
    }
}
