//! What the manual shows works.

use gridproof::{Model, limits};

use crate::common::{command, finish, root, run};

pub fn page(name: &str) -> String {
    std::fs::read_to_string(root().join("docs").join(name)).unwrap()
}

pub fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

#[test]
fn the_commands_shown_succeed() {
    let page = page("command-line.md") + &page("boards.md");
    let commands: Vec<_> = blocks(&page, "sh")
        .flat_map(str::lines)
        .filter_map(|line| line.strip_prefix("gridproof "))
        .collect();
    assert!(commands.len() >= 8);
    for arguments in commands {
        let ended = run(arguments, "");
        assert!(ended.code == 0 && !ended.out.is_empty(), "{arguments}: {ended:?}");
    }
}

#[test]
fn the_models_shown_compile() {
    let page = page("language.md");
    let models: Result<Vec<_>, _> = blocks(&page, "gp").map(Model::parse).collect();
    let models = models.unwrap();
    assert!(models.len() >= 4);
    // Each board follows its model.
    let widths = page
        .split("```gp")
        .skip(1)
        .map(|it| it.split_once("```").unwrap().1)
        .zip(&models)
        .filter_map(|(section, model)| {
            Some(model.board(blocks(section, "board").next()?.lines()).unwrap().cols())
        });
    assert_eq!(Vec::from_iter(widths), [4, 4, 3]);
}

#[test]
fn the_table_of_limits_is_the_codes() {
    let page = page("command-line.md").replace(',', "");
    let stated = [
        format!("| cells of a board | {} and {} to a side |", limits::MAX_CELLS, limits::MAX_SIDE),
        format!("board file | {} MiB |", limits::MAX_LINE_BYTES >> 20),
        format!("`--given` file | {} MiB |", limits::MAX_TEXT_BYTES >> 20),
        format!("| {} levels |", limits::MAX_NESTING),
        format!("written out | {} |", gridproof_puzzle::limits::MAX_EXPRESSIONS),
        format!("absolute value | {} |", gridproof_puzzle::limits::MAX_PIECE_NUMBER),
        format!("counted apart | {} |", limits::MAX_KINDS),
        format!("or columns | {} |", limits::MAX_OFFSET),
        format!("| variables of a program | {} |", limits::MAX_VARIABLES),
        format!("| rows of a program | {} |", limits::MAX_ROWS),
        format!("reach together | {} |", limits::MAX_TERMS),
        format!("is grounded | {} |", limits::MAX_GROUNDING_STEPS),
    ];
    stated.iter().for_each(|row| assert!(page.contains(row), "{row}"));
}

#[test]
fn the_readme_shows_a_real_model_and_commands_that_succeed() {
    let readme = page("../README.md");
    let model = Model::embedded("firenet").unwrap();
    assert!(
        model
            .source()
            .lines()
            .filter(|line| line.contains("count("))
            .all(|line| readme.contains(line))
    );

    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(root().join("examples"), folder.path().join("examples")).unwrap();
    let commands = readme.split('`').filter_map(|quoted| quoted.strip_prefix("gridproof "));
    // The tests of certificates and of experiments run the other two.
    let commands: Vec<_> = commands
        .filter(|line| !line.contains("certified") && !line.starts_with("experiment"))
        .collect();
    assert!(commands.len() >= 5);
    for arguments in commands {
        let ended = finish(command(arguments).current_dir(&folder), "");
        assert!(ended.code == 0 && !ended.out.is_empty(), "{arguments}: {ended:?}");
    }
}
