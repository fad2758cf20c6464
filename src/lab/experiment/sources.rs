//! The boards of a `[[boards]]` table: read from files, or ordered from the generator.

use std::path::PathBuf;

use gridproof_puzzle::board::{Board, parse_size};
use gridproof_puzzle::model::Model;
use toml::Spanned;

use super::file::{Group, WrittenSize};
use super::plan::Origin;
use super::sweep::{MAX_RUNS, Sweep};
use crate::generate::{BoardSpec, check_density, default_density};
use crate::lab::Result;

impl Sweep<'_> {
    pub fn read_files(
        &mut self,
        table: &Spanned<Group>,
        files: &Spanned<Vec<Spanned<PathBuf>>>,
        model: &Model,
        runs_per_board: usize,
    ) -> Result<Vec<(Origin, Board)>> {
        let Group { densities, seeds, planted, max_open, .. } = table.get_ref();
        if densities.is_some() || seeds.is_some() || planted.is_some() || max_open.is_some() {
            let cause =
                "`densities`, `seeds`, `planted` and `max_open` go with `sizes`, not `files`";
            return Err(self.experiment.fault(files, cause));
        }
        let (experiment, mut boards) = (self.experiment, Vec::new());
        for written in experiment.entries(files)? {
            let path = experiment.resolve(written.get_ref());
            let fault =
                |cause: String| experiment.fault(written, format!("{}{cause}", path.display()));
            let source = std::fs::File::open(&path).map_err(|cause| fault(format!(": {cause}")))?;
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let (mut reader, before) = (model.read_boards(source), boards.len());
            for (number, board) in (1..).zip(&mut reader) {
                let origin = Origin {
                    file: Some(name.to_string()),
                    path: Some(written.get_ref().display().to_string()),
                    board: Some(number),
                    ..Origin::default()
                };
                boards.push((origin, board.map_err(|cause| fault(format!(", {cause}")))?));
                self.check_room(table, boards.len().saturating_mul(runs_per_board))?;
            }
            if boards.len() == before {
                return Err(fault(" holds no board".into()));
            }
            let warnings = reader.warnings().iter();
            self.warnings.extend(warnings.map(|warning| format!("{}, {warning}", path.display())));
        }
        Ok(boards)
    }

    pub fn orders(
        &self,
        table: &Spanned<Group>,
        sizes: &Spanned<Vec<Spanned<WrittenSize>>>,
        model: &Model,
        runs_per_board: usize,
    ) -> Result<Vec<BoardSpec>> {
        let (file, group) = (self.experiment, table.get_ref());
        let size = |written: &Spanned<WrittenSize>| {
            let size = match written.get_ref() {
                WrittenSize::Side(side) => parse_size(&side.to_string()),
                WrittenSize::Text(text) => parse_size(text),
            };
            size.map_err(|cause| file.fault(written, cause))
        };
        let sizes = file.entries(sizes)?.iter().map(size).collect::<Result<Vec<_>>>()?;
        let density = |written: &Spanned<f64>| {
            check_density(*written.get_ref()).map_err(|cause| file.fault(written, cause))
        };
        let densities = match &group.densities {
            Some(list) => file.entries(list)?.iter().map(density).collect::<Result<_>>()?,
            None => vec![default_density(model)],
        };
        let seeds = match &group.seeds {
            Some(written) => match written.get_ref().first(MAX_RUNS + 1) {
                seeds if seeds.is_empty() => {
                    return Err(file.fault(written, "there is no seed in this"));
                }
                seeds => seeds,
            },
            None => vec![1],
        };
        let factors = [sizes.len(), densities.len(), seeds.len()];
        self.check_room(table, factors.into_iter().fold(runs_per_board, usize::saturating_mul))?;

        let planted = group.planted.as_ref().is_some_and(|planted| *planted.get_ref());
        let max_open = group.max_open.as_ref().map(|most| *most.get_ref());
        let mut specs = Vec::new();
        for &size in &sizes {
            for &density in &densities {
                specs.extend(seeds.iter().map(|&seed| BoardSpec {
                    size,
                    density,
                    seed,
                    planted,
                    max_open,
                }));
            }
        }
        Ok(specs)
    }
}

pub(super) fn origin_of(spec: &BoardSpec) -> Origin {
    let BoardSpec { density, seed, planted, max_open, .. } = *spec;
    let (density, seed, planted) = (Some(density), Some(seed), Some(planted));
    Origin { density, seed, planted, max_open, ..Origin::default() }
}

/// Names the series whose boards are not empty although the file asks only for sizes.
pub(super) fn assumed_density<'a>(
    groups: impl Iterator<Item = (&'a Group, &'a Model)>,
) -> Option<String> {
    let (mut names, mut density) = (Vec::new(), 0.0);
    for (group, model) in
        groups.filter(|(group, _)| group.sizes.is_some() && group.densities.is_none())
    {
        if default_density(model) > 0.0 && !names.contains(&group.series_name()) {
            names.push(group.series_name());
            density = default_density(model);
        }
    }
    (!names.is_empty()).then(|| {
        format!(
            "No `densities` for {}, so the default density of {density} applies: {:.0}% of the cells \
             are walls, holes or the like. `densities = [0]` gives empty boards.",
            names.join(", "),
            100.0 * density
        )
    })
}
