//! An OPB file's own names in its certificate. The prover calls the variables `x1`, `x2`, …, and those that it adds
//! `y0`, `y1`, …

use std::fmt::{self, Display};
use std::io::{self, BufRead, Write};

use gridproof_puzzle::program_file::ProgramFile;

pub(super) struct OwnNames<'a> {
    names: &'a [Box<str>],
    /// What the prover's `x` and `y` become where it keeps its numbers. No name begins so before a digit.
    prefixes: [String; 2],
}

/// Whether VeriPB reads it as a variable.
fn is_readable(name: &str) -> bool {
    name.len() > 1 && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-^[]{}".contains(&it))
}

impl<'a> OwnNames<'a> {
    pub fn of(file: &'a ProgramFile) -> Self {
        let names = file.names().unwrap_or_default();
        let unused = |letter: char| {
            let underscores = |name: &str| {
                let rest = name.strip_prefix(letter)?;
                let digits = rest.trim_start_matches('_');
                digits
                    .starts_with(|it: char| it.is_ascii_digit())
                    .then_some(rest.len() - digits.len())
            };
            let most = names.iter().filter_map(|name| underscores(name)).max();
            format!("{letter}{}", "_".repeat(most.map_or(0, |most| most + 1)))
        };
        Self { names, prefixes: ['x', 'y'].map(unused) }
    }

    /// The name of the variable at a position, or a stand-in if VeriPB cannot read that.
    pub fn variable(&self, at: usize) -> impl Display {
        fmt::from_fn(move |out| match self.names.get(at) {
            Some(name) if is_readable(name) => out.write_str(name),
            _ => write!(out, "{}{}", self.prefixes[0], at + 1),
        })
    }

    /// A comment line for each stand-in.
    pub fn legend(&self) -> impl Display {
        fmt::from_fn(|out| {
            let mut replaced = self.names.iter().enumerate().filter(|it| !is_readable(it.1));
            replaced.try_for_each(|(at, name)| writeln!(out, "* {}: {name}", self.variable(at)))
        })
    }

    /// Copies a proof, with its variables renamed.
    pub fn rename(&self, mut proof: impl BufRead, out: &mut impl Write) -> io::Result<()> {
        let mut line = String::new();
        while proof.read_line(&mut line)? > 0 {
            for piece in line.split_inclusive(|it: char| !it.is_ascii_alphanumeric()) {
                let word = piece.trim_end_matches(|it: char| !it.is_ascii_alphanumeric());
                let number = |letter| word.strip_prefix(letter)?.parse::<usize>().ok();
                match (number('x'), number('y'), &piece[word.len()..]) {
                    (Some(own @ 1..), _, end) => write!(out, "{}{end}", self.variable(own - 1))?,
                    (_, Some(added), end) => write!(out, "{}{added}{end}", self.prefixes[1])?,
                    _ => out.write_all(piece.as_bytes())?,
                }
            }
            line.clear();
        }
        out.flush()
    }
}
