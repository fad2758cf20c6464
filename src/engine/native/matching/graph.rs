//! A maximum matching in a bipartite graph, and König's vertex cover of the same size.
//!
//! Karp and Sipser's greedy rule makes a start, and push-relabel finishes it.

use std::collections::VecDeque;

use crate::engine::Request;

pub(super) const NONE: u32 = u32::MAX;
/// The degree given to a matched vertex, so high that it stays above any real one.
const MATCHED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Unseen,
    Left,
    Right,
}

/// A graph with its matching. Its buffers serve one graph after another.
#[derive(Default)]
pub(super) struct Graph {
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    sides: Vec<Side>,
    mates: Vec<u32>,
    /// For a right vertex, at most the number of matched edges on an alternating path to a free one.
    distances: Vec<u32>,
    degrees: Vec<u32>,
    list: Vec<u32>,
    active: VecDeque<u32>,
    pub pushes: u64,
}

fn refill<T: Copy>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}

impl Graph {
    /// Takes the edges, and says whether the graph is bipartite.
    pub fn load(&mut self, vertices: usize, edges: &[[u32; 2]]) -> bool {
        refill(&mut self.starts, vertices + 2, 0);
        let (mut last_first, mut first_second) = (0, NONE);
        for &[one, other] in edges {
            (last_first, first_second) = (last_first.max(one), first_second.min(other));
            self.starts[one as usize + 2] += 1;
            self.starts[other as usize + 2] += 1;
        }
        for at in 2..self.starts.len() {
            self.starts[at] += self.starts[at - 1];
        }
        refill(&mut self.neighbours, self.starts[vertices + 1] as usize, 0);
        for &[one, other] in edges {
            for (from, to) in [(one, other), (other, one)] {
                let next = &mut self.starts[from as usize + 1];
                self.neighbours[*next as usize] = to;
                *next += 1;
            }
        }
        refill(&mut self.mates, vertices, NONE);
        self.pushes = 0;
        // The sides often come one after the other, which saves the search for them.
        if last_first < first_second {
            refill(&mut self.sides, vertices, Side::Right);
            self.sides.iter_mut().take(last_first as usize + 1).for_each(|side| *side = Side::Left);
            return true;
        }
        self.choose_sides()
    }

    #[inline]
    fn span(&self, vertex: u32) -> std::ops::Range<usize> {
        self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize
    }

    fn choose_sides(&mut self) -> bool {
        refill(&mut self.sides, self.mates.len(), Side::Unseen);
        self.list.clear();
        let mut next = 0;
        for root in 0..self.mates.len() {
            if self.sides[root] == Side::Unseen {
                self.sides[root] = Side::Left;
                self.list.push(root as u32);
            }
            while let Some(&vertex) = self.list.get(next) {
                next += 1;
                let own = self.sides[vertex as usize];
                for &neighbour in &self.neighbours[self.span(vertex)] {
                    let side = &mut self.sides[neighbour as usize];
                    if *side == Side::Unseen {
                        *side = if own == Side::Left { Side::Right } else { Side::Left };
                        self.list.push(neighbour);
                    } else if *side == own {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Makes the matching maximum, unless the request stops first. Says whether it is.
    pub fn maximise(&mut self, request: &Request<'_>) -> bool {
        self.match_greedily();
        let is_active = |&v: &usize| self.sides[v] == Side::Left && self.mates[v] == NONE;
        self.active.clear();
        self.active.extend((0..self.mates.len()).filter(is_active).map(|vertex| vertex as u32));
        loop {
            self.measure_distances();
            let before = self.pushes;
            while self.pushes - before <= self.mates.len() as u64 / 2
                && let Some(vertex) = self.active.pop_front()
            {
                self.push(vertex);
            }
            if self.pushes == before {
                return true;
            }
            if request.should_stop() {
                return false;
            }
        }
    }

    /// A vertex with one free neighbour loses nothing by taking it; only without such a vertex do we guess.
    fn match_greedily(&mut self) {
        let Self { starts, neighbours, mates, degrees, list, .. } = self;
        let around =
            |v: u32| &neighbours[starts[v as usize] as usize..starts[v as usize + 1] as usize];
        let vertices = 0..mates.len() as u32;
        degrees.clear();
        degrees.extend(vertices.clone().map(|vertex| around(vertex).len() as u32));
        // A stack of the vertices whose degree has come down to 1, which each does at most once.
        refill(list, mates.len() + 1, 0);
        let mut len = 0;
        for vertex in vertices.clone() {
            list[len] = vertex;
            len += usize::from(degrees[vertex as usize] == 1);
        }
        let mut guesses = vertices;
        loop {
            let next = if len > 0 { Some(list[len - 1]) } else { guesses.next() };
            let Some(vertex) = next else { break };
            len = len.saturating_sub(1);
            if !(1..MATCHED / 2).contains(&degrees[vertex as usize]) {
                continue;
            }
            let ranked = |&other: &u32| u64::from(degrees[other as usize]) << 32 | u64::from(other);
            let mate = around(vertex).iter().map(ranked).fold(u64::MAX, u64::min) as u32;
            (mates[vertex as usize], mates[mate as usize]) = (mate, vertex);
            (degrees[vertex as usize], degrees[mate as usize]) = (MATCHED, MATCHED);
            for end in [vertex, mate] {
                for &other in around(end) {
                    degrees[other as usize] -= 1;
                    list[len] = other;
                    len += usize::from(degrees[other as usize] == 1);
                }
            }
        }
    }

    /// Searches breadth first from the free right vertices. What it does not reach stays at [`NONE`].
    fn measure_distances(&mut self) {
        refill(&mut self.distances, self.mates.len(), NONE);
        self.list.clear();
        for vertex in 0..self.mates.len() {
            if self.sides[vertex] == Side::Right && self.mates[vertex] == NONE {
                self.distances[vertex] = 0;
                self.list.push(vertex as u32);
            }
        }
        let mut next = 0;
        while let Some(&right) = self.list.get(next) {
            next += 1;
            let further = self.distances[right as usize] + 1;
            for &left in &self.neighbours[self.span(right)] {
                if self.distances[left as usize] == NONE {
                    self.distances[left as usize] = further;
                    let mate = self.mates[left as usize];
                    if mate != NONE {
                        self.distances[mate as usize] = further;
                        self.list.push(mate);
                    }
                }
            }
        }
    }

    /// A free left vertex takes the neighbour nearest to a free one, whose mate then looks for another.
    fn push(&mut self, left: u32) {
        let (mut nearest, mut least, mut second) = (NONE, NONE, NONE);
        for &right in &self.neighbours[self.span(left)] {
            let distance = self.distances[right as usize];
            second = second.min(distance.max(least));
            if distance < least {
                (nearest, least) = (right, distance);
            }
        }
        if least as usize >= self.mates.len() {
            return;
        }
        self.pushes += 1;
        self.distances[nearest as usize] = second.saturating_add(1);
        self.mates[left as usize] = nearest;
        let evicted = std::mem::replace(&mut self.mates[nearest as usize], left);
        if evicted != NONE {
            self.mates[evicted as usize] = NONE;
            self.active.push_back(evicted);
        }
    }

    /// Whether an edge is matched. Of parallel edges, whose ends come in the same order, only the first
    /// that is asked about is.
    #[inline]
    pub fn claim(&mut self, [one, other]: [u32; 2]) -> bool {
        let mate = &mut self.mates[one as usize];
        let matched = *mate == other;
        *mate = if matched { NONE } else { *mate };
        matched
    }

    /// Whether a vertex is in the least vertex cover, once the matching is maximum.
    #[inline]
    pub fn covers(&self, vertex: usize) -> bool {
        (self.sides[vertex] == Side::Left) == (self.distances[vertex] != NONE)
    }
}
