//! Runs a solver in a folder of its own, without a shell, and stops it at the limit.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::precision::{Magnitude, USUAL_TOLERANCE};
use super::verdict::{Run, least_conceivable_cost};
use super::{Dialect, Outside, answer};
use crate::engine::Request;
use crate::engine::child::{Supervised, excerpt};
use crate::export::{Export, Format};
use crate::program::{Limit, Program};

/// How long a solver has to print its best solution after the signal to stop.
const GRACE: Duration = Duration::from_millis(500);
const LONGEST_POLL: Duration = Duration::from_millis(10);
/// A solver that prints more than this is taken to be broken.
const LARGEST_OUTPUT: u64 = 1 << 28;

const OUTPUT: &str = "output";
const ERRORS: &str = "errors";
const SOLUTION: &str = "solution";
const IMPROVING: &str = "improving";

pub(super) fn solve(
    solver: &Outside,
    program: &Program,
    magnitude: Magnitude,
    request: &Request<'_>,
) -> io::Result<Run> {
    let definition = &solver.definition;
    let folder = tempfile::Builder::new().prefix("gridproof-").tempdir()?;
    let folder = folder.path();
    let format = match definition.dialect {
        Dialect::Competition(format) => format,
        Dialect::Highs | Dialect::Scip => Format::Lp,
    };
    let file = folder.join("program").with_extension(format.extension());
    Export::bare(program, *request).write(format, &mut File::create(&file)?)?;

    let seed = (request.seed % (1 << 31)).to_string();
    let mut command = Command::new(&solver.executable);
    for argument in &definition.arguments {
        command.arg(argument.replace("{seed}", &seed).replace("{file}", &file.to_string_lossy()));
    }
    // HiGHS answers no signal, and SCIP none during an LP, so they are also given the time limit.
    let clock = request.deadline.filter(|_| format == Format::Lp);
    let seconds = clock.map_or(1e20, |end| end.duration_since(Instant::now()).as_secs_f64());
    let mut stop_signal = libc::SIGTERM;
    match definition.dialect {
        Dialect::Competition(_) => {}
        Dialect::Highs => {
            fs::write(folder.join("options"), highs_options(&seed, seconds))?;
            command.current_dir(folder).args(["--options_file", "options", "program.lp"]);
            stop_signal = if clock.is_some() { 0 } else { libc::SIGTERM };
        }
        Dialect::Scip => {
            let tolerance = magnitude.scip_tolerance();
            let script = format!(
                "set randomization randomseedshift {seed} set limits gap 0 set limits time {seconds} \
                 set numerics feastol {tolerance:e} read program.lp optimize write solution {SOLUTION} quit"
            );
            command.current_dir(folder).args(["-c", &script]);
            stop_signal = libc::SIGINT;
        }
    }
    let (exit, stopped) = supervise(&mut command, folder, request, stop_signal)?;

    let read = |name| fs::read(folder.join(name)).unwrap_or_default();
    let (output, num_vars) = (read(OUTPUT), program.num_vars());
    let is_maxsat = matches!(format, Format::Wcnf | Format::Wcnf2022);
    let answer = match definition.dialect {
        Dialect::Competition(_) => answer::competition(&output, num_vars, is_maxsat),
        Dialect::Scip => answer::scip(&read(SOLUTION), &output, num_vars),
        Dialect::Highs => {
            let name = if exit.success() { SOLUTION } else { IMPROVING };
            answer::highs(&read(name), &output, num_vars)
        }
    };
    let offset = if is_maxsat { least_conceivable_cost(program) } else { 0 };
    let may_round = matches!(definition.dialect, Dialect::Highs)
        && magnitude.largest_sum() * USUAL_TOLERANCE > 0.1;
    let last_words = last_line(&read(ERRORS)).or_else(|| last_line(&output)).unwrap_or_default();
    Ok(Run { answer, exit, stopped, had_a_clock: clock.is_some(), offset, may_round, last_words })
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

/// How the command ended, and the limit that ended it.
fn supervise(
    command: &mut Command,
    folder: &Path,
    request: &Request<'_>,
    stop_signal: libc::c_int,
) -> io::Result<(ExitStatus, Option<Limit>)> {
    let (output, errors) = (File::create(folder.join(OUTPUT))?, File::create(folder.join(ERRORS))?);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(errors.try_clone()?);
    let mut child = Supervised::start(command)?;
    let started = Instant::now();
    let mut stopped: Option<(Limit, Instant)> = None;
    while !child.has_exited() && stopped.is_none_or(|(_, since)| since.elapsed() < GRACE) {
        if output.metadata()?.len() + errors.metadata()?.len() > LARGEST_OUTPUT {
            return Err(io::Error::other("it printed more than 256 MiB"));
        }
        if stopped.is_none()
            && let Some(limit) = child.limit_reached(request)
        {
            child.signal(stop_signal);
            stopped = Some((limit, Instant::now()));
        }
        std::thread::sleep((started.elapsed() / 20).clamp(LONGEST_POLL / 50, LONGEST_POLL));
    }
    Ok((child.finish()?, stopped.map(|(limit, _)| limit)))
}

/// The solver's name and version: the first three words of `--version`, less the word "version".
pub(super) fn version(executable: &Path) -> Option<String> {
    let folder = tempfile::tempdir().ok()?;
    let deadline = Some(Instant::now() + Duration::from_secs(5));
    let request = Request { deadline, ..Request::default() };
    let mut command = Command::new(executable);
    supervise(command.arg("--version"), folder.path(), &request, libc::SIGKILL).ok()?;
    let output = excerpt(&fs::read(folder.path().join(OUTPUT)).ok()?);
    let words: Vec<&str> = output.split_whitespace().take(3).filter(|&w| w != "version").collect();
    (!words.is_empty()).then(|| words.join(" "))
}
