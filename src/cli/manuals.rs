//! `gridproof completions` and `gridproof man`, both made from the definition of the arguments.

use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::{Command, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Exit, Refusal, output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof completions bash > ~/.local/share/bash-completion/completions/gridproof
  gridproof completions fish > ~/.config/fish/completions/gridproof.fish")]
pub(super) struct CompletionsArgs {
    /// The shell that will read the script
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self) -> Result<Exit, Refusal> {
        static WHOLE: LazyLock<Command> = LazyLock::new(Cli::command);
        let mut command = without_hidden(&WHOLE);
        // `generate` panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
        output::print(|out| out.write_all(&script)).map(|_| Exit::Done)
    }
}

/// The scripts would offer the subcommands that only gridproof itself calls.
fn without_hidden(command: &'static Command) -> Command {
    if !command.has_subcommands() {
        return command.clone();
    }
    let shown = command.get_subcommands().filter(|inner| !inner.is_hide_set());
    Command::new(command.get_name())
        .about(command.get_about().cloned().unwrap_or_default())
        .version(command.get_version())
        .args(command.get_arguments())
        .subcommands(shown.map(without_hidden))
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  gridproof man --out ~/.local/share/man/man1
  gridproof man | man -l -")]
pub(super) struct ManArgs {
    /// Write the pages of all commands to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl ManArgs {
    pub fn run(self) -> Result<Exit, Refusal> {
        let command = Cli::command().disable_help_subcommand(true);
        let Some(folder) = self.out else {
            return output::print(|out| clap_mangen::Man::new(command).render(out))
                .map(|_| Exit::Done);
        };
        std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .map_err(|cause| format!("cannot write to {}: {cause}", folder.display()))?;
        Ok(Exit::Done)
    }
}
