//! Runs a solver in a folder of its own, without a shell, and stops it at the limit.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use gridproof_program::{Program, Request};

use super::precision::{Magnitude, USUAL_TOLERANCE};
use super::verdict::{Transcript, least_conceivable_cost};
use super::{Dialect, Outside, answer};
use crate::export::{Export, Format};
use crate::supervisor::{self, End, Signal, Supervision, excerpt};

/// How long a solver has to print its best solution after the signal to stop.
const GRACE: Duration = Duration::from_millis(500);

const SOLUTION: &str = "solution";
const IMPROVING: &str = "improving";

pub(super) fn solve(
    solver: &Outside,
    program: &Program,
    magnitude: Magnitude,
    request: &Request<'_>,
) -> io::Result<Transcript> {
    let definition = &solver.definition;
    let folder = tempfile::Builder::new().prefix("gridproof-").tempdir()?;
    let folder = folder.path();
    let format = match definition.dialect {
        Dialect::Competition(format) => format,
        Dialect::CpSat => Format::Opb,
        Dialect::Highs | Dialect::Scip => Format::Lp,
    };
    let file = folder.join("program").with_extension(format.extension());
    Export::bare(program, *request).write(format, &mut File::create(&file)?)?;

    let seed = (request.seed % (1 << 31)).to_string();
    let mut command = Command::new(&solver.executable);
    for argument in &definition.arguments {
        let argument =
            argument.replace("{seed}", &seed).replace("{threads}", &request.threads.to_string());
        command.arg(argument.replace("{file}", &file.to_string_lossy()));
    }
    // HiGHS answers no signal, and SCIP none during an LP, so they are also given the time limit.
    let clock = request.deadline.filter(|_| format == Format::Lp);
    let seconds = clock.map_or(1e20, |end| end.duration_since(Instant::now()).as_secs_f64());
    let mut stop_signal = Some(Signal::TERM);
    match definition.dialect {
        Dialect::Competition(_) => {}
        Dialect::CpSat => stop_signal = Some(Signal::INT),
        Dialect::Highs => {
            fs::write(folder.join("options"), highs_options(&seed, seconds))?;
            command.current_dir(folder).args(["--options_file", "options", "program.lp"]);
            stop_signal = stop_signal.filter(|_| clock.is_none());
        }
        Dialect::Scip => {
            let tolerance = magnitude.scip_tolerance();
            let script = format!(
                "set randomization randomseedshift {seed} set limits gap 0 set limits time {seconds} \
                 set numerics feastol {tolerance:e} read program.lp optimize write solution {SOLUTION} quit"
            );
            command.current_dir(folder).args(["-c", &script]);
            stop_signal = Some(Signal::INT);
        }
    }
    let supervision = Supervision { stop_signal, grace: GRACE, ..Supervision::of(request) };
    let finished = supervisor::run(command, Stdio::null(), supervision)?;
    if finished.end == End::TooMuchOutput {
        return Err(io::Error::other("it printed more than 256 MiB"));
    }
    let (exit, stopped) = (finished.status, finished.limit());

    let read = |name| fs::read(folder.join(name)).unwrap_or_default();
    let (output, num_vars) = (finished.stdout, program.num_vars());
    let is_maxsat = matches!(format, Format::Wcnf | Format::Wcnf2022);
    let answer = match definition.dialect {
        Dialect::Competition(_) => answer::competition(&output, num_vars, is_maxsat),
        Dialect::CpSat => answer::cp_sat(&output, num_vars),
        Dialect::Scip => answer::scip(&read(SOLUTION), &output, num_vars),
        Dialect::Highs => {
            let name = if exit.success() { SOLUTION } else { IMPROVING };
            answer::highs(&read(name), &output, num_vars)
        }
    };
    let offset = if is_maxsat { least_conceivable_cost(program) } else { 0 };
    let may_round = matches!(definition.dialect, Dialect::Highs)
        && magnitude.largest_sum() * USUAL_TOLERANCE > 0.1;
    let last_words =
        last_line(finished.stderr.as_bytes()).or_else(|| last_line(&output)).unwrap_or_default();
    Ok(Transcript {
        answer,
        exit,
        stopped,
        had_a_clock: clock.is_some(),
        offset,
        may_round,
        last_words,
    })
}

fn highs_options(seed: &str, seconds: f64) -> String {
    format!(
        "mip_rel_gap = 0\nthreads = 1\nrandom_seed = {seed}\ntime_limit = {seconds}\n\
         write_solution_to_file = true\nsolution_file = {SOLUTION}\n\
         mip_improving_solution_save = true\nmip_improving_solution_file = {IMPROVING}\n"
    )
}

fn last_line(bytes: &[u8]) -> Option<String> {
    bytes.rsplit(|&byte| byte == b'\n').map(excerpt).find(|line| !line.is_empty())
}

/// The solver's name and version: the first three words of `--version`, less the word "version".
pub(super) fn version(executable: &Path) -> Option<String> {
    let deadline = Some(Instant::now() + Duration::from_secs(5));
    let request = Request::default().with_deadline(deadline);
    let mut command = Command::new(executable);
    command.arg("--version");
    let output =
        excerpt(&supervisor::run(command, Stdio::null(), Supervision::of(&request)).ok()?.stdout);
    let words: Vec<&str> = output.split_whitespace().take(3).filter(|&w| w != "version").collect();
    (!words.is_empty()).then(|| words.join(" "))
}
