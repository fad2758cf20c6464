//! What the report calls its cases, so that no two look alike.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use crate::lab::experiment::{Case, Plan, Record};

/// Where files share a name, gives each the end of its path. Results that hold no paths get the start of
/// the board's hash.
pub(super) fn tell_files_apart(records: &mut [Record], plan: Option<&Plan>) {
    // A file may have moved since its runs were recorded.
    let planned = plan.iter().flat_map(|plan| &plan.cases);
    let planned: HashMap<_, _> = planned.map(|case| (&case.key, &case.origin.path)).collect();
    let mut namesakes = HashMap::<_, BTreeSet<_>>::new();
    for Record { case, .. } in records.iter_mut() {
        if let Some(&path) = planned.get(&case.key) {
            case.origin.path.clone_from(path);
        }
        if let Some((file, path)) = case.origin.file.clone().zip(case.origin.path.clone()) {
            namesakes.entry(file).or_default().insert(PathBuf::from(path));
        }
    }
    let names: HashMap<_, _> = namesakes.values().flat_map(shortest_ends).collect();
    for Record { case, .. } in records.iter_mut() {
        if let Some(name) = case.origin.path.as_ref().and_then(|path| names.get(Path::new(path))) {
            case.origin.file = Some(name.clone());
        }
    }

    let place = |case: &Case| Some((case.origin.file.clone()?, case.origin.board));
    let mut boards = HashMap::<_, BTreeSet<_>>::new();
    for Record { case, .. } in records.iter() {
        boards.entry(place(case)).or_default().insert(case.board_hash.clone());
    }
    for Record { case, .. } in records {
        if boards[&place(case)].len() > 1 {
            case.origin.file = case.origin.file.take().map(|it| with_hash(&it, &case.board_hash));
        }
    }
}

/// Each path with as many of its last components as tell them all apart.
fn shortest_ends(paths: &BTreeSet<PathBuf>) -> Vec<(&Path, String)> {
    let end = |path: &Path, length: usize| -> PathBuf {
        path.iter().skip(path.iter().count().saturating_sub(length)).collect()
    };
    let are_distinct = |&length: &usize| {
        paths.iter().map(|path| end(path, length)).collect::<BTreeSet<_>>().len() == paths.len()
    };
    let length = (1..).find(are_distinct).expect("the whole paths differ");
    paths.iter().map(|path| (&**path, end(path, length).display().to_string())).collect()
}

/// The name of each case's model, with the start of its hash where several texts go by that name.
pub(super) fn model_names(records: &[Record]) -> impl Fn(&Case) -> String {
    let mut texts = HashMap::<_, BTreeSet<_>>::new();
    for Record { case, .. } in records {
        texts.entry(&case.model).or_default().insert(&case.model_hash);
    }
    move |case| match texts[&case.model].len() {
        1 => case.model.clone(),
        _ => with_hash(&case.model, &case.model_hash),
    }
}

/// The hash is also the name of the file in `boards/` or `models/`.
fn with_hash(name: &str, hash: &str) -> String {
    format!("{name} ({hash:.8})")
}

/// What the cases of these runs are, in the singular.
pub(super) fn noun<'a>(runs: impl IntoIterator<Item = &'a Record>) -> &'static str {
    let mut runs = runs.into_iter().peekable();
    if runs.peek().is_some() && runs.all(|run| run.case.is_program) { "program" } else { "board" }
}
