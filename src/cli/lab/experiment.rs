//! `gridproof experiment`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use gridproof_puzzle::text::counted;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::{Exit, Refusal, interrupt, output};
use crate::lab::experiment::{Experiment, Folder, Progress, Runner, Venue, run_task};
use crate::lab::report::{self, Results};

pub(super) const EXAMPLES: &str = "Examples:
  gridproof experiment run experiments/quick.toml --out results/quick --jobs 2
  gridproof experiment report results/quick";

#[derive(clap::Subcommand)]
pub(in crate::cli) enum Command {
    /// Run what an experiment file asks for and its folder does not hold yet
    #[command(after_help = EXAMPLES)]
    Run(RunArgs),
    /// Write report.html, results.csv and the plots of an experiment's folder
    #[command(after_help = EXAMPLES)]
    Report {
        /// The folder that `experiment run` wrote
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Include the runs of earlier versions of the experiment file
        #[arg(long)]
        all: bool,
    },
    /// One task of a Slurm job array
    #[command(hide = true)]
    Task { folder: PathBuf, array: String, runs_per_task: usize, task: usize },
}

#[derive(clap::Args)]
pub(in crate::cli) struct RunArgs {
    /// The experiment
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,

    /// The folder for the results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// How many runs at a time
    #[arg(long, short, value_name = "N", default_value = "1", conflicts_with = "slurm")]
    jobs: NonZero<u16>,

    /// Submit the runs as Slurm job arrays, and wait for them
    #[arg(long)]
    slurm: bool,

    /// Return once the jobs are submitted
    #[arg(long, requires = "slurm")]
    no_wait: bool,
}

impl Command {
    pub fn run(self) -> Result<Exit, Refusal> {
        match self {
            Self::Run(args) => args.run(),
            Self::Report { folder, all } => write_report(&Folder::new(&folder), all),
            Self::Task { folder, array, runs_per_task, task } => {
                let (folder, progress) = (Folder::new(&folder), ProgressBar::hidden());
                let runner = Runner { folder: &folder, cancel: interrupt(), progress: &progress };
                run_task(&runner, &array, runs_per_task, task)?;
                Ok(if interrupt().is_cancelled() { Exit::Unproved } else { Exit::Done })
            }
        }
    }
}

impl RunArgs {
    fn run(self) -> Result<Exit, Refusal> {
        let (experiment, folder) = (Experiment::read(&self.file)?, Folder::new(&self.out));
        let style = ProgressStyle::with_template(
            "{wide_bar} {pos}/{len} runs, {elapsed}, about {eta} left",
        )?;
        let bar = ProgressBar::no_length().with_style(style);
        let runner = Runner { folder: &folder, cancel: interrupt(), progress: &bar };
        let venue = if self.slurm {
            Venue::Slurm { waits: !self.no_wait }
        } else {
            Venue::Here { jobs: self.jobs }
        };
        let plan = runner.run(&experiment, venue, &std::env::current_exe()?);
        bar.finish_and_clear();
        let Some(plan) = plan? else { return Ok(Exit::Unproved) };

        let results = Results::read(&folder, Some(&plan))?;
        output::print_all(report::summary(&results))?;
        if results.missing == 0 {
            output::say(format!(
                "All {} recorded. For the report: {}",
                counted(plan.runs.len(), "run"),
                report_command(&self.out)
            ));
        } else {
            output::say("The same command carries on from here.");
        }
        Ok(match results.missing {
            _ if results.has_conflicts() => Exit::CheckFailed,
            1.. if !self.no_wait => Exit::Unproved,
            _ => Exit::Done,
        })
    }
}

fn report_command(folder: &Path) -> String {
    shell_words::join(["gridproof", "experiment", "report", &folder.to_string_lossy()])
}

fn write_report(folder: &Folder, is_of_all: bool) -> Result<Exit, Refusal> {
    let results = Results::latest(folder, is_of_all)?;
    let page = report::write(folder, &results)?;
    output::print_all(report::summary(&results))?;
    output::say(format!("Wrote {}, with results.csv and plots/ beside it.", page.display()));
    Ok(if results.has_conflicts() { Exit::CheckFailed } else { Exit::Done })
}

impl Progress for ProgressBar {
    fn recorded(&self, done: usize, total: usize) {
        let is_first = self.length().is_none();
        self.set_length(total as u64);
        self.set_position(done as u64);
        if is_first {
            self.reset_eta();
            self.enable_steady_tick(Duration::from_secs(1));
        }
    }

    fn note(&self, text: &str) {
        self.suspend(|| output::say(text));
    }
}
