//! The `programs` of a `[[boards]]` table: each file is a case.

use std::path::PathBuf;

use gridproof_puzzle::model::Model;
use toml::Spanned;

use super::Case;
use super::file::Group;
use super::plan::Origin;
use super::sweep::Sweep;
use crate::lab::{Result, hash};

impl Sweep<'_> {
    pub fn add_programs(
        &mut self,
        table: &Spanned<Group>,
        programs: &Spanned<Vec<Spanned<PathBuf>>>,
        setups: &[usize],
    ) -> Result<()> {
        let (experiment, group) = (self.experiment, table.get_ref());
        let Group { files, sizes, densities, seeds, planted, max_open, set, tile, .. } = group;
        let is_generated =
            densities.is_some() || seeds.is_some() || planted.is_some() || max_open.is_some();
        if files.is_some() || sizes.is_some() || is_generated || set.len() + tile.len() > 0 {
            let cause = "`programs` go only with `name`, `engines`, `time_limit` and `repeats`";
            return Err(experiment.fault(programs, cause));
        }
        let (paths, mut runs) = (experiment.entries(programs)?, Vec::new());
        self.check_room(table, paths.len().saturating_mul(setups.len()))?;
        for written in paths {
            let path = experiment.resolve(written.get_ref());
            let model = Model::from_program_file(&path)
                .map_err(|cause| experiment.fault(written, cause))?;
            let file = model.program_file().expect("the model is a program");
            let (text, format) = (file.to_string(), file.format().extension());
            let name = path.file_name().map(|name| name.to_string_lossy().into_owned());
            let case = Case {
                key: String::new(),
                model: format.into(),
                model_hash: hash(format),
                goal: model.sense().into(),
                board_hash: hash(&text),
                rows: 1,
                cols: file.num_vars(),
                origin: Origin {
                    file: name,
                    path: Some(written.get_ref().display().to_string()),
                    ..Origin::default()
                },
                parameters: Default::default(),
                tiles: Default::default(),
                is_program: true,
            };
            runs.extend(self.add_case(case.with_key(), text, setups));
        }
        self.add_to_series(&group.series_name(), runs);
        Ok(())
    }
}
