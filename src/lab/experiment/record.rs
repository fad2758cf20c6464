//! One line of `results.jsonl`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use gridproof_host::batch::journal::Entry;
use gridproof_puzzle::check::Status;
use serde::{Deserialize, Serialize};

use super::plan::{Case, Direction, Setup};
use crate::Progress;

/// The bits of the time limit, which sort as it does, the megabytes and the threads.
pub(crate) type Limits = (u64, u32, u32);

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Outcome {
    /// With a proved answer, within the limits.
    Solved,
    Timeout,
    Memout,
    Crash,
    /// The engine does not take this program, or it is past a stated size limit.
    Declined,
    /// The referee refused the solution, or the checker the certificate.
    Wrong,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    pub format: u32,
    pub run: String,
    #[serde(flatten)]
    pub case: Case,
    #[serde(flatten)]
    pub setup: Setup,
    pub outcome: Outcome,
    pub status: Status,
    pub value: Option<i64>,
    pub bound: Option<i64>,
    pub certified: bool,
    pub message: Option<String>,
    pub ground_seconds: Option<f64>,
    pub solve_seconds: Option<f64>,
    /// Of the whole child process, like the two that follow.
    pub wall_seconds: f64,
    pub cpu_seconds: f64,
    pub peak_memory_bytes: Option<u64>,
    pub stats: BTreeMap<String, u64>,
    pub trace: Vec<Progress>,
    /// Of gridproof.
    pub version: String,
    pub backend: Option<String>,
    pub machine: Machine,
    /// Another run shows that this one is wrong. A report finds that out anew each time.
    #[serde(skip)]
    pub is_refuted: bool,
}

impl Record {
    /// The outcome in the light of the time limit and of the other runs.
    pub fn verdict(&self) -> Outcome {
        match self.outcome {
            _ if self.is_refuted => Outcome::Wrong,
            Outcome::Solved if self.seconds() > self.setup.time_limit => Outcome::Timeout,
            outcome => outcome,
        }
    }

    /// Its message, or why its answer does not count.
    pub fn remark(&self) -> Option<&str> {
        self.message.as_deref().or(match self.verdict() {
            Outcome::Wrong if self.outcome != Outcome::Wrong => Some("a solution contradicts it"),
            Outcome::Timeout if self.status.is_proved() => Some("it ended past its time limit"),
            _ => None,
        })
    }

    /// What it says, in a few words. Without an objective, value and bound say nothing.
    pub fn claim(&self) -> String {
        match (self.case.goal, self.value) {
            (Direction::Satisfy, Some(_)) => "solved".into(),
            (Direction::Satisfy, None) => self.status.name().into(),
            _ => crate::lab::answer::claim(self.status, self.value, self.bound),
        }
    }

    /// What two runs must share for their times to be compared.
    pub fn limits(&self) -> Limits {
        (self.setup.time_limit.to_bits(), self.setup.memory_limit_mb, self.setup.threads)
    }

    /// The time that the limit applies to and the report compares.
    pub fn seconds(&self) -> f64 {
        let ground = self.ground_seconds.unwrap_or(0.0);
        self.solve_seconds.map_or(self.wall_seconds, |solve| ground + solve)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Machine {
    pub host: String,
    pub cpu: Option<String>,
    pub cores: usize,
    pub os: String,
}

impl Machine {
    pub(super) fn this() -> Self {
        static THIS: LazyLock<Machine> = LazyLock::new(|| {
            let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
            let model = processors.lines().find(|line| line.starts_with("model name"));
            Machine {
                host: host_name(),
                cpu: model
                    .and_then(|line| line.split_once(':'))
                    .map(|(_, name)| name.trim().into()),
                cores: std::thread::available_parallelism().map_or(1, usize::from),
                os: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            }
        });
        THIS.clone()
    }
}

fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

impl Entry for Record {
    const FORMAT: u32 = super::FORMAT;

    fn is_sound(&self) -> bool {
        self.format == Self::FORMAT
    }

    fn key(&self) -> &str {
        &self.run
    }
}
