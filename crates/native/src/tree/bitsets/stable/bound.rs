//! A stable set has at most one vertex of each clique, so `k` cliques bound what their vertices add by `k`.
//!
//! More vertices fit under the same bound by Li and Quan's reasoning. If choosing a vertex, and then each vertex that is left
//! alone in its clique, empties a clique, then it and those cliques cannot all have one. Each clique serves once for that.

use crate::tree::bitsets::bits::Bits;

pub(super) struct CliqueCover<const N: usize> {
    pub cliques: Vec<Bits<N>>,
    sizes: Vec<u16>,
    clique_of: Vec<u16>,
    /// During a trial: how many vertices each clique has left, the cliques that have one, and for each vertex that is
    /// ruled out the clique whose last vertex did that.
    left: Vec<u16>,
    units: Vec<u16>,
    causes: Vec<u16>,
    pub work: u64,
}

/// The cause of what the tried vertex rules out itself.
const TRIED: u16 = u16::MAX;

impl<const N: usize> CliqueCover<N> {
    pub fn new(num_vertices: usize) -> Self {
        let (cliques, sizes, left, units) = Default::default();
        Self {
            cliques,
            sizes,
            clique_of: vec![0; num_vertices],
            left,
            units,
            causes: vec![0; num_vertices],
            work: 0,
        }
    }

    /// Candidates without which the others hold no stable set of more than `room`. `on_fit` sees each further clique that fits
    /// under the bound, with the vertices of the cliques that it uses up.
    #[inline(always)]
    pub fn uncovered(
        &mut self,
        neighbours: &[Bits<N>],
        candidates: Bits<N>,
        room: usize,
        mut on_fit: impl FnMut(Bits<N>, Bits<N>),
    ) -> Bits<N> {
        self.cliques.clear();
        self.sizes.clear();
        self.work += 50 + u64::from(candidates.len()) * (4 + N as u64);
        let mut rest = candidates;
        while self.cliques.len() < room && !rest.is_empty() {
            let clique = take_clique(neighbours, &mut rest);
            clique.for_each(
                #[inline(always)]
                |vertex| self.clique_of[vertex] = self.cliques.len() as u16,
            );
            self.sizes.push(clique.len() as u16);
            self.cliques.push(clique);
        }
        let (mut unused, mut uncovered) = (candidates - rest, Bits::EMPTY);
        while !rest.is_empty() {
            // At most one of a clique is chosen, so its vertices can use the same cliques.
            let mut used = Bits::EMPTY;
            let clique = take_clique(neighbours, &mut rest);
            clique.for_each(
                #[inline(always)]
                |vertex| match self.refute(neighbours, vertex, unused) {
                    Some(cliques) => used = used | cliques,
                    None => uncovered.insert(vertex),
                },
            );
            on_fit(clique - uncovered, used);
            unused = unused - used;
        }
        uncovered
    }

    /// The vertices of some cliques among `unused` that cannot all have one chosen together with `tried`.
    #[inline(always)]
    fn refute(&mut self, neighbours: &[Bits<N>], tried: usize, unused: Bits<N>) -> Option<Bits<N>> {
        self.left.clone_from(&self.sizes);
        self.units.clear();
        self.work += 30;
        let (mut alive, mut vertex, mut cause, mut next) = (unused, tried, TRIED, 0);
        let mut singles = 0..self.sizes.len();
        loop {
            let (ruled_out, mut emptied) = (neighbours[vertex] & alive, None);
            alive = alive - ruled_out;
            self.work += 15 + 2 * N as u64 + 6 * u64::from(ruled_out.len());
            ruled_out.for_each(
                #[inline(always)]
                |other| {
                    let clique = self.clique_of[other];
                    self.causes[other] = cause;
                    self.left[usize::from(clique)] -= 1;
                    match self.left[usize::from(clique)] {
                        0 => emptied = emptied.or(Some(clique)),
                        1 => self.units.push(clique),
                        _ => {}
                    }
                },
            );
            if let Some(clique) = emptied {
                return Some(self.trace(clique, alive));
            }
            if next == self.units.len() {
                let is_single =
                    |&at: &usize| self.sizes[at] == 1 && !(self.cliques[at] & alive).is_empty();
                self.units.push(singles.find(is_single)? as u16);
            }
            (cause, next) = (self.units[next], next + 1);
            vertex = (self.cliques[usize::from(cause)] & alive).first()?;
        }
    }

    /// The vertices of an emptied clique, and of those that led to it.
    #[inline(always)]
    fn trace(&mut self, emptied: u16, alive: Bits<N>) -> Bits<N> {
        let mut used = self.cliques[usize::from(emptied)];
        let mut unexplained = used;
        while let Some(vertex) = unexplained.first() {
            self.work += 10;
            unexplained.remove(vertex);
            if let Some(&clique) = self.cliques.get(usize::from(self.causes[vertex])) {
                unexplained = unexplained | (clique - used - alive);
                used = used | clique;
            }
        }
        used
    }
}

/// Takes the first vertex, and each later one that is a neighbour of all before it.
#[inline(always)]
fn take_clique<const N: usize>(neighbours: &[Bits<N>], rest: &mut Bits<N>) -> Bits<N> {
    let (mut clique, mut common) = (Bits::EMPTY, *rest);
    while let Some(vertex) = common.first() {
        clique.insert(vertex);
        common = common & neighbours[vertex];
    }
    *rest = *rest - clique;
    clique
}
