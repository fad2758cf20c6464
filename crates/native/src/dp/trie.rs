//! A binary trie over sorted states, whose nodes sum up the states below so that a search can skip them.

/// What the trie knows of a state.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub key: u64,
    /// Sorted by before the key; at least 0.
    pub rank: i64,
    pub waste: i64,
    /// Its place in its table.
    pub state: u32,
}

impl Item {
    #[inline]
    fn path(&self) -> u128 {
        (self.rank as u128) << 64 | u128::from(self.key)
    }
}

/// Nodes lie in preorder: the first child follows its parent, and `skip` is the node after its subtree.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The bits that some key below has.
    pub any: u64,
    /// The bits that every key below has.
    pub all: u64,
    pub least_rank: i64,
    pub least_waste: i64,
    pub skip: u32,
    /// The items of a leaf; empty for an inner node.
    pub start: u32,
    pub end: u32,
}

#[derive(Default)]
pub(super) struct Trie {
    pub items: Vec<Item>,
    pub nodes: Vec<Node>,
}

impl Trie {
    /// A leaf has at most `leaf_len` items, or items that differ only in waste, least first.
    pub fn build(&mut self, items: impl Iterator<Item = Item>, leaf_len: usize) {
        self.items.clear();
        self.items.extend(items);
        self.items.sort_unstable_by_key(|item| (item.rank, item.key, item.waste));
        self.nodes.clear();
        if !self.items.is_empty() {
            self.grow(0, self.items.len(), leaf_len);
        }
    }

    /// The recursion is no deeper than a path has bits.
    fn grow(&mut self, start: usize, end: usize, leaf_len: usize) -> Node {
        let at = self.nodes.len();
        self.nodes.push(Node::default());
        let items = &self.items[start..end];
        let differing = items[0].path() ^ items[items.len() - 1].path();
        let mut node = Node { least_rank: items[0].rank, ..Node::default() };
        if differing == 0 || items.len() <= leaf_len {
            (node.all, node.least_waste) = (u64::MAX, i64::MAX);
            for item in items {
                (node.any, node.all) = (node.any | item.key, node.all & item.key);
                node.least_waste = node.least_waste.min(item.waste);
            }
            (node.start, node.end) = (start as u32, end as u32);
        } else {
            let bit = differing.ilog2();
            let middle = start + items.partition_point(|item| item.path() >> bit & 1 == 0);
            let (low, high) =
                (self.grow(start, middle, leaf_len), self.grow(middle, end, leaf_len));
            (node.any, node.all) = (low.any | high.any, low.all & high.all);
            node.least_waste = low.least_waste.min(high.least_waste);
        }
        node.skip = self.nodes.len() as u32;
        self.nodes[at] = node;
        node
    }
}
