//! Answers to a program, as its competition wants them.

use gridproof_program::Sense;
use gridproof_puzzle::board::Cell;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::{KindId, Placement};
use gridproof_puzzle::program_file::{ProgramFile, ProgramFormat};
use gridproof_puzzle::text::{counted, excerpt};

use super::{Submission, Unreadable};

pub(super) fn read(text: &str, file: &ProgramFile) -> Result<Submission, Unreadable> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('c'));
    if file.format().is_pace() { vertices(lines, file) } else { Output::read(lines, file) }
}

fn on_line(line: usize) -> impl Fn(String) -> Unreadable {
    move |cause| Unreadable { line: Some(line), cause }
}

impl Submission {
    /// Makes the variable with this number true.
    pub(super) fn choose(&mut self, number: i64, file: &ProgramFile) {
        if (1..=file.num_vars() as i64).contains(&number) {
            self.placements.push(Placement::new(Cell(number as u32 - 1), KindId(0)));
        } else {
            let noun = if file.format().is_pace() { "vertex" } else { "variable" };
            self.misfits.push(format!("the program has no {noun} {number}"));
        }
    }
}

/// PACE: the number of vertices, and then the vertices.
fn vertices<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    file: &ProgramFile,
) -> Result<Submission, Unreadable> {
    let words = lines.flat_map(|(line, text)| text.split_whitespace().map(move |it| (line, it)));
    let mut numbers = words.map(|(line, word)| {
        let number = word.parse::<i64>().map_err(|_| format!("`{}` is no number", excerpt(word)));
        number.map_err(on_line(line))
    });
    let size = numbers.next().ok_or_else(|| Unreadable::whole("it has only comments"))??;
    let mut submission = Submission::default();
    numbers.try_for_each(|number| number.map(|number| submission.choose(number, file)))?;
    match submission.placements.len() + submission.misfits.len() {
        found if found as i64 == size => Ok(submission),
        found => Err(Unreadable::whole(format!(
            "its first number, {size}, is not that of the vertices after it, which are {found}"
        ))),
    }
}

/// The `s`, `o` and `v` lines of a pseudo-Boolean or a MaxSAT solver.
struct Output<'a> {
    file: &'a ProgramFile,
    submission: Submission,
    /// The `v` lines of the last solution, without their letter.
    solution: Vec<(usize, &'a str)>,
    /// An `o` line has come since, so another `v` line begins a better solution.
    is_closed: bool,
}

impl<'a> Output<'a> {
    fn read(
        lines: impl Iterator<Item = (usize, &'a str)>,
        file: &'a ProgramFile,
    ) -> Result<Submission, Unreadable> {
        let (submission, solution) = Default::default();
        let mut output = Self { file, submission, solution, is_closed: false };
        for (number, line) in lines {
            output.take(number, line).map_err(on_line(number))?;
        }
        match (output.submission.status, output.solution.is_empty()) {
            (Some(Status::Infeasible), true) => Ok(output.submission),
            (Some(Status::Infeasible), false) => {
                Err(Unreadable::whole("it has both `s UNSATISFIABLE` and a `v` line"))
            }
            (_, true) => Err(Unreadable::whole("it has no `v` line, and no `s UNSATISFIABLE`")),
            (_, false) => output.into_solution(),
        }
    }

    fn take(&mut self, number: usize, line: &'a str) -> Result<(), String> {
        let (letter, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let unreadable = || format!("`{}` is no `s`, `o`, `v` or `c` line", excerpt(line));
        match letter {
            "s" => {
                let status = match rest.split_whitespace().collect::<Vec<_>>()[..] {
                    ["OPTIMUM", "FOUND"] => Status::Optimal,
                    ["UNSATISFIABLE"] => Status::Infeasible,
                    ["SATISFIABLE" | "UNKNOWN"] => Status::Feasible,
                    _ => return Err(unreadable()),
                };
                if self.submission.status.replace(status).is_some_and(|first| first != status) {
                    return Err("there is a second, different `s` line".into());
                }
            }
            "o" => {
                let value = rest.trim().parse().map_err(|_| unreadable())?;
                self.submission.value = Some(value).filter(|_| self.file.sense() != Sense::Satisfy);
                self.is_closed = true;
            }
            "v" => {
                if std::mem::take(&mut self.is_closed) {
                    self.solution.clear();
                }
                self.solution.push((number, rest.trim()));
            }
            _ => return Err(unreadable()),
        }
        Ok(())
    }

    fn into_solution(mut self) -> Result<Submission, Unreadable> {
        let values = self.bits().unwrap_or_else(|| self.literals())?;
        let is_open = |at: &usize| values[*at].is_none();
        let used = self.file.statements().flat_map(|it| it.literals).map(|it| it.index());
        if let Some(at) = used.filter(is_open).min() {
            let name = self.file.format().variable_name(at + 1);
            self.submission.misfits.push(format!("the solution gives variable {name} no value"));
        }
        for (number, _) in (1..).zip(&values).filter(|(_, value)| **value == Some(true)) {
            self.submission.choose(number, self.file);
        }
        Ok(self.submission)
    }

    /// The values, if they are written as a string of bits.
    fn bits(&self) -> Option<Result<Vec<Option<bool>>, Unreadable>> {
        let bits = || self.solution.iter().flat_map(|(_, text)| text.bytes());
        if self.file.format() != ProgramFormat::Wcnf || !bits().all(|bit| b"01".contains(&bit)) {
            return None;
        }
        let mut values: Vec<_> = bits().map(|bit| Some(bit == b'1')).collect();
        if values.len() > self.file.num_vars() {
            let (bits, wanted) = (counted(values.len(), "bit"), self.file.size());
            let cause = format!("it has {bits}, but the program {wanted}");
            return Some(Err(on_line(self.solution[0].0)(cause)));
        }
        values.resize(self.file.num_vars(), None);
        Some(Ok(values))
    }

    fn literals(&self) -> Result<Vec<Option<bool>>, Unreadable> {
        let mut values = vec![None; self.file.num_vars()];
        for &(line, text) in &self.solution {
            // Literals may end with a 0.
            for word in text.split_whitespace().filter(|&word| word != "0") {
                let name = word.strip_prefix(['-', '~']).unwrap_or(word);
                let number = name.strip_prefix('x').unwrap_or(name).parse::<usize>().ok();
                let value = number.and_then(|number| values.get_mut(number.checked_sub(1)?));
                let fault = |cause| on_line(line)(format!("`{}` {cause}", excerpt(word)));
                let value = value.ok_or_else(|| fault("is no literal of the program"))?;
                let is_true = name.len() == word.len();
                if value.replace(is_true) == Some(!is_true) {
                    return Err(fault("contradicts an earlier literal"));
                }
            }
        }
        Ok(values)
    }
}
