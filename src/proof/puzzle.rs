//! A model and a board as certificates and folders of work hold them, and the way back.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use gridproof_host::files::hash;
use gridproof_puzzle::model::{Origin, RuleSource};
use serde::{Deserialize, Serialize};

use crate::{Board, Error, Model, Symmetry};

/// A stored format.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Puzzle {
    pub parameters: BTreeMap<String, i64>,
    /// The characters that `--tile` added.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tiles: BTreeMap<String, String>,
    /// The names of the rules that `--given`, `--bound` and `--symmetric` added. Each states its rule in full.
    pub added_rules: Vec<String>,
    pub model: String,
    pub board: Vec<String>,
    /// The hash of a program's file, without its comments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
}

/// The embedded model that a text is, or was.
#[derive(Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Embedded {
    pub name: &'static str,
    /// Otherwise it is an earlier release's.
    pub is_current: bool,
}

/// A puzzle under the text that its embedded model had in an earlier release.
pub(crate) struct Earlier {
    pub name: &'static str,
    pub model: Model,
    pub board: Board,
}

/// Those that are set, or that the board's file gives. The others follow from the model's text.
pub(crate) fn chosen_parameters(model: &Model, board: &Board) -> BTreeMap<String, i64> {
    let mut all = model.parameters(board);
    for param in &model.params {
        if !matches!(param.on(board).1, Origin::Set | Origin::Header) {
            all.remove(&param.name);
        }
    }
    all
}

fn added_rules(model: &Model) -> Vec<String> {
    let added = model.rules.iter().filter(|rule| rule.source != RuleSource::Model);
    added.map(|rule| rule.name.clone()).collect()
}

impl Embedded {
    pub fn of(text: &str) -> Option<Self> {
        if let Some(name) = Model::embedded_name_of(text) {
            return Some(Self { name, is_current: true });
        }
        Model::embedded_name_of_digest(&hash(text)).map(|name| Self { name, is_current: false })
    }
}

impl Puzzle {
    pub fn new(model: &Model, board: &Board) -> Self {
        let program = model.program_file().map(|file| hash(&file.to_string()));
        let rows = if program.is_some() { String::new() } else { board.to_string() };
        let (parameters, tiles) = (model.parameters(board), model.added_tiles.clone());
        let plain = Self::of_texts((model.source(), &rows), parameters, tiles);
        Self { added_rules: added_rules(model), program, ..plain }
    }

    /// Without the parameters that are left to the model's text.
    pub fn asked(model: &Model, board: &Board) -> Self {
        Self { parameters: chosen_parameters(model, board), ..Self::new(model, board) }
    }

    pub fn of_texts(
        (model, board): (&str, &str),
        parameters: BTreeMap<String, i64>,
        tiles: BTreeMap<String, String>,
    ) -> Self {
        let (model, board) = (model.to_owned(), board.lines().map(String::from).collect());
        Self { parameters, tiles, added_rules: Vec::new(), model, board, program: None }
    }

    /// How a file that was written for it differs from one for the `other`.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let is_same_model =
            self.model == other.model || other.name_with_text(&self.model).is_some();
        let differences = [
            (self.program != other.program, "it was written for another program"),
            (self.board != other.board, "it was written for another board"),
            (self.tiles != other.tiles, "it was written for another --tile"),
            (!is_same_model, "it was written for another model"),
            (self.parameters != other.parameters, "it was written for other parameters"),
            (
                self.added_rules != other.added_rules,
                "it was written for another --given or --bound, or another --symmetric",
            ),
        ];
        differences.into_iter().find_map(|(differs, words)| differs.then_some(words))
    }

    /// The name of its model, if that is an embedded one which had this `text` in an earlier release.
    fn name_with_text(&self, text: &str) -> Option<&'static str> {
        let name = Model::embedded_name_of(&self.model)?;
        (Embedded::of(text)? == Embedded { name, is_current: false }).then_some(name)
    }

    /// What it would be in the release whose `text` of its embedded model this is. `None` for any other text.
    pub fn under_earlier_text(&self, text: &str) -> Option<Earlier> {
        let name = self.name_with_text(text)?;
        let (model, board) = self.with_text(text).rebuild().ok()?;
        Some(Earlier { name, model, board })
    }

    fn with_text(&self, text: &str) -> Self {
        let mut other = Self { model: text.to_owned(), ..self.clone() };
        // A text from before the outlines has a full square for its triangle.
        let has_outline = |text: &str| Model::parse(text).is_ok_and(|it| it.outline().is_some());
        if has_outline(&self.model) && !has_outline(text) {
            other.board = vec![self.board[self.board.len() - 1].clone(); self.board.len()];
        }
        other
    }

    /// It is not that of a program's file.
    pub fn rebuild(&self) -> Result<(Model, Board), Error> {
        let fault = |part: &str, cause: &dyn Display| {
            Error::bad_input(format!("its {part} cannot be read: {cause}"))
        };
        let mut model = Model::parse(&self.model).map_err(|cause| fault("model", &cause))?;
        for (name, characters) in &self.tiles {
            model.add_to_tile(name, characters).map_err(|cause| fault("tiles", &cause))?;
        }
        for (name, &value) in &self.parameters {
            model.set(name, value).map_err(|cause| fault("parameters", &cause))?;
        }
        self.add_rules(&mut model)?;
        let board =
            model.stored_board(&self.board.join("\n")).map_err(|cause| fault("board", &cause))?;
        Ok((model, board))
    }

    /// A rule is taken from its name only if it then gets that name again, so the names say which rules hold.
    fn add_rules(&self, model: &mut Model) -> Result<(), Error> {
        for name in &self.added_rules {
            let bound = name.strip_prefix("the value is ").and_then(|it| it.rsplit(' ').next());
            let symmetry = name.split_once(" symmetry of ").map(|(symmetry, _)| symmetry);
            // What fails here is missing below.
            let _ = match (bound.map(str::parse), symmetry.map(str::parse::<Symmetry>)) {
                (Some(Ok(value)), _) => model.bound(value),
                (_, Some(Ok(symmetry))) => model.require_symmetry(symmetry),
                _ => model.give(name),
            };
        }
        let (rebuilt, names) = (added_rules(model), &self.added_rules);
        if rebuilt == *names {
            return Ok(());
        }
        let lost = names.iter().find(|name| !rebuilt.contains(name)).or(names.last());
        Err(Error::bad_input(format!(
            "its added rule `{}` cannot be rebuilt from that name",
            lost.map_or("", String::as_str)
        )))
    }
}

impl Earlier {
    /// Whether its placements mean the same under `model`.
    pub fn has_pieces_of(&self, model: &Model) -> bool {
        let kinds = |model: &Model| {
            let kinds = model.kinds.iter();
            Vec::from_iter(
                kinds.map(|it| (model.pieces[it.piece].name.clone(), it.offsets.clone())),
            )
        };
        kinds(model).starts_with(&kinds(&self.model))
    }
}

/// ``an earlier release's text of `lights` (specials = 1)``
impl Display for Earlier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "an earlier release's text of `{}`", self.name)?;
        let parameters = self.model.parameters(&self.board).into_iter();
        let settings = Vec::from_iter(parameters.map(|(name, value)| format!("{name} = {value}")));
        if settings.is_empty() { Ok(()) } else { write!(out, " ({})", settings.join(", ")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whatever is embedded today may be released, and its digest is then all that tells it from a user's model.
    #[test]
    fn the_digest_of_every_embedded_text_is_known() {
        let mut unknown = String::new();
        for name in Model::embedded_names() {
            let digest = hash(Model::embedded(name).unwrap().source());
            if Model::embedded_name_of_digest(&digest) != Some(name) {
                unknown += &format!("{digest} {name}\n");
            }
        }
        assert!(unknown.is_empty(), "add to crates/puzzle/src/model/digests.txt:\n{unknown}");
    }

    #[test]
    fn the_example_of_every_embedded_model_is_rebuilt_as_it_was() {
        for name in Model::embedded_names() {
            let model = Model::embedded(name).unwrap();
            let path = format!("{}/examples/{name}.in", env!("CARGO_MANIFEST_DIR"));
            for board in model.read_boards(std::fs::File::open(path).unwrap()) {
                let board = board.unwrap();
                let (same, again) = Puzzle::new(&model, &board).rebuild().unwrap();
                assert_eq!(again.to_string(), board.to_string(), "{name}");
                assert_eq!(same.parameters(&again), model.parameters(&board), "{name}");
            }
        }
    }
}
