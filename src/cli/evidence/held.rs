//! The puzzle that a certificate holds, for `verify --proof` without a model.

use std::collections::BTreeMap;
use std::path::Path;

use gridproof_host::files::entries;
use gridproof_puzzle::text::printable;
use serde::Serialize;

use crate::proof::{Embedded, Puzzle};
use crate::{Board, Certificate, Error, Model};

/// A board of more lines, or longer ones, is left to its record.
const MOST_SHOWN: (usize, usize) = (60, 200);

/// Those that have any file in the folder, each with its number. The terms of a table follow the boards, by size.
pub(super) fn certificates_in(folder: &Path) -> Vec<(usize, Certificate)> {
    let found = |path: &Path| {
        let name = path.file_stem()?.to_str()?.strip_prefix("board-")?;
        let (rows, number) =
            name.split_once('x').map_or((None, name), |(rows, cols)| (Some(rows), cols));
        let (rows, number) = (rows.map(str::parse).transpose().ok()?, number.parse().ok()?);
        let it = rows.map_or(Certificate::of_board(folder, number), |rows| {
            Certificate::of_size(folder, rows, number)
        });
        [&it.formula, &it.proof, &it.record].contains(&&path.into()).then_some(((rows, number), it))
    };
    let (all, mut last) =
        (BTreeMap::from_iter(entries(folder).iter().filter_map(|path| found(path))), 0);
    let numbered = |((rows, number), certificate): ((Option<usize>, usize), _)| {
        last = if rows.is_some() { last + 1 } else { number };
        (last, certificate)
    };
    all.into_iter().map(numbered).collect()
}

#[derive(Serialize)]
pub(super) struct Held {
    /// As it is checked, which is not taken from the record on trust.
    puzzle: Puzzle,
    embedded: Option<Embedded>,
    #[serde(skip)]
    pub model: std::sync::Arc<Model>,
    #[serde(skip)]
    pub board: Board,
}

impl Held {
    pub fn of(certificate: &Certificate) -> Result<Self, Error> {
        let (model, board) = certificate.rebuild()?;
        let puzzle = Puzzle::new(&model, &board);
        Ok(Self { embedded: Embedded::of(&puzzle.model), puzzle, model: model.into(), board })
    }

    /// What follows the verdict, to say what it is about.
    pub fn describe(&self, certificate: &Certificate) -> String {
        let Puzzle { parameters, tiles, added_rules, board, program, .. } = &self.puzzle;
        let record = certificate.record.display();
        let mut lines = vec![match self.embedded {
            _ if program.is_some() => format!("program: that in {}", certificate.formula.display()),
            Some(Embedded { name, is_current: true }) => format!("model: the embedded `{name}`"),
            Some(Embedded { name, .. }) => {
                format!("model: an earlier release's text of the embedded `{name}`")
            }
            None => format!("model: not the text of any embedded model; read it in {record}"),
        }];
        lines.extend(parameters.iter().map(|(name, value)| format!("parameter: {name} = {value}")));
        lines.extend(tiles.iter().map(|(name, added)| format!("added to tile: {name} = {added}")));
        let mut rules = added_rules.clone();
        rules.dedup();
        lines.extend(rules.iter().map(|name| format!("added rule: {name}")));
        if board.len() > MOST_SHOWN.0 || board.iter().any(|line| line.len() > MOST_SHOWN.1) {
            lines.push(format!("board: read it in {record}"));
        } else if program.is_none() {
            lines.push("board:".into());
            lines.extend(board.iter().map(|line| format!("  {line}")));
        }
        lines.iter().map(|line| format!("  {}\n", printable(line))).collect()
    }
}
