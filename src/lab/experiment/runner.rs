//! Runs what a plan holds and its folder does not, several at a time.

use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use gridproof_host::batch::journal::Journal;
use gridproof_host::batch::{Client, Writer};
use gridproof_puzzle::text::printable;

use super::execute::execute;
use super::sweep::Sweep;
use super::{Experiment, Folder, Plan, Record};
use crate::engine::Cancel;
use crate::lab::Result;

/// Hears how the work goes.
pub(crate) trait Progress {
    fn recorded(&self, done: usize, total: usize);
    fn note(&self, text: &str);
}

/// Where an experiment's runs are made.
#[derive(Clone, Copy)]
pub enum Venue {
    /// On this machine.
    Here {
        /// How many at a time.
        jobs: NonZero<u16>,
    },
    /// As job arrays.
    Slurm {
        /// Whether to wait for them.
        waits: bool,
    },
}

pub(crate) struct Runner<'a> {
    pub folder: &'a Folder,
    pub cancel: &'a Cancel,
    pub progress: &'a dyn Progress,
}

impl Runner<'_> {
    /// `program` is the gridproof binary, which makes each run. None if it was interrupted before it could start.
    pub fn run(
        &self,
        experiment: &Experiment,
        venue: Venue,
        program: &Path,
    ) -> Result<Option<Plan>> {
        match venue {
            Venue::Here { jobs } => {
                let Some((plan, mut writer)) = self.prepare(experiment)? else { return Ok(None) };
                self.work(&plan, &mut writer.results, jobs.get().into(), program)?;
                Ok(Some(plan))
            }
            Venue::Slurm { waits } => self.work_on_cluster(experiment, program, waits),
        }
    }

    pub(super) fn prepare(
        &self,
        experiment: &Experiment,
    ) -> Result<Option<(Plan, Writer<Record>)>> {
        let mut sweep = Sweep::new(experiment)?;
        sweep
            .warnings
            .iter()
            .for_each(|warning| self.progress.note(&format!("warning: {warning}")));
        let Some(writer) = self.client().wait_for_folder(None)? else { return Ok(None) };
        sweep.adopt_stored_cases(self.folder, self.cancel)?;
        if self.cancel.is_cancelled() {
            return Ok(None);
        }
        let plan = sweep.save(self.folder)?;
        plan.assumptions.iter().for_each(|text| self.progress.note(&printable(text)));
        let done = plan.runs.len() - plan.missing(&writer.results).len();
        if done > 0 {
            self.progress.note(&format!("{done} of {} runs are recorded already", plan.runs.len()));
        }
        Ok(Some((plan, writer)))
    }

    pub(super) fn client(&self) -> Client<'_> {
        Client::new(self.folder, self.cancel, |text| self.progress.note(text))
    }

    /// Adds the missing runs to the journal, and stops at the first that cannot be recorded.
    pub(super) fn work(
        &self,
        plan: &Plan,
        journal: &mut Journal<Record>,
        jobs: usize,
        program: &Path,
    ) -> Result<()> {
        let (runs, missing) = (&plan.runs, plan.missing(journal));
        let mut done = runs.len() - missing.len();
        self.progress.recorded(done, runs.len());
        let (folder, stop) = (self.folder, self.cancel.child());
        let next = AtomicUsize::new(0);
        let (sender, finished) = mpsc::sync_channel(0);
        std::thread::scope(|scope| {
            for sender in vec![sender; jobs.min(missing.len())] {
                let (missing, next, stop) = (&missing, &next, &stop);
                scope.spawn(move || {
                    while let Some(run) = missing.get(next.fetch_add(1, Ordering::Relaxed)) {
                        if stop.is_cancelled()
                            || sender.send(execute(program, folder, plan, run, stop)).is_err()
                        {
                            break;
                        }
                    }
                });
            }
            let recorded: Result<()> =
                finished.into_iter().filter_map(Result::transpose).try_for_each(|record| {
                    journal.append(&record?)?;
                    done += 1;
                    self.progress.recorded(done, runs.len());
                    Ok(())
                });
            stop.cancel();
            recorded
        })?;
        journal.sync()
    }
}
