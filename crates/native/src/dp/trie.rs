//! Binary tries over sorted states, whose nodes sum up the states below so that a search can skip them.
//!
//! A search asks for some bits of the key exactly, so each value of those has a trie of its own.

use std::ops::Range;

use super::table::Key;
use super::workers;

/// What the trie knows of a state.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub key: Key,
    /// Sorted by before the key; at least 0.
    pub rank: i64,
    pub waste: i64,
    pub partition: u32,
    /// Its place in its table.
    pub state: u32,
}

impl Item {
    #[inline]
    fn path(&self) -> [Key; 2] {
        [self.rank as Key, self.key]
    }
}

/// Nodes lie in preorder: the first child follows its parent, and `skip` is the node after its subtree.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The bits that some key below has.
    pub any: Key,
    /// The bits that every key below has.
    pub all: Key,
    pub least_rank: i64,
    pub least_waste: i64,
    pub skip: u32,
    /// The items of a leaf; empty for an inner node.
    pub start: u32,
    pub end: u32,
}

/// The partition and the exact bits that the items of one trie have in common.
pub(super) type Class = (u32, Key);

#[derive(Default)]
pub(super) struct Trie {
    pub items: Vec<Item>,
    pub nodes: Vec<Node>,
    /// The first node of each class, in ascending order.
    pub roots: Vec<(Class, u32)>,
}

impl Trie {
    /// A leaf has at most `leaf_len` items, or items that differ only in waste, least first.
    pub fn build(
        &mut self,
        items: impl Iterator<Item = Item>,
        exact: Key,
        leaf_len: usize,
        threads: usize,
    ) {
        let class = |item: &Item| (item.partition, item.key & exact);
        self.items.clear();
        self.items.extend(items);
        workers::sort_by_key(&mut self.items, threads, &|item| {
            (class(item), item.path(), item.waste)
        });
        self.nodes.clear();
        self.roots.clear();
        let mut start = 0;
        while let Some(first) = self.items.get(start).map(class) {
            let len = self.items[start..].iter().take_while(|item| class(item) == first).count();
            self.roots.push((first, self.nodes.len() as u32));
            self.grow(start, start + len, leaf_len);
            start += len;
        }
    }

    /// The places of the nodes of a class.
    #[inline]
    pub fn span(&self, class: Class) -> Range<usize> {
        let Ok(place) = self.roots.binary_search_by_key(&class, |root| root.0) else { return 0..0 };
        let root = self.roots[place].1 as usize;
        root..self.nodes[root].skip as usize
    }

    /// The recursion is no deeper than a path has bits.
    fn grow(&mut self, start: usize, end: usize, leaf_len: usize) -> Node {
        let at = self.nodes.len();
        self.nodes.push(Node::default());
        let items = &self.items[start..end];
        let (first, last) = (items[0].path(), items[items.len() - 1].path());
        let word = usize::from(first[0] == last[0]);
        let differing = first[word] ^ last[word];
        let mut node = Node { least_rank: items[0].rank, ..Node::default() };
        if differing == 0 || items.len() <= leaf_len {
            (node.all, node.least_waste) = (Key::MAX, i64::MAX);
            for item in items {
                (node.any, node.all) = (node.any | item.key, node.all & item.key);
                node.least_waste = node.least_waste.min(item.waste);
            }
            (node.start, node.end) = (start as u32, end as u32);
        } else {
            let bit = differing.ilog2();
            let middle = start + items.partition_point(|item| item.path()[word] >> bit & 1 == 0);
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
