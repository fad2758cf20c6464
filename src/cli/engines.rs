//! The arguments that choose engines and limit them.

use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use super::{Refusal, interrupt};
use crate::engine::Isolation;
use crate::frontend::{EngineChoice, parse_memory, parse_seconds, race_of};
use crate::solve::Solver;
use crate::{Model, Settings};

#[derive(clap::Args)]
pub(crate) struct LimitArgs {
    /// The time for each board, grounding included [default: none]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,

    /// The memory for a board's program and for each engine, in megabytes or with a unit as in `2G`
    #[arg(long, value_name = "MB", value_parser = parse_memory, default_value = "4096")]
    pub memory_limit: usize,
}

impl LimitArgs {
    /// For work that runs no engine.
    pub fn solver(&self, model: Arc<Model>) -> Solver {
        let Self { time_limit, memory_limit } = *self;
        let (cancel, none) = (interrupt().clone(), Settings::with_engines(Vec::new()));
        let isolation = isolation().unwrap_or_default();
        Solver::new(model, Settings { time_limit, memory_limit, cancel, isolation, ..none })
    }
}

#[derive(clap::Args)]
pub(crate) struct EngineArgs {
    /// `all` races the built-in engines and checks the answer; `auto` is the fastest way to one proof, unchecked; or
    /// name engines, with options as in `sat,backtrack:symmetry=off`
    #[arg(long, value_name = "all|auto|NAME,…", value_delimiter = ',', default_value = "all")]
    pub engine: Vec<String>,

    #[command(flatten)]
    pub limits: LimitArgs,

    /// With `all`, how long the others, and any certificate, may go on after the first proof [default: 2 for the others and 10 for a certificate, or longer after a slow proof]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub patience: Option<Duration>,

    /// Threads for boards side by side, or for the search on a lone board [default: all cores]
    #[arg(long, value_name = "N")]
    pub threads: Option<NonZero<u16>>,

    /// Seed the engines' random choices
    #[arg(long, value_name = "SEED", default_value_t = 0)]
    pub seed: u64,

    /// Permute the variables and rows by this seed before the engines see them
    #[arg(long, value_name = "SEED")]
    pub shuffle: Option<u64>,
}

impl EngineArgs {
    pub fn settings(&self) -> Result<Settings, Refusal> {
        let choices = Vec::from_iter(self.engine.iter().cloned().map(EngineChoice::Named));
        let race = race_of(&choices, isolation()?, self.patience)?;
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Settings {
            time_limit: self.limits.time_limit,
            memory_limit: self.limits.memory_limit,
            threads: self.threads.map_or_else(cores, |threads| threads.get().into()),
            seed: self.seed,
            shuffle: self.shuffle,
            ..race
        })
    }
}

/// Through the running program.
pub(super) fn isolation() -> Result<Isolation, Refusal> {
    // On Linux this is the running executable even if its file has been replaced since.
    let executable =
        if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
    Ok(Isolation::through(executable))
}
