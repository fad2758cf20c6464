//! The cut behind an inference, which is traced only if a conflict leads back to it.

use gridproof_program::{Cut, Graph};

/// An item must have a value. With the other value, these parts of the graph would contradict each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Inference {
    pub implied: (u32, bool),
    pub gates: [Option<u32>; 2],
    /// Present nodes that are joined to this one and weigh so much.
    pub heavy: Option<(u32, i64)>,
    /// The absent nodes around all that this one can reach.
    pub rim: Option<u32>,
    /// Present nodes between these two.
    pub path: Option<(u32, u32)>,
    /// A cycle of present nodes that are joined to this one.
    pub cycle: Option<u32>,
}

pub(super) struct Tracer {
    pub cut: Cut,
    stamp: u64,
    /// For each node, the latest search that reached it and from where.
    visits: Vec<(u64, u32)>,
    queue: Vec<u32>,
    work: u64,
}

impl Tracer {
    pub fn new(num_nodes: usize) -> Self {
        let visits = vec![(0, 0); num_nodes];
        Self { cut: Cut::default(), stamp: 0, visits, queue: Vec::new(), work: 0 }
    }

    /// Leaves the cut in `self.cut`, and returns the work.
    pub fn trace(
        &mut self,
        graph: &Graph,
        Inference { implied, gates, heavy, rim, path, cycle }: Inference,
        value: impl Fn(u32) -> Option<bool>,
    ) -> u64 {
        self.cut.holding.clear();
        self.cut.failing.clear();
        for item in gates.into_iter().flatten().chain([implied.0]) {
            let Cut { holding, failing, .. } = &mut self.cut;
            (if value(item) == Some(true) { holding } else { failing }).push(item);
        }
        let is_present = |node| value(node) == Some(true);
        if let Some((from, wanted)) = heavy.filter(|it| is_present(it.0)) {
            let mut weight = 0;
            self.search(graph, from, is_present, |node| {
                weight += graph.weights()[node as usize];
                weight >= wanted
            });
            self.keep_path(from);
            for at in 0..self.queue.len() {
                if graph.weights()[self.queue[at] as usize] > 0 {
                    self.keep_path(self.queue[at]);
                }
            }
        }
        if let Some((from, to)) = path {
            self.search(graph, from, is_present, |node| node == to);
            self.keep_path(to);
        }
        if let Some(from) = cycle {
            self.keep_cycle(graph, from, is_present);
        }
        if let Some(from) = rim {
            self.keep_rim(graph, from, |node| value(node) == Some(false));
        }
        std::mem::take(&mut self.work) + 30
    }

    /// Breadth first, until a node that it reaches `is_last`.
    fn search(
        &mut self,
        graph: &Graph,
        from: u32,
        admits: impl Fn(u32) -> bool,
        mut is_last: impl FnMut(u32) -> bool,
    ) {
        self.stamp += 1;
        self.queue.clear();
        self.queue.push(from);
        self.visits[from as usize] = (self.stamp, from);
        let mut next = usize::from(is_last(from));
        while let Some(&node) = self.queue.get(next) {
            (next, self.work) = (next + 1, self.work + 20);
            for &other in graph.neighbours(node) {
                if self.visits[other as usize].0 != self.stamp && admits(other) {
                    self.visits[other as usize] = (self.stamp, node);
                    self.queue.push(other);
                    if is_last(other) {
                        return;
                    }
                }
            }
        }
    }

    /// Keeps the way back from a node, as far as it is not kept yet.
    fn keep_path(&mut self, mut node: u32) {
        while std::mem::take(&mut self.visits[node as usize].0) == self.stamp {
            self.cut.holding.push(node);
            node = self.visits[node as usize].1;
        }
    }

    fn keep_cycle(&mut self, graph: &Graph, from: u32, is_present: impl Fn(u32) -> bool) {
        self.search(graph, from, &is_present, |_| false);
        let parent = |node: u32| self.visits[node as usize].1;
        let chord = |&node: &u32| {
            let mut others = graph.neighbours(node).iter().copied();
            let other =
                others.find(|&it| is_present(it) && parent(it) != node && parent(node) != it);
            Some([node, other?])
        };
        let ends = self.queue.iter().find_map(chord).expect("its group has a cycle");
        let up = |node| std::iter::successors(Some(node), |&it| (it != from).then(|| parent(it)));
        let [mut one, mut other] = ends.map(|end| Vec::from_iter(up(end)));
        let mut fork = None;
        while one.last().is_some() && one.last() == other.last() {
            fork = one.pop().and(other.pop());
        }
        self.cut.holding.extend(one.into_iter().chain(other).chain(fork));
    }

    fn keep_rim(&mut self, graph: &Graph, from: u32, is_absent: impl Fn(u32) -> bool) {
        if is_absent(from) {
            return self.cut.failing.push(from);
        }
        self.search(graph, from, |node| !is_absent(node), |_| false);
        for &node in self.queue.iter().flat_map(|&node| graph.neighbours(node)) {
            if std::mem::replace(&mut self.visits[node as usize].0, self.stamp) != self.stamp {
                self.cut.failing.push(node);
            }
        }
    }
}
