//! `gridproof stress`.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use gridproof_puzzle::model::Model;
use gridproof_puzzle::text::counted;
use indicatif::{ProgressBar, ProgressStyle};

use crate::cli::puzzle::{TileArgs, parse_setting};
use crate::cli::{Exit, Refusal, interrupt, load_model, output};
use crate::engine;
use crate::frontend::parse_seconds;
use crate::generate::obstacle;
use crate::lab::stress::{BoardCounts, Settings, Subject, Subjects, search};

const DEFAULT_BOARDS: usize = 5000;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof stress firenet --boards 1000
  gridproof stress lights --against ./a.out --max-open 15
  gridproof stress --all-models --random-models --time-limit 60")]
pub(in crate::cli) struct Args {
    /// An embedded model's name (see `gridproof models`), or the path of a .gp file
    #[arg(value_name = "MODEL", required_unless_present_any = ["all_models", "random_models"])]
    model: Option<String>,

    /// Change a parameter of the model, which is otherwise varied
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = parse_setting, requires = "model")]
    settings: Vec<(String, i64)>,

    #[command(flatten)]
    tiles: TileArgs,

    /// Test every embedded model whose boards can be generated
    #[arg(long, conflicts_with_all = ["model", "against"])]
    all_models: bool,

    /// Test random models
    #[arg(long, conflicts_with = "against")]
    random_models: bool,

    /// Test this program through the contest's input and output; it is run without a shell
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,

    /// The same seed gives the same boards
    #[arg(long, default_value_t = 1)]
    seed: u64,

    /// How many boards to try [default: 5000, or with --time-limit as many as fit]
    #[arg(long, value_name = "N")]
    boards: Option<NonZero<usize>>,

    /// The most rows, and the most columns
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..=1000))]
    max_size: u16,

    /// The most cells that can take a piece
    #[arg(long, value_name = "N")]
    max_open: Option<usize>,

    /// The time for the whole search [default: none]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time_limit: Option<Duration>,

    /// The engines to compare, or with --against to take the right answers from
    #[arg(long, value_name = "all|NAME,…", value_delimiter = ',', default_value = "all")]
    engine: Vec<String>,

    /// The engines' time for one board
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "2")]
    board_limit: Duration,

    /// After this long on one input, the program under test hangs
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "2")]
    hang_limit: Duration,

    /// Put no more boards than this in one input [default: 256, or 1 if the contest's file holds one]
    #[arg(long, value_name = "N")]
    batch: Option<NonZero<usize>>,

    /// The folder in which a finding is saved
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Exit, Refusal> {
        let (subjects, settings) = (self.subjects()?, self.search_settings()?);
        let bar = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{spinner} {msg}, {elapsed}")?);
        bar.set_message("starting");
        bar.enable_steady_tick(Duration::from_millis(250));
        let searched =
            search(&subjects, &settings, interrupt(), &|counts| bar.set_message(describe(counts)));
        bar.finish_and_clear();
        match searched? {
            (_, Some(finding)) => {
                output::print_all(finding.describe()?)?;
                output::print_all(format!("\n{}", finding.save(&self.out, &settings)?))?;
                Ok(Exit::CheckFailed)
            }
            (counts @ BoardCounts { passed: 0, .. }, None) => {
                output::say(format!("error: nothing was tested: {}", describe(counts)));
                Ok(Exit::Unproved)
            }
            (counts, None) => output::print_all(format!("No finding: {}.\n", describe(counts))),
        }
    }

    fn subjects(&self) -> Result<Subjects, Refusal> {
        let embedded = Model::embedded_names().filter(|_| self.all_models).map(str::to_owned);
        let subject = |name: String| {
            let mut model = load_model(&name)?;
            self.tiles.apply(&mut model)?;
            self.settings.iter().try_for_each(|(name, value)| model.set(name, *value))?;
            Ok(Subject { name, model, settings: self.settings.clone() })
        };
        let named = self.model.clone().into_iter().chain(embedded).map(subject);
        let mut named: Vec<_> = named.collect::<Result<_, Refusal>>()?;
        named.retain(|subject| !self.all_models || obstacle(&subject.model).is_none());
        Ok(Subjects { named, with_random_models: self.random_models })
    }

    fn search_settings(&self) -> Result<Settings, Refusal> {
        for spec in self.engine.iter().filter(|spec| *spec != "all") {
            engine::by_name(spec.trim())?;
        }
        let against = self.against.as_deref().map(shell_words::split).transpose();
        let against = against.map_err(|cause| format!("--against: {cause}"))?;
        match &against {
            Some(words) if words.is_empty() => return Err("--against needs a command".into()),
            None if self.engine.len() == 1 && self.engine[0] != "all" => {
                return Err(format!(
                    "one engine has nothing to disagree with; try `--engine all,{}`",
                    self.engine[0]
                )
                .into());
            }
            _ => {}
        }
        let unbounded = self.time_limit.map(|_| usize::MAX);
        Ok(Settings {
            seed: self.seed,
            boards: self.boards.map(NonZero::get).or(unbounded).unwrap_or(DEFAULT_BOARDS),
            max_size: self.max_size.into(),
            max_open: self.max_open,
            time_limit: self.time_limit,
            engines: self.engine.join(","),
            board_limit: self.board_limit,
            against,
            hang_limit: self.hang_limit,
            batch: self.batch.map(NonZero::get),
        })
    }
}

fn describe(BoardCounts { passed, skipped }: BoardCounts) -> String {
    let skips = format!(", {} skipped for want of a proved answer", counted(skipped, "board"));
    format!("{} passed{}", counted(passed, "board"), if skipped > 0 { &skips } else { "" })
}
