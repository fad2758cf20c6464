//! `--help`, completions and man pages.

use std::fs;
use std::process::Command;

use crate::common::{command, finish, quoted, run};

/// The words of `parent` and of every command below it that `--help` lists.
fn commands_from(parent: &str) -> Vec<String> {
    let help = run(&format!("{parent} -h"), "").out;
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed
        .take_while(|line| !line.is_empty())
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|&name| !name.is_empty() && name != "help");
    let below = names.flat_map(|name| commands_from(format!("{parent} {name}").trim()));
    [parent.to_owned()].into_iter().chain(below).collect()
}

#[test]
fn every_help_has_examples_whose_arguments_are_accepted() {
    let commands = commands_from("");
    assert!(commands.iter().any(|words| words == "experiment run"), "{commands:?}");
    for words in commands {
        let help = run(&format!("{words} --help"), "").out;
        let (_, examples) = help.split_once("Examples:\n").expect(&words);
        assert!(examples.contains(&format!("gridproof {words}")), "{words}");
        for example in examples.lines().filter_map(|line| line.strip_prefix("  gridproof ")) {
            // Arguments are read in order, so a wrong one is refused before the help is reached.
            let arguments = example.split(['>', '|']).next().unwrap();
            let ended = run(&format!("{arguments} --help"), "");
            assert_eq!(ended.code, 0, "{example}: {}", ended.err);
        }
    }
}

#[test]
fn no_color_holds_for_help_and_usage_errors() {
    for arguments in ["solve --help", "solve --nonsense"] {
        let has_colour = |name| {
            let ended = finish(command(arguments).env("CLICOLOR_FORCE", "1").env(name, "1"), "");
            (ended.out + &ended.err).contains('\x1b')
        };
        assert!(has_colour("CLICOLOR_FORCE") && !has_colour("NO_COLOR"), "{arguments}");
    }
}

#[test]
fn bash_completes_commands_options_and_values() {
    let script = run("completions bash", "").out;
    let complete = |words: &str| {
        let ask = format!(
            r#"COMP_WORDS=(gridproof {words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _gridproof gridproof "${{COMP_WORDS[COMP_CWORD]}}" "${{COMP_WORDS[COMP_CWORD - 1]}}"
            echo "${{COMPREPLY[@]}}""#
        );
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("ask"), format!("{script}\n{ask}")).unwrap();
        let output = Command::new("bash").arg(folder.path().join("ask")).output().unwrap();
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    assert_eq!(complete("eng"), "engines");
    assert_eq!(complete("experiment t"), "");
    assert_eq!(complete("solve firenet --time"), "--time-limit");
    assert_eq!(complete("solve firenet --format j"), "judge json");
}

#[test]
fn the_other_shells_get_a_script() {
    for shell in ["zsh", "fish", "elvish", "powershell"] {
        assert!(run(&format!("completions {shell}"), "").out.contains("time-limit"), "{shell}");
    }
}

#[test]
fn every_command_has_a_man_page() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("man/man1");
    assert_eq!(run(&format!("man --out {}", quoted(&folder)), "").code, 0);
    let commands = commands_from("");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), commands.len());
    for words in commands {
        let name = format!("gridproof {words}").trim().replace(' ', "-");
        let page = fs::read_to_string(folder.join(format!("{name}.1"))).unwrap();
        assert!(page.contains(".SH SYNOPSIS") && page.contains("Examples:"), "{name}");
    }
    assert_eq!(run("man", "").out, fs::read_to_string(folder.join("gridproof.1")).unwrap());
    run("man --out Cargo.toml", "").assert_refused("cannot write to Cargo.toml");
}
