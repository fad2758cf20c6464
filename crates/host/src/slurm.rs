//! Slurm's own commands.

use std::collections::HashSet;
use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use gridproof_program::Request;
use tempfile::NamedTempFile;

const POLL: Duration = Duration::from_millis(5);
/// `sbatch` says this when the controller has no room for the job, and then blocks for minutes.
const RETRYING: &str = "sleeping and retrying";

/// A command of Slurm's could not be run, or failed.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct SlurmError {
    pub cause: Cause,
    message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The caller's limits came first.
    Stopped,
    /// The controller has no room for so many more jobs, as at its `MaxJobCount`. That passes by itself.
    Full,
    /// A user or an account may not have so many jobs in the queue.
    TooManyJobs,
    /// The job asks for more time than it may have.
    TooLong,
    Other,
}

impl Cause {
    fn of(complaint: &str) -> Self {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
        // This sentence ends every refusal by a policy. The line that names the limit is missing in old versions.
        let is_unnamed = says(&["job submit limit"]) && !says(&["error: QOS", "error: Assoc"]);
        if says(&[RETRYING, "temporarily unavailable"]) {
            Self::Full
        } else if says(&["MaxWall", "time limit is invalid"]) {
            Self::TooLong
        } else if says(&["MaxSubmit", "GrpSubmit"]) || is_unnamed {
            Self::TooManyJobs
        } else {
            Self::Other
        }
    }

    fn error(self, message: String) -> SlurmError {
        SlurmError { cause: self, message }
    }
}

type Result<T> = std::result::Result<T, SlurmError>;

fn no_temporary_file(cause: io::Error) -> SlurmError {
    Cause::Other.error(format!("cannot write a temporary file: {cause}"))
}

fn call(
    program: &str,
    arguments: &[impl AsRef<std::ffi::OsStr>],
    stdin: Stdio,
    limits: &Request<'_>,
) -> Result<String> {
    let mut command = Command::new(program);
    // These would hide jobs from the queue, and have their runs submitted again.
    for filter in ["ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "STATES", "USERS"] {
        command.env_remove(format!("SQUEUE_{filter}"));
    }
    let capture = || NamedTempFile::new().and_then(|file| Ok((file.reopen()?, file)));
    let (to_out, out) = capture().map_err(no_temporary_file)?;
    let (to_err, err) = capture().map_err(no_temporary_file)?;
    let read =
        |file| String::from_utf8_lossy(&std::fs::read(file).unwrap_or_default()).into_owned();
    let cannot_run = |cause| {
        Cause::Other.error(format!(
            "cannot run `{program}`: {cause}; `--slurm` needs a machine of the cluster"
        ))
    };
    command.args(arguments).stdin(stdin).stdout(to_out).stderr(to_err);
    let mut child = command.spawn().map_err(cannot_run)?;
    let status = loop {
        if let Some(status) = child.try_wait().map_err(cannot_run)? {
            break status;
        }
        if limits.should_stop() || read(&err).contains(RETRYING) {
            let _ = child.kill();
        }
        std::thread::sleep(POLL);
    };
    if status.success() {
        return Ok(read(&out));
    }
    let complaint = read(&err);
    let cause = if limits.should_stop() { Cause::Stopped } else { Cause::of(&complaint) };
    Err(cause.error(format!("`{program}` failed: {}", complaint.trim())))
}

/// Puts a question to a cluster, or to this machine's own.
fn ask(
    program: &str,
    cluster: Option<&str>,
    question: &[&str],
    limits: &Request<'_>,
) -> Result<String> {
    let cluster = cluster.map(|name| format!("--clusters={name}"));
    let arguments: Vec<_> =
        cluster.as_deref().into_iter().chain(question.iter().copied()).collect();
    call(program, &arguments, Stdio::null(), limits)
}

/// The most tasks that one array may have.
pub fn array_size(cluster: Option<&str>, limits: &Request<'_>) -> Result<usize> {
    let size = array_size_in(&ask("scontrol", cluster, &["show", "config"], limits)?);
    size.filter(|&size| size > 0)
        .ok_or_else(|| Cause::Other.error("this cluster takes no job arrays".into()))
}

fn array_size_in(config: &str) -> Option<usize> {
    let number_after = |key: &str| {
        let rest = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|next: char| !next.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(number_after).min()
}

/// The least `MaxTime` of these partitions, which are between commas, or that of the default one. A job that asks for
/// more may be accepted, and then waits for ever. `None` if there is no limit, or the cluster does not tell.
pub fn time_limit(
    cluster: Option<&str>,
    partitions: Option<&str>,
    limits: &Request<'_>,
) -> Option<Duration> {
    let question = ["--all", "--oneliner", "show", "partition"];
    time_limit_in(&ask("scontrol", cluster, &question, limits).ok()?, partitions)
}

fn time_limit_in(listing: &str, partitions: Option<&str>) -> Option<Duration> {
    let limit = |line: &str| {
        let field = |key| line.split_whitespace().find_map(|word| word.strip_prefix(key));
        let is_meant = match partitions {
            Some(names) => names.split(',').any(|name| field("PartitionName=") == Some(name)),
            None => field("Default=") == Some("YES"),
        };
        parse_time(field("MaxTime=").filter(|_| is_meant)?)
    };
    listing.lines().filter_map(limit).min()
}

/// A time in any form that `sbatch --time` takes, rounded up to minutes as there. `None` if it sets no limit.
pub fn parse_time(text: &str) -> Option<Duration> {
    let (days, clock) = text.split_once('-').map_or((None, text), |(days, it)| (Some(days), it));
    let numbers = days.into_iter().chain(clock.split(':')).map(|it| it.parse::<u32>().ok());
    let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
    let units: &[u64] = match (days, numbers.len()) {
        (Some(_), ..=4) => &[86_400, 3600, 60, 1],
        (None, 3) => &[3600, 60, 1],
        (None, ..=2) => &[60, 1],
        _ => return None,
    };
    let seconds: u64 = numbers.iter().zip(units).map(|(&it, unit)| u64::from(it) * unit).sum();
    (seconds > 0).then(|| Duration::from_mins(seconds.div_ceil(60)))
}

/// The names of the jobs that are waiting or running.
pub fn queued_jobs(cluster: Option<&str>, limits: &Request<'_>) -> Result<HashSet<String>> {
    let names = ask("squeue", cluster, &["--noheader", "--all", "--format=%j"], limits)?;
    // A cluster that is asked by name heads its jobs with that.
    let names = names.lines().filter(|line| !line.starts_with("CLUSTER: "));
    Ok(names.map(|name| name.trim().to_owned()).collect())
}

/// Ends the jobs of this name.
pub fn cancel(cluster: Option<&str>, name: &str) -> Result<()> {
    ask("scancel", cluster, &["--quiet", &format!("--name={name}")], &Request::default()).map(drop)
}

/// Returns the job's number, and its cluster if that is not this machine's own.
pub fn submit(
    options: &[String],
    script: &str,
    limits: &Request<'_>,
) -> Result<(String, Option<String>)> {
    let buffered = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(script.as_bytes())?;
        file.rewind().map(|()| file)
    };
    let script = buffered().map_err(no_temporary_file)?;
    let options = [options, &["--parsable".into()]].concat();
    let printed = call("sbatch", &options, script.into(), limits)?;
    // A site's wrapper may print more.
    let line = printed.lines().rfind(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    let mut parts = line.unwrap_or(&printed).trim().split(';').map(str::to_owned);
    Ok((parts.next().unwrap_or_default(), parts.next().filter(|name| !name.is_empty())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lower_of_the_two_array_limits_counts() {
        let plain = "MailProg = /bin/mail\nMaxArraySize            = 1001\nMaxJobCount = 10\n";
        assert_eq!(array_size_in(plain), Some(1001));
        let capped = format!("{plain}SchedulerParameters = defer,max_array_tasks=50,bf_window=9\n");
        assert_eq!(array_size_in(&capped), Some(50));
    }

    #[test]
    fn times_are_read_as_sbatch_reads_them() {
        let minutes = |text| parse_time(text).map(|time| time.as_secs() / 60);
        let times = ["90", "1:30", "2:03:00", "1-2", "1-2:03", "2-00:00:01"];
        assert_eq!(times.map(minutes), [90, 2, 123, 1560, 1563, 2881].map(Some));
        assert_eq!(["0", "UNLIMITED", "-1", "1:2:3:4", ""].map(minutes), [None; 5]);
    }

    #[test]
    fn the_time_limit_is_that_of_the_named_or_the_default_partition() {
        let listing = "PartitionName=short Default=YES DefaultTime=00:05:00 MaxTime=00:30:00\n\
                       PartitionName=long Default=NO MaxTime=2-00:00:00\n\
                       PartitionName=open Default=NO MaxTime=UNLIMITED\n";
        let minutes = |names| time_limit_in(listing, names).map(|time| time.as_secs() / 60);
        let found = [None, Some("long"), Some("open,long"), Some("open")].map(minutes);
        assert_eq!(found, [Some(30), Some(2880), Some(2880), None]);
    }

    #[test]
    fn only_a_limit_on_the_number_of_jobs_is_taken_for_one() {
        let policy = "sbatch: error: Batch job submission failed: Job violates accounting/QOS policy \
                      (job submit limit, user's size and/or time limits)";
        let cause = |limit| Cause::of(&format!("sbatch: error: {limit}\n{policy}"));
        assert_eq!(cause("QOSMaxSubmitJobPerUserLimit"), Cause::TooManyJobs);
        assert_eq!(cause("AssocGrpSubmitJobsLimit"), Cause::TooManyJobs);
        assert_eq!(Cause::of(policy), Cause::TooManyJobs);
        assert_eq!(cause("QOSMaxWallDurationPerJobLimit"), Cause::TooLong);
        assert_eq!(cause("QOSMaxMemoryPerJob"), Cause::Other);
    }
}
