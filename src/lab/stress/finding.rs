//! A failure as its user gets it: a file, and the commands that replay it.

use std::path::Path;

use gridproof_puzzle::board::InputFormat;
use gridproof_puzzle::text::{counted, printable};

use super::{Failure, Fault, Settings, Trial, engines};
use crate::lab::{Result, hash, write_whole};

pub(crate) struct Finding {
    pub(super) trial: Trial,
    pub(super) failure: Failure,
    /// The rows and columns before shrinking.
    pub(super) first: (usize, usize),
    /// Shrinking came to its end.
    pub(super) is_minimal: bool,
}

impl Finding {
    fn is_of_engines(&self) -> bool {
        matches!(self.failure.fault, Fault::Disagreement | Fault::EngineFailure)
    }

    fn input(&self) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.trial.input(InputFormat::Judge)?).into_owned())
    }

    /// What went wrong, on which input.
    pub fn describe(&self) -> Result<String> {
        let what = match self.failure.fault {
            Fault::Disagreement => "The engines disagree",
            Fault::EngineFailure => "An engine fails",
            Fault::WrongAnswer => "Wrong answer",
            Fault::Crash => "Crash",
            Fault::Hang => "Hang",
        };
        let (rows, cols) = self.first;
        let on = match &self.trial.boards[..] {
            [board] if (board.rows(), board.cols()) == self.first => {
                format!("this {rows}x{cols} board")
            }
            [board] => {
                format!("this {}x{} board (shrunk from {rows}x{cols})", board.rows(), board.cols())
            }
            boards => format!("these {} in one file", counted(boards.len(), "board")),
        };
        let model = self.trial.name.as_deref().unwrap_or("a random model");
        let mut text = format!("{what} on {on}, for {}:\n\n{}\n", printable(model), self.input()?);
        let details = self.failure.details.iter().flat_map(|detail| detail.lines());
        text.extend(details.map(|line| printable(line) + "\n"));
        if !self.is_minimal {
            text += "The search ended before shrinking did.\n";
        }
        Ok(text)
    }

    /// Saves the input, and a random model with it, and says how to replay them.
    pub fn save(&self, folder: &Path, settings: &Settings) -> Result<String> {
        let (trial, input) = (&self.trial, self.input()?);
        let stem = trial
            .name
            .as_deref()
            .and_then(|name| Path::new(name).file_stem())
            .unwrap_or("random".as_ref());
        // Named after its contents, a finding never overwrites another.
        let name = format!(
            "stress-{}-{}",
            stem.display(),
            &hash(&format!("{}{input}", trial.model.source()))[..8]
        );
        let (boards, random_model) =
            (folder.join(format!("{name}.in")), folder.join(format!("{name}.gp")));
        write_whole(&boards, &input)?;
        if trial.name.is_none() {
            write_whole(&random_model, trial.model.source())?;
        }
        let (boards, random_model) =
            (boards.display().to_string(), random_model.display().to_string());
        let mut solve = vec![
            "gridproof".to_owned(),
            "solve".into(),
            trial.name.clone().unwrap_or(random_model),
            boards.clone(),
        ];
        solve.extend(engines::options(trial, settings));
        if trial.model.read_boards(input.as_bytes()).any(|board| board.is_err()) {
            solve.push(format!(
                "--input={}",
                if trial.model.layout.is_some() { "judge" } else { "stored" }
            ));
        }
        let mut replays = Vec::new();
        if let Some(command) = settings.against.as_ref().filter(|_| !self.is_of_engines()) {
            replays.push(format!(
                "{} < {}",
                shell_words::join(command),
                shell_words::quote(&boards)
            ));
            solve.extend(["--format".into(), "judge".into()]);
        }
        replays.push(shell_words::join(solve));
        Ok(format!("Saved as {boards}. To replay it:\n  {}\n", replays.join("\n  ")))
    }
}
