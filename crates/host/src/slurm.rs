//! Slurm's own commands.

use std::collections::HashSet;
use std::io::{Seek, Write};
use std::process::{Command, Stdio};

/// A command of Slurm's could not be run, or failed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SlurmError(String);

type Result<T> = std::result::Result<T, SlurmError>;

fn call(program: &str, arguments: &[impl AsRef<std::ffi::OsStr>], stdin: Stdio) -> Result<String> {
    let mut command = Command::new(program);
    // These would hide jobs from the queue, and have their runs submitted again.
    for filter in ["ACCOUNT", "LICENSES", "NAMES", "PARTITION", "QOS", "STATES", "USERS"] {
        command.env_remove(format!("SQUEUE_{filter}"));
    }
    let output = command.args(arguments).stdin(stdin).output().map_err(|cause| {
        SlurmError(format!(
            "cannot run `{program}`: {cause}; `--slurm` needs a machine of the cluster"
        ))
    })?;
    if !output.status.success() {
        let cause = String::from_utf8_lossy(&output.stderr);
        return Err(SlurmError(format!("`{program}` failed: {}", cause.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Puts a question to a cluster, or to this machine's own.
fn ask(program: &str, cluster: Option<&str>, question: &[&str]) -> Result<String> {
    let cluster = cluster.map(|name| format!("--clusters={name}"));
    let arguments: Vec<_> =
        cluster.as_deref().into_iter().chain(question.iter().copied()).collect();
    call(program, &arguments, Stdio::null())
}

/// The most tasks that one array may have.
pub fn array_size(cluster: Option<&str>) -> Result<usize> {
    let size = array_size_in(&ask("scontrol", cluster, &["show", "config"])?);
    size.filter(|&size| size > 0)
        .ok_or_else(|| SlurmError("this cluster takes no job arrays".into()))
}

fn array_size_in(config: &str) -> Option<usize> {
    let number_after = |key: &str| {
        let rest = config.split_once(key)?.1.trim_start_matches([' ', '=']);
        rest.split(|next: char| !next.is_ascii_digit()).next()?.parse::<usize>().ok()
    };
    ["MaxArraySize", "max_array_tasks"].into_iter().filter_map(number_after).min()
}

/// The names of the jobs that are waiting or running.
pub fn queued_jobs(cluster: Option<&str>) -> Result<HashSet<String>> {
    let names = ask("squeue", cluster, &["--noheader", "--all", "--format=%j"])?;
    Ok(names.lines().map(|name| name.trim().to_owned()).collect())
}

/// Ends the jobs of this name.
pub fn cancel(cluster: Option<&str>, name: &str) -> Result<()> {
    ask("scancel", cluster, &["--quiet", &format!("--name={name}")]).map(drop)
}

/// Returns the job's number, and its cluster if that is not this machine's own.
pub fn submit(options: &[String], script: &str) -> Result<(String, Option<String>)> {
    let buffered = || {
        let mut file = tempfile::tempfile()?;
        file.write_all(script.as_bytes())?;
        file.rewind().map(|()| file)
    };
    let script = buffered()
        .map_err(|cause| SlurmError(format!("cannot write a temporary file: {cause}")))?;
    let printed = call("sbatch", &[options, &["--parsable".into()]].concat(), script.into())?;
    // A site's wrapper may print more.
    let line = printed.lines().rfind(|line| line.starts_with(|first: char| first.is_ascii_digit()));
    let mut parts = line.unwrap_or(&printed).trim().split(';').map(str::to_owned);
    Ok((parts.next().unwrap_or_default(), parts.next().filter(|name| !name.is_empty())))
}

#[cfg(test)]
mod tests {
    use super::array_size_in;

    #[test]
    fn the_lower_of_the_two_array_limits_counts() {
        let plain = "MailProg = /bin/mail\nMaxArraySize            = 1001\nMaxJobCount = 10\n";
        assert_eq!(array_size_in(plain), Some(1001));
        let capped = format!("{plain}SchedulerParameters = defer,max_array_tasks=50,bf_window=9\n");
        assert_eq!(array_size_in(&capped), Some(50));
    }
}
