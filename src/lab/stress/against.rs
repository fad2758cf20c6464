//! Somebody else's program on a trial's boards, through the contest's input and output.

use std::process::Command;
use std::time::Instant;

use gridproof_host::supervisor::{End, Finished};
use gridproof_puzzle::board::InputFormat;
use gridproof_puzzle::text::excerpt;

use super::{BoardCounts, Failure, Fault, Tester, Trial, Verdict};
use crate::lab::Result;
use crate::lab::answer::Answer;

/// Of a longer output, a message shows this many lines.
const LINES_SHOWN: usize = 6;

pub(super) fn test(
    tester: &Tester<'_>,
    command: &[String],
    trial: &Trial,
    answers: &[Answer],
) -> Result<Verdict> {
    let proved: Vec<_> = (0..answers.len()).filter(|&at| answers[at].status.is_proved()).collect();
    let counts = BoardCounts { passed: proved.len(), skipped: answers.len() - proved.len() };
    let mut failure = match call(tester, command, trial, answers, &proved)? {
        Verdict::Passed(_) => return Ok(Verdict::Passed(counts)),
        Verdict::Failed(failure) if failure.fault == Fault::Hang && proved.len() > 1 => failure,
        verdict => return Ok(verdict),
    };
    // Many boards may just take long together. Alone, each has the whole limit.
    let start = Instant::now();
    for &at in &proved {
        match call(tester, command, trial, answers, &[at])? {
            Verdict::Passed(_) => {}
            verdict => return Ok(verdict),
        }
    }
    if start.elapsed() > tester.settings.hang_limit / 2 {
        return Ok(Verdict::Passed(counts));
    }
    failure.suspect = proved[0];
    Ok(Verdict::Failed(failure))
}

/// One call, on the `chosen` boards.
fn call(
    tester: &Tester<'_>,
    words: &[String],
    trial: &Trial,
    answers: &[Answer],
    chosen: &[usize],
) -> Result<Verdict> {
    if chosen.is_empty() {
        return Ok(Verdict::Passed(BoardCounts::default()));
    }
    let input = trial
        .with_boards(chosen.iter().map(|&at| trial.boards[at].clone()).collect())
        .input(InputFormat::Judge)?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]);
    let Some(finished) = tester.call(command, &input, tester.settings.hang_limit)? else {
        return Ok(Verdict::Stopped);
    };
    // Each line with the board that it belongs to.
    let mut expected = Vec::new();
    for (number, &at) in (1..).zip(chosen) {
        let mut text = Vec::new();
        trial.model.judge.print(number, answers[at].value, &mut text);
        expected.extend(lines(&text).into_iter().map(|line| (at, line)));
    }
    Ok(compare(&finished, &expected, chosen[chosen.len() - 1])
        .map_or(Verdict::Passed(BoardCounts::default()), Verdict::Failed))
}

fn compare(finished: &Finished, expected: &[(usize, String)], last: usize) -> Option<Failure> {
    let printed = lines(&finished.stdout);
    let agreed = printed
        .iter()
        .zip(expected)
        .take_while(|(printed, (_, expected))| *printed == expected)
        .count();
    let suspect = expected.get(agreed).map_or(last, |&(board, _)| board);
    let fault = match finished.end {
        End::OutOfTime | End::TooMuchOutput => Fault::Hang,
        _ if finished.code() != Some(0) => Fault::Crash,
        _ if agreed < printed.len().max(expected.len()) => Fault::WrongAnswer,
        _ => return None,
    };
    let show = |lines: &mut dyn Iterator<Item = &String>| {
        let shown: Vec<_> = lines
            .skip(agreed.saturating_sub(LINES_SHOWN - 1))
            .take(LINES_SHOWN)
            .map(|line| excerpt(line))
            .collect();
        if shown.is_empty() { "nothing".to_owned() } else { shown.join(" / ") }
    };
    let mut details = vec![
        format!("expected: {}", show(&mut expected.iter().map(|(_, line)| line))),
        format!("printed:  {}", show(&mut printed.iter())),
    ];
    details.extend(
        (fault != Fault::WrongAnswer).then(|| format!("the program {}", finished.describe())),
    );
    Some(Failure { fault, suspect, details })
}

/// As judges compare: blank lines and the width of spaces do not count.
fn lines(output: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(output);
    let plain = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
    plain.filter(|line| !line.is_empty()).take(1 << 20).collect()
}
