//! The best solution that any worker has.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridproof_host::batch::journal;
use gridproof_host::files::{entries, write_whole};
use gridproof_program::{Assignment, Program};

use super::fact::{Fact, Line};

pub(super) struct Best {
    program: Arc<Program>,
    known: Mutex<Option<(i64, Assignment)>>,
    /// Where workers on other machines look, and the question that they are at. A file is named after its cost.
    shared: Option<(PathBuf, String)>,
}

impl Best {
    pub fn new(program: Arc<Program>, shared: Option<(&Path, &str)>) -> Self {
        let shared = shared.map(|(folder, question)| (folder.join("best"), question.to_owned()));
        Self { program, known: Mutex::default(), shared }
    }

    fn lock(&self) -> MutexGuard<'_, Option<(i64, Assignment)>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get(&self) -> Option<(i64, Assignment)> {
        self.lock().clone()
    }

    pub fn cost(&self) -> Option<i64> {
        self.lock().as_ref().map(|best| best.0)
    }

    /// Keeps a solution if it is legal and better. The others only lose time if it cannot be shared.
    pub fn offer(&self, solution: &Assignment) {
        let (mut known, cost) = (self.lock(), self.program.cost(solution));
        if known.as_ref().is_some_and(|best| best.0 <= cost) || !self.program.accepts(solution) {
            return;
        }
        let earlier = known.replace((cost, solution.clone()));
        let Some((folder, question)) = &self.shared else { return };
        let line = serde_json::to_vec(&Line::new(question, Fact::of_solution(solution)));
        let written = std::fs::create_dir_all(folder)
            .and_then(|()| write_whole(&folder.join(cost.to_string()), line?));
        if let (Ok(()), Some((earlier, _))) = (written, earlier) {
            let _ = std::fs::remove_file(folder.join(earlier.to_string()));
        }
    }

    /// Takes what the other machines have found.
    pub fn catch_up(&self) {
        for file in self.shared.iter().flat_map(|(folder, _)| entries(folder)) {
            let cost = file.file_name().and_then(|name| name.to_str()?.parse::<i64>().ok());
            if cost.is_some_and(|cost| self.cost().is_none_or(|own| cost < own)) {
                let _ = journal::scan(&file, |line: Line| {
                    let solution = line.fact.solution.and_then(|it| it.as_solution(&self.program));
                    solution.inspect(|solution| self.offer(solution));
                    Ok(())
                });
            }
        }
    }
}
