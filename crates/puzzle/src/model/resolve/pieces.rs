//! Lists of pieces, and the placements that a count counts.

use super::graphs::misused_group;
use super::types::Type;
use super::{Meaning, Scope};
use crate::model::KindId;
use crate::model::error::Parsed;
use crate::model::parser::Parser;
use crate::model::rules::*;
use crate::model::syntax::{Call, Node, Syntax};

impl<'a> Parser<'a> {
    /// `NAME(PIECES [at | in | reaching | within CELLS])`
    pub(super) fn count(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Count> {
        let count = self.count_in_any(call, scope)?;
        if count.place.as_ref().is_some_and(|place| place.1.is_group()) {
            return Err(misused_group(&call.arguments[call.arguments.len() - 1]));
        }
        Ok(count)
    }

    /// The same, where the cells after `in` may be a group.
    pub(super) fn count_in_any(&mut self, call: &Call<'a>, scope: &Scope<'a>) -> Parsed<Count> {
        if call.loops.is_written() {
            let fault = call.name.fault(format!("`{}(…)` takes no `for` or `if`", call.name.text));
            return Err(fault.help("`sum(1 for … if …)` counts the members that meet a condition"));
        }
        let (others, last) = call.arguments.split_at(call.arguments.len() - 1);
        let Syntax::Binary(word @ ("at" | "in" | "reaching" | "within"), [piece, place]) =
            &*last[0].syntax
        else {
            return Ok(Count { pieces: self.pieces(&call.arguments, scope)?, place: None });
        };
        let pieces = self.pieces(&[others, std::slice::from_ref(piece)].concat(), scope)?;
        Ok(Count { pieces, place: Some(self.place(word, place, scope)?) })
    }

    pub(super) fn place(
        &mut self,
        word: &str,
        node: &Node<'a>,
        scope: &Scope<'a>,
    ) -> Parsed<(Contact, Cells)> {
        if word == "at" && self.type_of(node, scope, Type::Cell)? != Type::Cell {
            self.point(node, scope)?;
        }
        self.model.speaks_of_reach |= word == "reaching";
        let contact = match word {
            "reaching" => Contact::Reaching,
            "within" => Contact::Within,
            _ => Contact::At,
        };
        Ok((
            contact,
            if word == "in" { self.cells_or_group(node, scope) } else { self.cells(node, scope) }?
                .0,
        ))
    }

    pub(super) fn pieces(&mut self, nodes: &[Node<'a>], scope: &Scope<'a>) -> Parsed<PieceList> {
        let (mut kinds, mut selected) = (Vec::new(), Vec::new());
        for node in nodes {
            let (node, scope) = &self.expanded(node, scope, Type::Pieces)?;
            let (name, number) = match &*node.syntax {
                Syntax::Name(name) => (*name, None),
                Syntax::Numbered(name, number) => (*name, Some(self.known(number, scope)?)),
                _ => return Err(self.misplaced(node, scope, Type::Pieces)),
            };
            let bare = Node { syntax: Syntax::Name(name).into(), span: name.span() };
            let (bare, scope) = &self.expanded(&bare, scope, Type::Pieces)?;
            let meaning = match *bare.syntax {
                Syntax::Name(name) => self.meaning(name, scope, Type::Pieces)?,
                _ => Meaning::Unknown,
            };
            match (meaning, number) {
                (Meaning::AllPieces, None) => {
                    kinds.extend((0..self.model.kinds.len() as u32).map(KindId))
                }
                (Meaning::Piece(piece), None) => kinds.extend(self.model.pieces[piece].kind_ids()),
                (Meaning::Piece(piece), number) if self.model.pieces[piece].numbers.is_some() => {
                    selected.push(Selector { piece: PieceRef::Named(piece), number });
                }
                (Meaning::Variable(it), number) if it.holds == Type::Pieces => {
                    selected.push(Selector { piece: PieceRef::Bound(it.binding), number });
                }
                (Meaning::Piece(_) | Meaning::AllPieces, _) => {
                    let help = "declare them as in `piece digit 1..9 on cells`";
                    return Err(node.fault(format!("`{}` has no numbers", name.text)).help(help));
                }
                _ => return Err(self.misplaced(bare, scope, Type::Pieces)),
            }
        }
        Ok(self.piece_list(kinds, selected))
    }

    pub(super) fn piece_list(&self, mut kinds: Vec<KindId>, selected: Vec<Selector>) -> PieceList {
        kinds.sort_unstable();
        kinds.dedup();
        if kinds.len() == self.model.kinds.len() {
            PieceList::All
        } else {
            PieceList::Some { kinds, selected }
        }
    }
}
