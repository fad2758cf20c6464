//! Readers of what solvers print. Each is a pure function of bytes, and believes nothing yet.

use std::time::Duration;

use crate::supervisor::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Status {
    Optimal,
    Infeasible,
    /// It ended in good order without a proof.
    Unproved,
    /// It does not take this kind of program.
    Unsupported,
}

/// What a solver said.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Answer {
    pub status: Option<Status>,
    /// Its last solution, for the program's variables. Those that it left out are `None`.
    pub values: Option<Vec<Option<bool>>>,
    /// What it says that solution's objective is.
    pub objective: Option<f64>,
    pub bound: Option<f64>,
    /// What it took, without its start.
    pub time: Option<Duration>,
}

/// The lines that were written to their end, trimmed. A solver that is killed may leave half of one.
fn whole_lines(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    lines.map(|line| str::from_utf8(line).map_or("\u{fffd}", str::trim))
}

fn unreadable(line: &str) -> String {
    format!("its output has the unreadable line `{}`", excerpt(line.as_bytes()))
}

fn number(text: &str) -> Option<f64> {
    // These solvers write 1e20 for infinity.
    text.trim().parse().ok().filter(|number: &f64| number.abs() < 1e19)
}

/// The `s`, `o` and `v` lines of the pseudo-Boolean competition, or of the MaxSAT Evaluation, whose
/// solutions may also be strings of bits. Other lines are comments.
pub(super) fn competition(
    output: &[u8],
    num_vars: usize,
    is_maxsat: bool,
) -> Result<Answer, String> {
    let mut answer = Answer::default();
    // Bits end at the last variable that the file mentions, so `10` is a literal only among other literals.
    let mut solutions = whole_lines(output).filter_map(|line| line.strip_prefix("v "));
    let fewest_bits = if solutions.all(|rest| is_bits(rest.trim())) { 1 } else { num_vars };
    let fewest_bits = is_maxsat.then_some(fewest_bits);
    for line in whole_lines(output) {
        let mut words = line.split_whitespace();
        match words.next() {
            Some("s") => {
                let status = match words.collect::<Vec<_>>()[..] {
                    ["OPTIMUM", "FOUND"] => Status::Optimal,
                    ["UNSATISFIABLE"] => Status::Infeasible,
                    ["SATISFIABLE" | "UNKNOWN"] => Status::Unproved,
                    ["UNSUPPORTED"] => Status::Unsupported,
                    _ => return Err(unreadable(line)),
                };
                if answer.status.replace(status).is_some_and(|earlier| earlier != status) {
                    return Err("its output has two different `s` lines".into());
                }
            }
            Some("o") => {
                answer.objective =
                    Some(words.next().and_then(number).ok_or_else(|| unreadable(line))?);
            }
            Some("v") => {
                let values = answer.values.get_or_insert_with(|| vec![None; num_vars]);
                read_values(words.collect(), values, fewest_bits)
                    .ok_or_else(|| unreadable(line))?;
            }
            _ => {}
        }
    }
    Ok(answer)
}

pub(super) fn cp_sat(output: &[u8], num_vars: usize) -> Result<Answer, String> {
    let after = |word| whole_lines(output).find_map(|line| number(line.strip_prefix(word)?));
    let time = after("t ").and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    Ok(Answer { bound: after("b "), time, ..competition(output, num_vars, false)? })
}

fn is_bits(word: &str) -> bool {
    word.bytes().all(|bit| bit == b'0' || bit == b'1')
}

/// A later solution overwrites an earlier one.
fn read_values(
    words: Vec<&str>,
    values: &mut [Option<bool>],
    fewest_bits: Option<usize>,
) -> Option<()> {
    if let [bits] = words[..]
        && fewest_bits.is_some_and(|fewest| bits.len() >= fewest)
        && is_bits(bits)
        // Literals may end with a line that has only a 0.
        && (bits != "0" || values.iter().all(Option::is_none))
    {
        values.iter_mut().zip(bits.bytes()).for_each(|(value, bit)| *value = Some(bit == b'1'));
        return Some(());
    }
    for word in words {
        let name = word.strip_prefix(['-', '~']).unwrap_or(word);
        let number: usize = name.strip_prefix('x').unwrap_or(name).parse().ok()?;
        if let Some(value) = number.checked_sub(1).and_then(|at| values.get_mut(at)) {
            *value = Some(name.len() == word.len());
        }
    }
    Some(())
}

/// Reads a line such as `x7 1` of an ILP solver's solution.
fn read_column(line: &str, values: &mut [Option<bool>]) -> Option<()> {
    let mut words = line.split_whitespace();
    let (name, level) = (words.next()?, number(words.next()?)?);
    if name != "one" {
        let at = name.strip_prefix('x')?.parse::<usize>().ok()?.checked_sub(1)?;
        let value = [false, true].into_iter().find(|&v| (level - f64::from(v)).abs() < 1e-4)?;
        *values.get_mut(at)? = Some(value);
    }
    Some(())
}

fn last_bound(log: &[u8], label: &str) -> Option<f64> {
    let last = whole_lines(log).filter_map(|line| line.strip_prefix(label)).last()?;
    number(last.trim_start_matches([' ', ':']))
}

/// The bound in the last line of HiGHS's progress table, where it follows the share explored.
fn last_logged_bound(log: &[u8]) -> Option<f64> {
    let rows = whole_lines(log).filter(|line| line.ends_with('s') && line.contains("% "));
    number(rows.last()?.split_once("% ")?.1.split_whitespace().next()?)
}

/// HiGHS's solution file, or its file of improving solutions, which has no status.
pub(super) fn highs(solution: &[u8], log: &[u8], num_vars: usize) -> Result<Answer, String> {
    let bound = last_bound(log, "Dual bound").or_else(|| last_logged_bound(log));
    let mut answer = Answer { bound, ..Answer::default() };
    let mut lines = whole_lines(solution);
    let mut objective = None;
    while let Some(line) = lines.next() {
        if line == "Model status" {
            answer.status = Some(match lines.next().unwrap_or_default() {
                "Optimal" => Status::Optimal,
                "Infeasible" => Status::Infeasible,
                "Time limit reached" | "Interrupted by user" => Status::Unproved,
                other => return Err(format!("its status is `{}`", excerpt(other.as_bytes()))),
            });
        } else if line == "# Dual solution values" || line == "Infeasible" {
            break;
        } else if let Some(text) = line.strip_prefix("Objective ") {
            objective = number(text);
        } else if let Some(count) = line.strip_prefix("# Columns ") {
            let count: usize = count.parse().map_err(|_| unreadable(line))?;
            let (mut values, mut read) = (vec![None; num_vars], 0);
            for line in lines.by_ref().take(count) {
                read_column(line, &mut values).ok_or_else(|| unreadable(line))?;
                read += 1;
            }
            if read == count {
                (answer.values, answer.objective) = (Some(values), objective);
            }
        }
    }
    Ok(answer)
}

/// SCIP's solution file, which leaves out the columns that are 0.
pub(super) fn scip(solution: &[u8], log: &[u8], num_vars: usize) -> Result<Answer, String> {
    let mut answer = Answer { bound: last_bound(log, "Dual Bound"), ..Answer::default() };
    for line in whole_lines(solution) {
        if let Some(status) = line.strip_prefix("solution status:") {
            answer.status = Some(match status.trim() {
                "optimal solution found" => Status::Optimal,
                "infeasible" => Status::Infeasible,
                _ => Status::Unproved,
            });
        } else if let Some(text) = line.strip_prefix("objective value:") {
            answer.objective = Some(number(text).ok_or_else(|| unreadable(line))?);
            answer.values = Some(vec![Some(false); num_vars]);
        } else if !line.is_empty() && line != "no solution available" {
            let read = answer.values.as_mut().and_then(|values| read_column(line, values));
            read.ok_or_else(|| unreadable(line))?;
        }
    }
    Ok(answer)
}
