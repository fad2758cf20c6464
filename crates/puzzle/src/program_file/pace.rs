//! PACE 2025: `p ds VERTICES EDGES` with an edge on each line, or `p hs VERTICES SETS` with a set on each.

use super::read::{Draft, Parsed, Syntax, natural, quoted, words};
use super::{ProgramFormat, Role};

pub(super) struct Pace;

impl Syntax for Pace {
    fn line(&mut self, line: &[u8], draft: &mut Draft) -> Parsed {
        let (role, problem, noun) = match draft.file.format {
            ProgramFormat::DominatingSet => (Role::Edge, "ds", "EDGES"),
            _ => (Role::Clause, "hs", "SETS"),
        };
        if line.starts_with(b"p") || !draft.has_header() {
            return match words(line).take(5).collect::<Vec<_>>()[..] {
                [b"p", _, vertices, lines] => draft.announce(vertices, lines),
                _ => Err(format!(
                    "expected the header `p {problem} VERTICES {noun}`, but found `{}`",
                    quoted(line)
                )),
            };
        }
        for word in words(line) {
            let vertex = natural(word)
                .ok_or_else(|| format!("`{}` is not the number of a vertex", quoted(word)))?;
            draft.push(vertex, true, None)?;
        }
        if role == Role::Edge && words(line).count() != 2 {
            return Err(format!("an edge has two vertices, unlike `{}`", quoted(line)));
        }
        draft.close(role, draft.line)
    }
}
