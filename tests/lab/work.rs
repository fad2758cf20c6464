//! `--work` through kills, full disks and damage.

use std::collections::BTreeSet;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::common::finish;
use crate::{Desk, wait_until};

/// The whole board gets no time to speak of, so it is split however fast the machine is.
pub const SPLIT: &str = "--work w --slice 0.000001 --threads 2 --format json";
/// 5 queens dominate it (OEIS A075458), in 4,860 ways of which 638 are distinct (A002564, A002563).
pub const QUEENS: &str = "queen-domination --size 8";

impl Desk {
    /// The journal of the first board whose question begins so.
    pub fn journal(&self, question: &str) -> Option<PathBuf> {
        let mut folders = std::fs::read_dir(self.path("w/board-1")).ok()?.flatten();
        let folder = folders.find(|it| it.file_name().to_string_lossy().starts_with(question))?;
        Some(folder.path().join("results.jsonl"))
    }

    pub fn journal_text(&self, question: &str) -> String {
        self.journal(question).and_then(|it| std::fs::read_to_string(it).ok()).unwrap_or_default()
    }

    pub fn journal_lines(&self) -> usize {
        ["optimum", "count"].iter().map(|it| self.journal_text(it).lines().count()).sum()
    }

    #[track_caller]
    pub fn answer(&self, arguments: &str) -> Value {
        let ended = self.run(arguments);
        assert_eq!(ended.code, 0, "{ended:#?}");
        ended.json().remove(0)
    }

    /// The journal's counts add up to this, with no subproblem in it twice.
    #[track_caller]
    pub fn assert_counted_once(&self, total: u64) {
        let (mut cubes, mut sum) = (BTreeSet::new(), 0);
        for line in self.journal_text("count").lines() {
            let fact = serde_json::from_str::<Value>(line).unwrap()["fact"].take();
            if let Some(count) = fact["claims"][0]["count"].as_str() {
                assert!(cubes.insert(fact["cube"].to_string()), "{line}");
                sum += count.parse::<u64>().unwrap();
            }
        }
        assert!(sum == total && cubes.len() > 1, "{sum} in {}", cubes.len());
    }

    /// Signals a run a random while after it has journalled some more. False if it had ended by then.
    pub fn stop_at_random(
        &self,
        mut child: Child,
        signal: i32,
        random: &mut fastrand::Rng,
    ) -> bool {
        let (lines, mut has_ended) = (self.journal_lines() + random.usize(1..12), false);
        wait_until("the journal grows", || {
            has_ended = child.try_wait().unwrap().is_some();
            has_ended || self.journal_lines() >= lines
        });
        if !has_ended {
            std::thread::sleep(Duration::from_micros(random.u64(..5000)));
            // SAFETY: it signals a child that is not yet reaped.
            unsafe { libc::kill(child.id() as i32, signal) };
            has_ended = child.wait().unwrap().success();
        }
        !has_ended
    }
}

#[test]
fn a_run_that_is_killed_again_and_again_ends_with_the_published_value_and_count() {
    let mut kills = 0;
    for seed in 0..3 {
        let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(seed));
        // OEIS A000170.
        let (board, value, count) =
            if seed == 0 { ("queens --size 12", 12, 14_200) } else { (QUEENS, 5, 4860) };
        let count_it = format!("count {board} --engine backtrack {SPLIT}");
        for round in 0..12 {
            let signal = if round % 4 == 3 { libc::SIGINT } else { libc::SIGKILL };
            let (before, child) =
                (desk.journal_text("count"), desk.command(&count_it).spawn().unwrap());
            kills += usize::from(desk.stop_at_random(child, signal, &mut random));
            assert!(
                desk.journal_text("count").starts_with(&before[..before.rfind('\n').unwrap_or(0)])
            );
        }
        let tally = desk.answer(&count_it);
        assert_eq!(tally["count"], count.to_string());
        assert!(tally["value"] == value || seed == 0, "{tally}");
        desk.assert_counted_once(count);
        let lines = desk.journal_lines();
        assert_eq!(
            (&desk.answer(&count_it)["count"], desk.journal_lines()),
            (&tally["count"], lines)
        );
    }
    assert!(kills > 0);
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let (desk, count_it) = (Desk::new(), format!("count {QUEENS} --engine backtrack {SPLIT}"));
    let mut command = desk.command(&count_it);
    let limit = libc::rlimit { rlim_cur: 12_000, rlim_max: 12_000 };
    // SAFETY: `setrlimit` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_FSIZE, &limit);
            Ok(())
        })
    };
    finish(&mut command, "").assert_refused("results.jsonl: File too large");
    let before = desk.journal_text("optimum");
    assert_eq!(desk.answer(&count_it)["count"], "4860");
    assert!(!before.is_empty() && desk.journal_text("optimum").starts_with(&before));
}

#[test]
fn a_later_run_adds_the_second_family() {
    let (desk, solve) = (Desk::new(), format!("solve queen-domination --size 6 {SPLIT}"));
    assert_eq!(desk.answer(&format!("{solve} --engine backtrack"))["crosscheck"], "unconfirmed");
    let answer = desk.answer(&format!("{solve} --engine backtrack,sat --require agreed"));
    assert_eq!((&answer["value"], &answer["crosscheck"]), (&3.into(), &"agreed".into()));
}

#[test]
fn another_board_and_a_damaged_folder_are_refused() {
    let (desk, solve) = (Desk::new(), |board| format!("solve {board} --engine backtrack {SPLIT}"));
    desk.answer(&solve(QUEENS));
    desk.run(&solve("queen-domination --size 7")).assert_refused("written for another board");
    desk.run(&solve("knight-domination --size 8")).assert_refused("written for another model");
    desk.run(&solve("queen-domination --size 8 --bound 6"))
        .assert_refused("written for another --given");
    let (path, text) = (desk.journal("optimum").unwrap(), desk.journal_text("optimum"));
    let with = |text: String| {
        std::fs::write(&path, text).unwrap();
        desk.run(&solve(QUEENS))
    };
    with(text.replacen("\"micros\":", "\"micros\":1", 1)).assert_refused("line 1: it is damaged");
    with(text.replacen("\"format\":1", "\"format\":2", 1)).assert_refused("a later release");
    let without_split: String =
        text.split_inclusive('\n').filter(|it| !it.contains("pieces")).collect();
    for text in [without_split, text[..text.len() - 9].into()] {
        assert_eq!(with(text).json()[0]["value"], 5);
    }
    desk.write("w/board-1/work.json", "{");
    desk.run(&solve(QUEENS)).assert_refused("work.json: it is damaged");
}

#[test]
fn the_tables_are_never_split() {
    // OEIS A104519.
    let answer =
        Desk::new().answer(&format!("solve grid-domination --size 10 --engine dp {SPLIT}"));
    assert_eq!((&answer["value"], &answer["work"]["subproblems"]), (&24.into(), &1.into()));
}

#[test]
fn a_table_keeps_each_size() {
    let (desk, table) =
        (Desk::new(), "table queens --size 4..7 --distinct --engine auto --format bfile --work w");
    // OEIS A002562.
    assert!(
        desk.run(table).out.ends_with("4 1\n5 2\n6 1\n7 6\n")
            && desk.path("w/7x7/work.json").exists()
    );
    desk.run(&table.replace("queens", "kings")).assert_refused("written for another model");
}

#[test]
fn a_stopped_run_shows_how_far_it_is() {
    let solve = "solve no-square --size 12 --engine backtrack --work w --slice 0.1 --progress";
    let ended = Desk::new().run(&format!("{solve} --time-limit 3.5"));
    assert!(ended.code == 3 && ended.out.contains("the same command carries on"), "{ended:#?}");
    assert!(ended.err.contains("subproblems") && ended.err.contains("% done"), "{ended:#?}");
}

#[test]
fn the_commands_of_the_manual_succeed() {
    let (desk, page) = (Desk::new(), include_str!("../../docs/long-runs.md"));
    let commands: Vec<_> =
        page.lines().filter_map(|line| line.strip_prefix("gridproof ")).collect();
    assert!(commands.len() >= 3);
    commands.iter().for_each(|arguments| assert_eq!(desk.run(arguments).code, 0, "{arguments}"));
}

#[test]
fn a_start_and_a_symmetry_go_with_it() {
    let (desk, solve) = (Desk::new(), format!("solve {QUEENS} --engine backtrack"));
    desk.write("start", desk.run(&format!("{solve} --format grid")).out);
    let begun = desk.answer(&format!("{solve} {SPLIT} --start start"));
    assert_eq!((&begun["start"], &begun["value"]), (&5.into(), &5.into()));
    // OEIS A033148: the solutions of the queens' puzzle that a quarter turn leaves unchanged.
    let tally = Desk::new().answer(&format!(
        "count queens --size 12 --symmetric quarter-turn --engine backtrack {SPLIT}"
    ));
    assert_eq!((&tally["count"], &tally["symmetric"][0]), (&"8".into(), &"quarter-turn".into()));
}

#[test]
fn killed_tables_leave_a_checkpoint_and_end_with_the_published_value() {
    let (desk, solve) =
        (Desk::new(), "solve grid-domination --size 18 --engine dp --work w --format json");
    let checkpoints = || {
        let tables = desk.journal("optimum").map(|journal| journal.with_file_name("tables"));
        let inside =
            |folder| std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
        tables
            .into_iter()
            .flat_map(inside)
            .flat_map(inside)
            .filter(|it| it.extension().is_some_and(|it| it == "tables"))
            .count()
    };
    let mut child = desk.command(solve).spawn().unwrap();
    wait_until("a stage is saved", || checkpoints() > 0 || child.try_wait().unwrap().is_some());
    child.kill().unwrap();
    assert!(child.wait().unwrap().success() || checkpoints() == 1);
    // OEIS A104519.
    assert_eq!((&desk.answer(solve)["value"], checkpoints()), (&76.into(), 0));
}
