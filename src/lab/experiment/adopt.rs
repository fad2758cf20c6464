//! Keeps the results of a folder in use after the text of their model has changed.
//!
//! A case's key depends on that text. A new case takes the key of a stored one that has the same program. Where the
//! program has changed because a release changed an embedded model, the stored case takes the new one's place.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use gridproof_host::batch::journal;
use gridproof_program::{Cancel, Objective};

use super::plan::{Origin, run_key};
use super::sweep::Sweep;
use super::{Case, Folder, Record};
use crate::Settings;
use crate::lab::Result;
use crate::proof::{Earlier, Puzzle};
use crate::solve::fingerprint;
use crate::subject::with_program;

/// All of a case that a change to its model's text leaves as it is.
fn lineage(case: &Case) -> String {
    let origin = Origin { path: None, ..case.origin.clone() };
    serde_json::json!([case.model, origin, case.rows, case.cols, case.tiles]).to_string()
}

/// The key that a case would have had it taken no other.
fn identity(case: &Case) -> String {
    case.clone().with_key().key
}

/// The cases of the records and then those that were only planned, and the key of each by its identity.
fn stored_cases(folder: &Folder) -> Result<(Vec<Case>, HashMap<String, String>)> {
    let (mut cases, mut keys) = (Vec::new(), HashMap::new());
    let mut add = |case: Case| {
        keys.entry(identity(&case)).or_insert_with(|| {
            cases.push(case.clone());
            case.key
        });
    };
    journal::scan(&folder.results(), |record: Record| {
        add(record.case);
        Ok(())
    })?;
    // A plan that cannot be read is about to be replaced.
    folder.read_plan().ok().flatten().into_iter().flat_map(|plan| plan.cases).for_each(add);
    Ok((cases, keys))
}

fn puzzle(case: &Case, parameters: &BTreeMap<String, i64>, (model, board): (&str, &str)) -> Puzzle {
    Puzzle::of_texts((model, board), parameters.clone(), case.tiles.clone())
}

/// `None` if the case's files are lost.
fn stored_puzzle(folder: &Folder, case: &Case) -> Option<Puzzle> {
    let model = std::fs::read_to_string(folder.model(&case.model_hash)).ok()?;
    let board = std::fs::read_to_string(folder.board(&case.board_hash)).ok()?;
    Some(puzzle(case, &case.parameters, (&model, &board)))
}

/// What the results of a puzzle depend on. `None` if it cannot be grounded.
fn program_of(puzzle: &Puzzle, settings: &Settings) -> Option<(String, Objective)> {
    let (model, board) = puzzle.rebuild().ok()?;
    let named = with_program((&model, &board), settings, |subject, _| {
        let program = subject.ground.program();
        Ok((fingerprint(program), program.objective()))
    });
    named.ok()
}

impl Sweep<'_> {
    pub fn adopt_stored_cases(&mut self, folder: &Folder, cancel: &Cancel) -> Result<()> {
        let (stored, keys) = stored_cases(folder)?;
        let (mut cases, mut taken, mut new) = (self.plan.cases.clone(), HashSet::new(), Vec::new());
        for case in &mut cases {
            match keys.get(&case.key) {
                Some(key) if taken.insert(key) => case.key.clone_from(key),
                _ => new.extend(Some(case).filter(|case| !case.is_program)),
            }
        }
        let mut lineages = HashMap::<_, Vec<_>>::new();
        stored.iter().for_each(|case| lineages.entry(lineage(case)).or_default().push(case));
        let megabytes = self.plan.setups.iter().map(|setup| setup.memory_limit_mb).max();
        let memory_limit = (megabytes.unwrap_or(0) as usize).saturating_mul(1 << 20);
        let settings =
            Settings { memory_limit, cancel: cancel.clone(), ..Settings::with_engines(Vec::new()) };
        let mut outdated = BTreeSet::new();
        for case in new.into_iter().take_while(|_| !cancel.is_cancelled()) {
            let chosen = &self.chosen[&case.key];
            let is_candidate = |old: &&Case| {
                let agrees = |(name, value)| old.parameters.get(name).is_none_or(|it| it == value);
                old.model_hash != case.model_hash
                    && !taken.contains(&old.key)
                    && chosen.iter().all(agrees)
            };
            let candidates = lineages.get(&lineage(case)).into_iter().flatten().copied();
            let candidates: Vec<_> = (candidates.filter(is_candidate))
                .filter_map(|old| Some((old, stored_puzzle(folder, old)?)))
                .collect();
            if candidates.is_empty() {
                continue;
            }
            let texts = (&*self.models[&case.model_hash], &*self.boards[&case.board_hash]);
            let own = program_of(&puzzle(case, &case.parameters, texts), &settings);
            let is_same = |it: &Puzzle| own.is_some() && program_of(it, &settings) == own;
            if let Some((old, _)) = candidates.iter().find(|(_, held)| is_same(held)) {
                case.key.clone_from(&old.key);
                taken.insert(&old.key);
                continue;
            }
            let is_generated = case.origin.file.is_none();
            for (old, held) in &candidates {
                // The generator may make another board under today's text. The earlier text made the stored one.
                let board = if is_generated { &held.board.join("\n") } else { texts.1 };
                let asked = puzzle(case, chosen, (texts.0, board));
                let is_stored = |Earlier { model, board, .. }: &Earlier| {
                    let restated = program_of(&Puzzle::new(model, board), &settings);
                    restated.is_some() && restated == program_of(held, &settings)
                };
                if let Some(earlier) = asked.under_earlier_text(&held.model).filter(is_stored) {
                    outdated.insert(earlier.name);
                    taken.insert(&old.key);
                    *case = (*old).clone();
                    break;
                }
            }
        }
        for run in &mut self.plan.runs {
            run.key = run_key(&cases[run.case], &self.plan.setups[run.setup]);
        }
        self.plan.cases = cases;
        self.plan.assumptions.extend(outdated.into_iter().map(|name| {
            format!(
                "Boards of `{name}` carry on under an earlier release's text of that model, which the folder \
                 holds. Today's text gives them other programs, and needs a new folder."
            )
        }));
        Ok(())
    }
}
