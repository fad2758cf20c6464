//! Dominance under a lexicographic order (Bogaerts, Gocht, McCreesh and Nordström). It needs no whole group, as the checker
//! may apply a symmetry again and again, each time to a better solution.

use num_bigint::BigUint;

use super::{Id, Log};
use crate::problem::Lit;

/// An order in which an assignment is the better for the first of some literals that it makes true.
pub(crate) struct Lexicographic {
    len: usize,
}

impl Lexicographic {
    /// All constraints so far are the ones that a symmetry must keep, and they stay to the end of the proof.
    pub fn load(log: &mut Log<'_>, lits: &[Lit]) -> Self {
        let (order, name) = (Self { len: lits.len() }, format!(" lex{}", log.next_id()));
        let vars =
            |letter: char| String::from_iter((0..lits.len()).map(|at| format!(" {letter}{at}")));
        log.word("def_order").word(&name).word("\nvars left").word(&vars('u')).word("; right");
        log.word(&vars('v')).word("; end;\ndef");
        for at in 0..lits.len() {
            order.weight(log, at).word(&format!(" u{at}"));
            order.weight(log, at).word(&format!(" ~v{at}"));
        }
        log.word(&format!(" >= {}; end;\n", (BigUint::from(1_u8) << lits.len()) - 1_u8));
        log.word("transitivity vars fresh_right").word(&vars('w'));
        log.word("; end; proof proofgoal #1 pol 1 2 + 3 +; qed; qed; end;\nend;\nload_order")
            .word(&name);
        lits.iter().for_each(|&lit| _ = log.literal(lit));
        log.end();
        log.first_deletable = log.next_id();
        order
    }

    fn weight<'a, 'l>(&self, log: &'a mut Log<'l>, place: usize) -> &'a mut Log<'l> {
        log.word(&format!(" {}", BigUint::from(1_u8) << (self.len - 1 - place)))
    }

    /// That a solution is no worse than its image under a symmetry, which gives each first literal of the `substitution`
    /// the value of its second. `moved` has the order's literals that it changes, each with its place and its image.
    pub fn no_worse_than_image(
        &self,
        log: &mut Log<'_>,
        moved: &[(usize, Lit, Lit)],
        substitution: impl IntoIterator<Item = (Lit, Lit)>,
    ) -> Id {
        log.word("dom");
        for &(place, own, image) in moved {
            self.weight(log, place).literal(own);
            self.weight(log, place).literal(!image);
        }
        let total: BigUint =
            moved.iter().map(|it| BigUint::from(1_u8) << (self.len - 1 - it.0)).sum();
        let negation = log.word(&format!(" >= {total}")).witness(substitution).begin_subproof();
        let goal = log.word("proofgoal #2\n").assume();
        log.sum([(negation, 1), (goal, 1)]);
        log.word("qed;\nqed").derive()
    }

    /// A comparison, plus a clause times the weight of a place.
    pub fn add(&self, log: &mut Log<'_>, comparison: Id, clause: Id, place: usize) -> Id {
        self.weight(log.word("pol").id(comparison).id(clause), place).word(" * +").derive()
    }

    pub fn unload(&self, log: &mut Log<'_>) {
        log.word("load_order").end();
    }
}
