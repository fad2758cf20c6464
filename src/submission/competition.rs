//! Answers to a program, as its competition wants them.

use gridproof_program::Sense;
use gridproof_puzzle::board::Cell;
use gridproof_puzzle::check::Status;
use gridproof_puzzle::model::{KindId, Placement};
use gridproof_puzzle::program_file::{Literal, ProgramFile, ProgramFormat, Statement};
use gridproof_puzzle::text::{counted, excerpt};
use rustc_hash::FxHashSet;

use super::{Submission, Unreadable};

/// For each variable, unless a solution leaves it open.
type Values = Vec<Option<bool>>;

pub(super) fn read(text: &str, file: &ProgramFile) -> Result<Submission, Unreadable> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('c'));
    if file.format().is_pace() { vertices(lines, file) } else { Output::read(lines, file) }
}

fn on_line(line: usize) -> impl Fn(String) -> Unreadable {
    move |cause| Unreadable { line: Some(line), cause }
}

impl Submission {
    /// Makes the variable with this name or number true.
    pub(super) fn choose(&mut self, name: &str, file: &ProgramFile) {
        let noun = if file.format().is_pace() { "vertex" } else { "variable" };
        match file.variable_named(name) {
            Some(at) => self.placements.push(placement(at)),
            None => self.misfits.push(format!("the program has no {noun} {}", excerpt(name))),
        }
    }
}

fn placement(variable: usize) -> Placement {
    Placement::new(Cell(variable as u32), KindId(0))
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
    numbers
        .try_for_each(|number| number.map(|number| submission.choose(&number.to_string(), file)))?;
    match submission.placements.len() + submission.misfits.len() {
        found if found as i64 == size => Ok(submission),
        found => Err(Unreadable::whole(format!(
            "its first number, {size}, is not that of the vertices after it, which are {found}"
        ))),
    }
}

/// The `s`, `o` and `v` lines of a SAT, MaxSAT or pseudo-Boolean solver.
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
        let values = self.values()?;
        if let Some(name) = self.first_open(&values).map(|at| self.file.variable_name(at)) {
            self.submission.misfits.push(format!("the solution gives variable {name} no value"));
        }
        self.submission.placements = true_ones(&values).map(placement).collect();
        Ok(self.submission)
    }

    /// The first variable that lacks a value and needs one. The SAT competitions want only a true literal in each clause.
    fn first_open(&self, values: &Values) -> Option<usize> {
        let holds = |it: &Literal| values[it.index()] == Some(it.is_positive());
        let is_settled = |it: &Statement<'_>| {
            self.file.format() == ProgramFormat::Cnf && it.literals.iter().any(holds)
        };
        let needed = self.file.statements().filter(|it| !is_settled(it)).flat_map(|it| it.literals);
        needed.map(|it| it.index()).filter(|&at| values[at].is_none()).min()
    }

    fn words(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.solution.iter().flat_map(|(_, text)| text.split_whitespace())
    }

    /// `1 0` and `1 10 11` may be bits or literals. The reading that gives a whole solution counts.
    fn values(&self) -> Result<Values, Unreadable> {
        let is_binary = self.words().flat_map(str::bytes).all(|bit| b"01".contains(&bit));
        if !is_binary || self.file.names().is_some() {
            return self.literals();
        }
        let is_whole = |values: &Values| self.first_open(values).is_none();
        let (bits, literals) = (self.bits(), self.may_be_literals().then(|| self.literals()));
        match (bits, literals.and_then(Result::ok).filter(is_whole)) {
            (Ok(bits), Some(literals)) if is_whole(&bits) => {
                let cause = "this fits as bits and as literals; give every variable a value";
                let is_same = true_ones(&bits).eq(true_ones(&literals));
                if is_same { Ok(bits) } else { Err(on_line(self.solution[0].0)(cause.into())) }
            }
            (_, Some(literals)) => Ok(literals),
            (bits, None) => bits,
        }
    }

    /// Literals stand once and without leading zeros, and a 0 only ends them.
    fn may_be_literals(&self) -> bool {
        let (mut seen, mut words) = (FxHashSet::default(), self.words());
        let odd = words.find(|word| word.starts_with('0') || !seen.insert(*word));
        odd.is_none_or(|word| word == "0" && words.next().is_none())
    }

    fn bits(&self) -> Result<Values, Unreadable> {
        let mut values =
            Vec::from_iter(self.words().flat_map(str::bytes).map(|bit| Some(bit == b'1')));
        if values.len() > self.file.num_vars() {
            let (bits, wanted) = (counted(values.len(), "bit"), self.file.size());
            let cause = format!("it has {bits}, but the program {wanted}");
            return Err(on_line(self.solution[0].0)(cause));
        }
        values.resize(self.file.num_vars(), None);
        Ok(values)
    }

    fn literals(&self) -> Result<Values, Unreadable> {
        let mut values = vec![None; self.file.num_vars()];
        for &(line, text) in &self.solution {
            // Literals may end with a 0.
            for word in text.split_whitespace().filter(|&word| word != "0") {
                let name = word.strip_prefix(['-', '~']).unwrap_or(word);
                let fault = |cause| on_line(line)(format!("`{}` {cause}", excerpt(word)));
                let at = self.file.variable_named(name);
                let at = at.ok_or_else(|| fault("is no literal of the program"))?;
                let is_true = name.len() == word.len();
                if values[at].replace(is_true) == Some(!is_true) {
                    return Err(fault("contradicts an earlier literal"));
                }
            }
        }
        Ok(values)
    }
}

fn true_ones(values: &Values) -> impl Iterator<Item = usize> {
    (0..values.len()).filter(|&at| values[at] == Some(true))
}
