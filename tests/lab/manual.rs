//! What the manual shows works, and so do the experiments that ship.

use crate::Desk;
use crate::common::root;

#[test]
fn the_manuals_commands_succeed() {
    let desk = Desk::new();
    std::os::unix::fs::symlink(root().join("experiments"), desk.path("experiments")).unwrap();
    for page in ["docs/stress.md", "docs/experiments.md"] {
        let page = std::fs::read_to_string(root().join(page)).unwrap();
        let blocks = page.split("```").filter_map(|block| block.strip_prefix("sh\n"));
        for line in blocks.flat_map(str::lines) {
            let ended = desk.run(line.strip_prefix("gridproof ").unwrap());
            assert!(ended.code == 0 && !ended.out.is_empty(), "{line}: {ended:#?}");
        }
    }
    assert!(desk.path("results/quick/report.html").exists());
}

#[test]
fn the_study_and_the_manuals_example_are_valid() {
    let read = |path| std::fs::read_to_string(root().join(path)).unwrap();
    let manual = read("docs/experiments.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("toml\n")).unwrap();
    // A fault in a last table is reached only if all before it are sound, and nothing runs.
    let last = "\n[[boards]]\nmodel = 'firenet'\nsizes = [1]\ndensities = [7]\n";
    let study =
        read("experiments/study.toml").replace("sat-cadical", "sat").replace("ilp-highs", "ilp");
    for text in [example, &study] {
        let desk = Desk::with_experiment(&format!("{text}{last}"));
        std::fs::create_dir(desk.path("examples")).unwrap();
        desk.write("examples/firenet.in", read("examples/firenet.in"));
        desk.run("experiment run e.toml --out out").assert_refused("densities = [7]");
    }
}
