//! The block structure of a model: blocks that share no graph, and no row but for one small linking row.

use super::model::{Model, Range, Submodel};

/// Each block may be solved once for each amount of the linking row, up to this.
const LARGEST_CAPACITY: i64 = 6;

pub(super) struct Block {
    pub sub: Submodel,
    /// Its terms of the linking row.
    pub link: Range,
}

/// The blocks, narrowest first, and how much of the linking row they may use together.
pub(super) fn find(mut model: Model, may_link: bool) -> (Vec<Block>, i64) {
    let mut link = linking_row(&model).filter(|_| may_link).map(|row| model.rows.remove(row));
    let (owners, count) = components(&model);
    let is_inside =
        |link: &mut Range| link.terms.windows(2).all(|pair| owners[pair[0].0] == owners[pair[1].0]);
    model.rows.extend(link.take_if(is_inside));

    let unlinked = || Range { terms: Vec::new(), lower: None, upper: None };
    let mut blocks: Vec<Block> =
        (0..count).map(|_| Block { sub: Submodel::default(), link: unlinked() }).collect();
    let mut places = Vec::with_capacity(owners.len());
    for (column, &owner) in owners.iter().enumerate() {
        let sub = &mut blocks[owner].sub;
        places.push(sub.origins.len());
        sub.origins.push(column);
        sub.model.costs.push(model.costs[column]);
    }
    for mut row in model.rows {
        let owner = owners[row.terms[0].0];
        row.terms.iter_mut().for_each(|(column, _)| *column = places[*column]);
        blocks[owner].sub.model.rows.push(row);
    }
    for mut graph in model.graphs {
        // One without columns was checked when the domains were made.
        let Some(owner) = graph.columns().next().map(|column| owners[column]) else { continue };
        graph.items.iter_mut().flatten().for_each(|(column, _)| *column = places[*column]);
        blocks[owner].sub.model.graphs.push(graph);
    }
    for &(column, weight) in link.iter().flat_map(|link| &link.terms) {
        blocks[owners[column]].link.terms.push((places[column], weight));
    }
    blocks.sort_by_key(|block| block.sub.origins.len());
    (blocks, link.and_then(|link| link.upper).unwrap_or(0))
}

/// The longest row, if it is a small capacity and several times as long as the average.
fn linking_row(model: &Model) -> Option<usize> {
    let (at, row) = model.rows.iter().enumerate().max_by_key(|(_, row)| row.terms.len())?;
    let is_capacity = row.lower.is_none()
        && row.upper.is_some_and(|upper| upper <= LARGEST_CAPACITY)
        && row.terms.iter().all(|&(_, weight)| weight > 0);
    let terms: usize = model.rows.iter().map(|row| row.terms.len()).sum();
    let others = model.rows.len() - 1;
    (is_capacity && row.terms.len() * others >= 2 * (terms - row.terms.len())).then_some(at)
}

/// The connected component of each column, and the number of components.
fn components(model: &Model) -> (Vec<usize>, usize) {
    // A column points to a lower one of its component, or to itself.
    let mut lower: Vec<usize> = (0..model.width()).collect();
    let in_rows = model.rows.iter().flat_map(|row| row.terms.windows(2));
    let in_graphs = model.graphs.iter().flat_map(|it| it.columns().zip(it.columns().skip(1)));
    for (mut a, mut b) in in_rows.map(|pair| (pair[0].0, pair[1].0)).chain(in_graphs) {
        while lower[a] != lower[b] {
            if lower[a] < lower[b] {
                std::mem::swap(&mut a, &mut b);
            }
            let next = lower[a];
            lower[a] = lower[b];
            a = next;
        }
    }
    let mut count = 0;
    let mut owners = Vec::with_capacity(lower.len());
    for (column, &lower) in lower.iter().enumerate() {
        owners.push(if lower == column { count } else { owners[lower] });
        count += usize::from(lower == column);
    }
    (owners, count)
}
