//! Counts, explanations, pictures and the check of somebody's solution.

#[path = "../common/mod.rs"]
mod common;
mod count;
mod explain;
mod orbits;
mod pictures;
mod solutions;

#[test]
fn the_commands_shown_succeed() {
    for page in ["counting.md", "explain.md"] {
        let page = std::fs::read_to_string(common::root().join("docs").join(page)).unwrap();
        let commands: Vec<_> =
            page.lines().filter_map(|line| line.strip_prefix("gridproof ")).collect();
        assert!(commands.len() >= 4);
        for arguments in commands {
            let folder = tempfile::tempdir().unwrap();
            let elsewhere = format!("--svg {}", common::quoted(folder.path()));
            let ended = common::run(&arguments.replace("--svg pictures", &elsewhere), "");
            assert!(ended.code == 0 && !ended.out.is_empty(), "{arguments}: {ended:?}");
        }
    }
}
