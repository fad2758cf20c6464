//! From an experiment file to its plan: every board, with every parameter value, engine and repeat.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroU32;

use gridproof_host::veripb::Checker;
use gridproof_puzzle::board::Board;
use gridproof_puzzle::limits::grouped;
use gridproof_puzzle::model::Model;
use toml::Spanned;

use super::file::Group;
use super::plan::{Origin, Run, Series, Setup, run_key};
use super::sources::{assumed_density, origin_of};
use super::{Case, Experiment, FORMAT, Folder, Plan};
use crate::lab::{BatchError, Result, hash};
use crate::proof::chosen_parameters;

pub(super) const MAX_RUNS: usize = 1_000_000;
const MAX_SECONDS: f64 = 1e7;
const DEFAULT_SECONDS: f64 = 10.0;
const DEFAULT_MEGABYTES: u32 = 4096;

/// A plan, and the texts that its runs read.
pub(super) struct Sweep<'a> {
    pub experiment: &'a Experiment,
    pub plan: Plan,
    /// By hash.
    pub models: HashMap<String, String>,
    pub boards: HashMap<String, String>,
    /// By a case's key, those of its parameters that the experiment or the board's file gives.
    pub chosen: HashMap<String, BTreeMap<String, i64>>,
    case_at: HashMap<String, usize>,
    run_at: HashMap<String, usize>,
    pub warnings: Vec<String>,
}

impl<'a> Sweep<'a> {
    /// Finds every fault of the file, and writes nothing.
    pub fn new(experiment: &'a Experiment) -> Result<Self> {
        let (series, cases, setups, runs, assumptions) = Default::default();
        let title = experiment.title();
        let plan = Plan { format: FORMAT, title, series, cases, setups, runs, assumptions };
        let (models, boards, chosen, case_at, run_at, warnings) = Default::default();
        let mut sweep =
            Self { experiment, plan, models, boards, chosen, case_at, run_at, warnings };
        let groups = experiment.entries(&experiment.settings.boards)?;
        // Names are checked before boards are made, which takes longer.
        let checked = groups.iter().map(|group| Ok((sweep.setups(group)?, sweep.model(group)?)));
        let checked = checked.collect::<Result<Vec<_>>>()?;
        for (group, (setups, model)) in groups.iter().zip(&checked) {
            if let Some(model) = model {
                sweep.add_group(group, model, setups)?;
            } else if let Some(programs) = &group.get_ref().programs {
                sweep.add_programs(group, programs, setups)?;
            }
        }
        let with_models = groups.iter().zip(&checked);
        let with_models =
            with_models.filter_map(|(group, (_, model))| Some((group.get_ref(), model.as_ref()?)));
        sweep.plan.assumptions.extend(assumed_density(with_models));
        Ok(sweep)
    }

    /// Puts the plan with its models and boards in the folder.
    pub fn save(self, folder: &Folder) -> Result<Plan> {
        for (hash, text) in &self.models {
            folder.keep(&folder.model(hash), text)?;
        }
        for (hash, text) in &self.boards {
            folder.keep(&folder.board(hash), text)?;
        }
        folder.write_plan(&self.plan)?;
        Ok(self.plan)
    }

    /// `None` for a table of programs.
    fn model(&self, table: &Spanned<Group>) -> Result<Option<Model>> {
        let group = table.get_ref();
        let written = match (&group.model, &group.programs) {
            (Some(written), None) => written,
            (None, Some(_)) => return Ok(None),
            _ => {
                return Err(self
                    .experiment
                    .fault(table, "a table has either a `model` or `programs`"));
            }
        };
        let name = written.get_ref();
        let is_path = name.contains(['/', '.']);
        let model = if is_path {
            Model::from_file(self.experiment.resolve(name))
        } else {
            Model::embedded(name)
        };
        let mut model = model.map_err(|cause| self.experiment.fault(written, cause))?;
        for (name, characters) in &group.tile {
            let added = model.add_to_tile(name, characters.get_ref());
            added.map_err(|cause| self.experiment.fault(characters, cause))?;
        }
        Ok(Some(model))
    }

    /// Adds a group's setups to the plan, and returns their places there.
    fn setups(&mut self, table: &Spanned<Group>) -> Result<Vec<usize>> {
        let (file, settings, group) = (self.experiment, &self.experiment.settings, table.get_ref());
        let engines = group.engines.as_ref().or(settings.engines.as_ref()).ok_or_else(|| {
            file.fault(table, "no engine is named; add `engines = [\"sat\", \"ilp\"]` at the top")
        })?;
        let seconds = group.time_limit.as_ref().or(settings.time_limit.as_ref());
        if let Some(seconds) = seconds.filter(|at| !(0.001..=MAX_SECONDS).contains(at.get_ref())) {
            return Err(file.fault(seconds, "a time limit is from 0.001 to 10,000,000 seconds"));
        }
        let first = Setup {
            engine: "auto".into(),
            planned_backend: None,
            certify: false,
            repeat: 1,
            shuffle: None,
            time_limit: seconds.map_or(DEFAULT_SECONDS, |seconds| *seconds.get_ref()),
            memory_limit_mb: settings.memory_limit.map_or(DEFAULT_MEGABYTES, NonZeroU32::get),
            threads: settings.threads.map_or(1, NonZeroU32::get),
        };
        let repeats = group.repeats.or(settings.repeats).map_or(1, NonZeroU32::get);
        let engines = file.entries(engines)?;
        self.check_room(table, engines.len().saturating_mul(repeats as usize))?;

        let start = self.plan.setups.len();
        for engine in engines {
            let backend =
                backend_of(engine.get_ref()).map_err(|cause| file.fault(engine, cause))?;
            self.plan.setups.extend((1..=repeats).map(|repeat| Setup {
                engine: engine.get_ref().clone(),
                planned_backend: backend.clone(),
                repeat,
                shuffle: settings.shuffle.unwrap_or(true).then_some(repeat),
                ..first.clone()
            }));
        }
        if let Some(certify) = settings.certify.as_ref().filter(|certify| *certify.get_ref()) {
            // The runs are those of the command, which has a checker if this build has.
            if !cfg!(feature = "veripb") {
                Checker::find(None).map_err(|cause| file.fault(certify, cause))?;
            }
            self.plan.setups.push(Setup { certify: true, ..first });
        }
        Ok((start..self.plan.setups.len()).collect())
    }

    pub fn check_room(&self, table: &Spanned<Group>, runs: usize) -> Result<()> {
        if runs > MAX_RUNS - self.plan.runs.len() {
            let cause = format!("the experiment is past the limit of {} runs", grouped(MAX_RUNS));
            return Err(self.experiment.fault(table, cause));
        }
        Ok(())
    }

    fn add_group(&mut self, table: &Spanned<Group>, model: &Model, setups: &[usize]) -> Result<()> {
        let (file, group) = (self.experiment, table.get_ref());

        let model_hash = hash(model.source());
        self.models.insert(model_hash.clone(), model.source().to_owned());
        let variants = group.set.values().map(|values| values.get_ref().all().len());
        let variants = variants.fold(1, usize::saturating_mul);
        let runs_per_board = variants.saturating_mul(setups.len());
        self.check_room(table, runs_per_board)?;
        let (mut from_files, mut specs) = (Vec::new(), Vec::new());
        match (&group.files, &group.sizes) {
            (Some(files), None) => {
                from_files = self.read_files(table, files, model, runs_per_board)?
            }
            (None, Some(sizes)) => specs = self.orders(table, sizes, model, runs_per_board)?,
            _ => return Err(file.fault(table, "boards come either from `files` or from `sizes`")),
        }

        let mut runs = Vec::new();
        for variant in 0..variants.max(1) {
            let model = self.with_parameters(group, model, variant)?;
            let generated = specs.iter().map(|spec| -> Result<_> {
                let board = spec.generate(&model).map_err(|cause| file.fault(table, cause))?;
                Ok((origin_of(spec), board))
            });
            for next in from_files.iter().cloned().map(Ok).chain(generated) {
                let (origin, board): (Origin, Board) = next?;
                let (text, mut chosen) = (board.to_string(), chosen_parameters(&model, &board));
                // What the generator writes in a header is no choice of the user's.
                chosen.retain(|name, _| origin.file.is_some() || group.set.contains_key(name));
                let case = Case {
                    key: String::new(),
                    model: group.model_name(),
                    model_hash: model_hash.clone(),
                    goal: model.sense().into(),
                    board_hash: hash(&text),
                    rows: board.rows(),
                    cols: board.cols(),
                    origin,
                    parameters: model.parameters(&board),
                    tiles: model.added_tiles.clone(),
                    is_program: false,
                }
                .with_key();
                self.chosen.insert(case.key.clone(), chosen);
                runs.extend(self.add_case(case, text, setups));
            }
        }
        self.add_to_series(&group.series_name(), runs);
        Ok(())
    }

    /// Returns the places of the case's runs. Tables that overlap share theirs.
    pub fn add_case(&mut self, case: Case, board: String, setups: &[usize]) -> Vec<usize> {
        self.boards.insert(case.board_hash.clone(), board);
        let Plan { cases, runs, setups: all_setups, .. } = &mut self.plan;
        let at = *self.case_at.entry(case.key.clone()).or_insert_with(|| {
            cases.push(case);
            cases.len() - 1
        });
        let place = |&setup: &usize| {
            *self.run_at.entry(run_key(&cases[at], &all_setups[setup])).or_insert_with_key(|key| {
                runs.push(Run { key: key.clone(), case: at, setup });
                runs.len() - 1
            })
        };
        setups.iter().map(place).collect()
    }

    pub fn add_to_series(&mut self, name: &str, runs: Vec<usize>) {
        let all = &mut self.plan.series;
        let at = all.iter().position(|series| series.name == name).unwrap_or_else(|| {
            all.push(Series { name: name.to_owned(), runs: Vec::new() });
            all.len() - 1
        });
        all[at].runs.extend(runs);
        all[at].runs.sort_unstable();
        all[at].runs.dedup();
    }

    /// The model with one of the combinations of the group's parameter values.
    fn with_parameters(&self, group: &Group, model: &Model, mut variant: usize) -> Result<Model> {
        let mut model = model.clone();
        for (name, written) in &group.set {
            let values = written.get_ref().all();
            if values.is_empty() {
                return Err(self
                    .experiment
                    .fault(written, "this list is empty, so nothing would run"));
            }
            let value = values[variant % values.len()];
            model.set(name, value).map_err(|cause| self.experiment.fault(written, cause))?;
            variant /= values.len();
        }
        Ok(model)
    }
}

/// It fails unless `spec` names an engine that can run here.
fn backend_of(spec: &str) -> Result<Option<String>> {
    if spec == "all" || spec.contains(',') {
        return Err(BatchError("a run has one engine; name each in a string of its own".into()));
    }
    Ok(crate::engine::by_name(spec).map_err(|cause| BatchError(cause.to_string()))?.backend())
}
