//! A maximum matching in a bipartite graph, and König's vertex cover of the same size.
//!
//! A greedy pass makes a start, and push-relabel finishes it. The pass is a one-sided form of Karp and
//! Sipser's rule: theirs leaves less to do, but on grids it takes longer than it saves.

use std::collections::VecDeque;

use gridproof_program::Request;

pub(super) const NONE: u32 = u32::MAX;
/// The chances of a matched vertex, so many that they stay above any real number.
const MATCHED: u32 = u32::MAX;

/// With no more neighbours than these, a first round is over before anybody could miss it.
const BRIEF: usize = 1 << 20;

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
    /// The greedy start counts chances here.
    distances: Vec<u32>,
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
        edges.as_flattened().iter().for_each(|&end| self.starts[end as usize + 2] += 1);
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
        self.starts.pop();
        self.choose_sides()
    }

    /// Takes each vertex's neighbours in turn, at most `most` in all, and says whether the graph is
    /// bipartite. A neighbour comes with whether it counts, as a branch on that would be mispredicted.
    #[inline]
    pub fn load_neighbours<Around: ExactSizeIterator<Item = (u32, bool)>>(
        &mut self,
        vertices: impl ExactSizeIterator<Item = Around>,
        most: usize,
    ) -> bool {
        const STEP: usize = 4096;
        let Self { starts, neighbours, .. } = self;
        refill(starts, vertices.len() + 1, 0);
        neighbours.clear();
        neighbours.reserve(most);
        let mut len = 0;
        for (around, end) in vertices.zip(&mut starts[1..]) {
            // Memory is touched only as far as it is needed.
            if neighbours.len() < len + around.len() {
                neighbours.resize(most.min(len + around.len() + STEP), 0);
            }
            let room = &mut neighbours[..];
            for (neighbour, counts) in around {
                room[len] = neighbour;
                len += usize::from(counts);
            }
            *end = len as u32;
        }
        neighbours.truncate(len);
        if len > STEP {
            neighbours.shrink_to_fit();
        }
        self.choose_sides()
    }

    #[inline]
    fn span(&self, vertex: u32) -> std::ops::Range<usize> {
        self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize
    }

    fn choose_sides(&mut self) -> bool {
        let vertices = self.starts.len() - 1;
        refill(&mut self.mates, vertices, NONE);
        self.pushes = 0;
        // The sides often come one after the other, which saves the search for them.
        let (lefts, rights) = self.neighbours.split_at(self.neighbours.len() / 2);
        let first_right = lefts.iter().copied().min().unwrap_or(0);
        if self.starts[first_right as usize] as usize == lefts.len()
            && rights.iter().copied().max() < Some(first_right)
        {
            refill(&mut self.sides, vertices, Side::Right);
            self.sides[..first_right as usize].fill(Side::Left);
            return true;
        }
        refill(&mut self.sides, vertices, Side::Unseen);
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
        if self.neighbours.len() > BRIEF && request.should_stop() {
            return false;
        }
        self.match_greedily();
        // Most free vertices can never be matched, and only a new measurement stops them pushing in circles.
        // So a round ends after this many pushes without a gain. Doubling it keeps the rounds few.
        let (mut patience, longest) =
            (16 + self.mates.len() as u64 / 256, self.mates.len() as u64 / 2);
        loop {
            self.measure_distances();
            let (before, mut last_gain) = (self.pushes, self.pushes);
            while self.pushes - before <= longest
                && self.pushes - last_gain <= patience
                && let Some(vertex) = self.active.pop_front()
            {
                if !self.push(vertex) {
                    last_gain = self.pushes;
                }
            }
            patience = longest.min(2 * patience);
            if self.pushes == before {
                return true;
            }
            if request.should_stop() {
                return false;
            }
        }
    }

    /// Each left vertex in turn takes the free neighbour that has the fewest chances still to come. Those
    /// that find all taken become active.
    fn match_greedily(&mut self) {
        let Self { starts, neighbours, sides, mates, distances: chances, active, .. } = self;
        active.clear();
        chances.clear();
        chances.extend(starts.windows(2).map(|span| span[1] - span[0]));
        for left in (0..mates.len()).filter(|&vertex| sides[vertex] == Side::Left) {
            let mut best = u64::MAX;
            for &right in &neighbours[starts[left] as usize..starts[left + 1] as usize] {
                best = best.min(u64::from(chances[right as usize]) << 32 | u64::from(right));
                chances[right as usize] -= 1;
            }
            if (best >> 32) < u64::from(MATCHED / 2) {
                let right = best as u32;
                (mates[left], mates[right as usize]) = (right, left as u32);
                chances[right as usize] = MATCHED;
            } else if best != u64::MAX {
                active.push_back(left as u32);
            }
        }
    }

    /// Searches breadth first from the free right vertices. What it does not reach stays at [`NONE`].
    fn measure_distances(&mut self) {
        refill(&mut self.distances, self.mates.len(), NONE);
        self.list.resize(self.mates.len() + 1, 0);
        let mut len = 0;
        // Without a branch, as the free vertices follow no pattern. Those without edges lead nowhere.
        for vertex in (0..self.mates.len()).filter(|&vertex| self.sides[vertex] == Side::Right) {
            let is_free = self.mates[vertex] == NONE;
            self.distances[vertex] = if is_free { 0 } else { NONE };
            self.list[len] = vertex as u32;
            len += usize::from(is_free & (self.starts[vertex] < self.starts[vertex + 1]));
        }
        self.list.truncate(len);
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
    /// Says whether there is such a mate.
    fn push(&mut self, left: u32) -> bool {
        let (mut nearest, mut least, mut second) = (NONE, NONE, NONE);
        for &right in &self.neighbours[self.span(left)] {
            let distance = self.distances[right as usize];
            second = second.min(distance.max(least));
            if distance < least {
                (nearest, least) = (right, distance);
            }
        }
        if least as usize >= self.mates.len() {
            return false;
        }
        self.pushes += 1;
        self.distances[nearest as usize] = second.saturating_add(1);
        self.mates[left as usize] = nearest;
        let evicted = std::mem::replace(&mut self.mates[nearest as usize], left);
        if evicted != NONE {
            self.mates[evicted as usize] = NONE;
            self.active.push_back(evicted);
        }
        evicted != NONE
    }

    /// Each matched edge once.
    pub fn matched(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        let pairs = (0..).zip(&self.mates).map(|(vertex, &mate)| [vertex, mate]);
        pairs.filter(|&[vertex, mate]| (vertex < mate) & (mate != NONE))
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
