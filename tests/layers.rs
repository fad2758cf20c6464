//! The top-level modules of a crate import each other one way only. Code under `#[cfg(test)]` may import anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The folders that hold a `lib.rs`.
const CRATES: &[&str] = &["src", "crates/host/src", "crates/native/src"];

#[derive(Default)]
struct Imports {
    /// The top-level module behind each name of the crate's root: its own, and those that the root takes from it.
    owners: BTreeMap<String, String>,
    /// For each top-level module, the root's names that it uses, each with a file that does so.
    uses: BTreeMap<String, BTreeMap<String, PathBuf>>,
}

fn words(tokens: &[TokenTree]) -> Vec<String> {
    let word = |token: &TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{}".to_owned(),
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => "()".to_owned(),
        _ => token.to_string().replace(' ', ""),
    };
    tokens.iter().map(word).collect()
}

fn inside(token: &TokenTree) -> Vec<TokenTree> {
    match token {
        TokenTree::Group(group) => group.stream().into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The first name of each path in `a` or `{a::b, c}`.
fn heads(token: &TokenTree) -> Vec<String> {
    match token {
        TokenTree::Group(_) => {
            words(&inside(token)).split(|it| it == ",").flat_map(<[_]>::first).cloned().collect()
        }
        _ => vec![token.to_string()],
    }
}

/// The names that a `use` brings in.
fn leaves(tokens: &[TokenTree]) -> Vec<String> {
    let paths = tokens.split(|token| token.to_string() == ",").flat_map(<[_]>::last);
    let names = |last: &TokenTree| match last {
        TokenTree::Group(_) => leaves(&inside(last)),
        _ => vec![last.to_string()],
    };
    paths.flat_map(names).collect()
}

impl Imports {
    fn of_crate(source: &Path) -> Self {
        let mut imports = Self::default();
        imports.read(source, &source.join("lib.rs"), &[]);
        imports
    }

    fn read(&mut self, source: &Path, file: &Path, module: &[&str]) {
        let text = fs::read_to_string(file).unwrap_or_else(|it| panic!("{}: {it}", file.display()));
        self.scan((source, file), module, &Vec::from_iter(text.parse::<TokenStream>().unwrap()));
    }

    fn scan(&mut self, (source, file): (&Path, &Path), module: &[&str], tokens: &[TokenTree]) {
        let words = words(tokens);
        let (words, mut at) = (Vec::from_iter(words.iter().map(String::as_str)), 0);
        let next = |from: usize, ends: &[&str]| {
            (from..words.len()).find(|&it| ends.contains(&words[it])).unwrap_or(words.len())
        };
        while at < words.len() {
            match words[at..] {
                ["#", "[cfg(test)]", ..] => at = next(at, &[";", "{}"]),
                ["mod", name, body, ..] => {
                    let inner = [module, &[name]].concat();
                    self.owners.insert(inner[0].into(), inner[0].into());
                    at += 2;
                    let path = source.join(inner.join("/"));
                    match body {
                        "{}" => self.scan((source, file), &inner, &inside(&tokens[at])),
                        _ if path.with_extension("rs").exists() => {
                            self.read(source, &path.with_extension("rs"), &inner)
                        }
                        _ => self.read(source, &path.join("mod.rs"), &inner),
                    }
                }
                ["use", "crate" | "self", ":", ":", owner, ..] | ["use", owner, ..]
                    if module.is_empty() =>
                {
                    let end = next(at, &[";"]);
                    let names = leaves(&tokens[at..end]).into_iter();
                    self.owners.extend(names.map(|name| (name, owner.to_owned())));
                    at = end;
                }
                ["crate" | "super", ":", ":", ..] if !module.is_empty() => {
                    let mut depth = module.len();
                    while let [step @ ("crate" | "super"), ":", ":", ..] = words[at..] {
                        (depth, at) = (if step == "crate" { 0 } else { depth - 1 }, at + 3);
                    }
                    let uses = self.uses.entry(module[0].into()).or_default();
                    for name in heads(&tokens[at]).into_iter().filter(|_| depth == 0) {
                        assert_ne!(name, "*", "{} imports all of the root", file.display());
                        uses.entry(name).or_insert_with(|| file.to_owned());
                    }
                }
                _ => self.scan((source, file), module, &inside(&tokens[at])),
            }
            at += 1;
        }
    }

    /// The imports that lead from `start` back to it, by a shortest way.
    fn cycle_through(&self, start: &str) -> Option<Vec<String>> {
        let (mut ways, mut seen) = (vec![(start, Vec::new())], BTreeSet::new());
        while !ways.is_empty() {
            let (module, way) = ways.remove(0);
            for (name, file) in self.uses.get(module).into_iter().flatten() {
                let Some(owner) = self.owners.get(name).filter(|it| *it != module) else {
                    continue;
                };
                let step = format!("{module} -> {owner}: `{name}` in {}", file.display());
                let way = [&way[..], &[step]].concat();
                if owner == start {
                    return Some(way);
                } else if seen.insert(owner) {
                    ways.push((owner, way));
                }
            }
        }
        None
    }

    fn shortest_cycle(&self) -> Option<Vec<String>> {
        self.uses.keys().filter_map(|module| self.cycle_through(module)).min_by_key(Vec::len)
    }
}

#[test]
fn no_crate_has_a_cycle_among_its_modules() {
    for source in CRATES {
        let imports = Imports::of_crate(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source));
        assert!(!imports.uses.is_empty(), "no import was found in {source}");
        if let Some(cycle) = imports.shortest_cycle() {
            panic!("the modules of {source} import each other:\n{}", cycle.join("\n"));
        }
    }
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let has_cycle = |low: &str| {
        let folder = tempfile::tempdir().unwrap();
        let root = "mod low; mod mid; mod top; pub use top::{Top, inner::Deep as Renamed};";
        for (name, text) in [
            ("lib.rs", root),
            ("top.rs", "use crate::mid::Mid;"),
            ("mid.rs", "use super::low::Low;"),
            ("low.rs", low),
        ] {
            fs::write(folder.path().join(name), text).unwrap();
        }
        Imports::of_crate(folder.path()).shortest_cycle().is_some()
    };
    for upward in [
        "use crate::top::Top;",
        "use crate::{low::Low, Top};",
        "use super::Renamed;",
        "mod inner { use super::super::mid; }",
        "fn f() { println!(\"{}\", crate::mid::NAME) }",
        "#[cfg(test)] mod tests; use crate::Top;",
    ] {
        assert!(has_cycle(upward), "{upward}");
    }
    for harmless in [
        "/// See [`crate::Top`].\nstruct Low;",
        "mod inner { use super::top; }",
        "#[cfg(test)] mod tests { use crate::Top; }",
    ] {
        assert!(!has_cycle(harmless), "{harmless}");
    }
}
