//! An answer in words: each engine's claim, and the verdict.

use anstyle::{AnsiColor, Style};
use gridproof_program::{Limit, Sense};
use gridproof_puzzle::check::{Crosscheck, Status};
use gridproof_puzzle::text::printable;

use super::Paint;
use crate::Symmetry;
use crate::solve::{Answer, Check, EngineReport};

/// The table of the engines, and the verdict.
pub(crate) fn report(answer: &Answer, sense: Sense, remedy: &str, paint: Paint) -> String {
    let titles =
        ["engine", "family", "status", "value", "bound", "time", "notes"].map(String::from);
    let table: Vec<_> = std::iter::once(titles).chain(answer.engines.iter().map(columns)).collect();
    let widths: [_; 6] = std::array::from_fn(|at| {
        table.iter().map(|row| row[at].chars().count()).max().unwrap_or(0)
    });
    let mut text = String::new();
    for (number, [name, family, status, value, bound, time, notes]) in table.iter().enumerate() {
        let [a, b, c, d, e, f] = widths;
        let line = format!(
            "{name:a$}  {family:b$}  {status:c$}  {value:>d$}  {bound:>e$}  {time:>f$}  {notes}"
        );
        let is_minor = number == 0 || answer.engines[number - 1].status == Status::Declined;
        let style = if is_minor { Style::new().dimmed() } else { Style::new() };
        text += &format!("  {}\n", paint.apply(style, line.trim_end()));
    }
    text.extend(answer.start.map(|value| format!("\n  begun from a solution of value {value}\n")));
    let colour = match answer.crosscheck {
        Crosscheck::Disagreed => AnsiColor::Red,
        _ if answer.status.is_proved() => AnsiColor::Green,
        _ => AnsiColor::Yellow,
    };
    text + &format!(
        "\n{}\n",
        paint.apply(colour.on_default().bold(), verdict(answer, sense, remedy))
    )
}

fn columns(engine: &EngineReport) -> [String; 7] {
    let number = |number: Option<i64>| number.map_or("-".to_owned(), |number| number.to_string());
    let limit =
        engine.limit.map(|limit| if limit == Limit::Memory { "memory limit" } else { "stopped" });
    let causes = engine.message.iter().cloned().chain(limit.map(String::from));
    let notes: Vec<_> = causes.chain(statistics(engine)).collect();
    [
        printable(&engine.name),
        format!("{:?}", engine.family).to_lowercase(),
        engine.status.name().to_owned(),
        number(engine.value),
        number(engine.bound),
        duration(engine.seconds),
        printable(&notes.join(", ")),
    ]
}

/// The techniques that get the credit, their shares of the work, and then the counters.
fn statistics(engine: &EngineReport) -> Vec<String> {
    const CREDITS: [&str; 2] = ["solution by ", "bound by "];
    let credits = CREDITS.into_iter().filter_map(|credit| {
        let names = Vec::from_iter(engine.stats.iter().filter_map(|it| it.0.strip_prefix(credit)));
        (!names.is_empty()).then(|| format!("{credit}{}", names.join(" + ")))
    });
    let others =
        engine.stats.iter().filter(|it| !CREDITS.iter().any(|credit| it.0.starts_with(credit)));
    let (mut shares, counters): (Vec<_>, Vec<_>) = others.partition(|it| it.0.ends_with(" %"));
    shares.sort_by_key(|it| std::cmp::Reverse(it.1));
    let shares =
        shares.into_iter().map(|(name, value)| format!("{}{value}%", name.trim_end_matches('%')));
    credits
        .chain(shares)
        .chain(counters.into_iter().map(|(name, value)| format!("{name} {value}")))
        .collect()
}

pub(crate) fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.2} ms", seconds * 1e3) } else { format!("{seconds:.2} s") }
}

/// `mirror and diagonal symmetric`, unless there are none.
pub(crate) fn symmetric(symmetries: &[Symmetry]) -> Option<String> {
    let names: Vec<_> = symmetries.iter().map(|symmetry| symmetry.name()).collect();
    (!names.is_empty()).then(|| names.join(" and ") + " symmetric")
}

/// `remedy` is the flag that would check an unconfirmed answer, or empty if that has been tried.
pub(crate) fn verdict(answer: &Answer, sense: Sense, remedy: &str) -> String {
    let side = if sense == Sense::Maximize { "at most" } else { "at least" };
    let bound = answer.bound.filter(|_| sense != Sense::Satisfy);
    let symmetric = symmetric(&answer.symmetric);
    let best =
        symmetric.as_ref().map_or("optimum".into(), |words| format!("best {words} solution"));
    let bound = bound.map(|bound| format!("; the {best} is {side} {bound}")).unwrap_or_default();
    let found = match (answer.status, answer.value) {
        _ if answer.crosscheck == Crosscheck::Disagreed => {
            return "unknown: the engines disagreed".into();
        }
        (Status::Optimal, _) if sense == Sense::Satisfy => "solved".to_owned(),
        (Status::Optimal, Some(value)) if symmetric.is_some() => format!("{best}: {value}"),
        (Status::Infeasible, _) if let Some(words) = &symmetric => format!("no {words} solution"),
        (Status::Optimal, Some(value)) => format!("optimal: {value}"),
        (Status::Infeasible, _) => "infeasible".to_owned(),
        (_, Some(value)) => return format!("feasible: {value}, not proved optimal{bound}"),
        (_, None) => return format!("unknown: no solution and no proof{bound}"),
    };
    let provers = answer.engines.iter().filter(|engine| engine.status.is_proved());
    let names: Vec<_> = provers.map(|engine| printable(&engine.name)).collect();
    let certified = if answer.certified { ", and certified by VeriPB" } else { "" };
    match answer.crosscheck {
        Crosscheck::Agreed if answer.work.is_some_and(|work| work.subproblems > 1) => {
            format!("{found}, agreed by two families on each subproblem{certified}")
        }
        Crosscheck::Agreed => format!("{found}, agreed by {}{certified}", names.join(", ")),
        _ if answer.certified => format!("{found}, certified by VeriPB"),
        _ if answer.check == Some(Check::Witness) => {
            format!("{found}, checked by a witness: a sum of rows reaches it")
        }
        _ => {
            let cause = answer.unchecked.iter().map(|it| {
                format!(", and without a certificate: {}", printable(&it.replace('\n', "; ")))
            });
            let verb = if answer.unchecked.is_some() { "go on" } else { "check it" };
            let remedy = (!remedy.is_empty()).then(|| format!("; `{remedy}` would {verb}"));
            format!(
                "{found}, unconfirmed by a second family of engines{}",
                String::from_iter(cause.chain(remedy))
            )
        }
    }
}
