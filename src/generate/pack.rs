//! Planting on a given board: pieces are added at random while no upper limit of a rule is passed, and
//! regions and revealed tiles then get the labels and numbers that suit them.

use gridproof_program::Relation;
use gridproof_puzzle::board::{Board, Cell, TileSet, face_of_number};
use gridproof_puzzle::check::Referee;
use gridproof_puzzle::dice::Dice;
use gridproof_puzzle::ground::Ground;
use gridproof_puzzle::model::{
    Cells, Expr, Family, Grouping, Model, Part, Placement, Rule, TilesId,
};

use super::Palette;
use super::scatter::grow_regions;
use crate::Error;

const LARGEST_REVEALED: i64 = 999;

pub(super) fn pack(
    model: &Model,
    mut board: Board,
    palette: &Palette,
    dice: &mut Dice,
) -> Result<(Board, Vec<Placement>), Error> {
    if model.recipe.reveals.is_none() && Referee::default().judge(model, &board, &[]).is_ok() {
        return Ok((board, Vec::new()));
    }
    // Rules about clues and regions are met afterwards, by changing the board.
    let (mut free, mut about_clues) = (model.clone(), model.clone());
    let is_about_clues =
        |rule: &Rule| model.recipe.reveals.is_some_and(|clues| reads_clue(rule, clues));
    (about_clues.rules, free.rules) = model.rules.iter().cloned().partition(is_about_clues);
    free.rules
        .retain(|rule| !matches!(only_family(rule), Some(Family::Groups(Grouping::Regions, _))));
    let solution = maximal_set(&free, &board, dice)?;
    if let Some(labels) = &palette.region_labels {
        let starts: Vec<_> = solution.iter().map(|placement| placement.cell).collect();
        grow_regions(&mut board, labels, &starts, dice);
    }
    if let Some(clues) = model.recipe.reveals {
        reveal(&about_clues, &mut board, model.tile_set(clues), &solution);
    }
    Ok((board, solution))
}

/// A rule that ties the placements to clues which planting draws at random and never changes.
pub(super) fn rule_left_to_luck<'a>(model: &'a Model, palette: &Palette) -> Option<&'a Rule> {
    let is_scattered = |family: &Family| {
        let &Family::Cells(Cells::Tiles(tiles)) = family else { return false };
        !palette.ground.iter().any(|face| model.tile_set(tiles).contains(face.0))
    };
    let depends_on_clues = |rule: &&Rule| {
        rule.contains(|part| matches!(part, Part::Pieces(_)))
            && (rule.contains(|part| matches!(part, Part::Number(Expr::Read(_))))
                || rule.over.variables.iter().any(|variable| is_scattered(&variable.family)))
    };
    let has_recipe = model.recipe.reveals.is_some() || !model.recipe.carves.is_empty();
    model.rules.iter().filter(|rule| !has_recipe && !rule.is_implicit).find(depends_on_clues)
}

fn only_family(rule: &Rule) -> Option<&Family> {
    if let [only] = &rule.over.variables[..] { Some(&only.family) } else { None }
}

fn reads_clue(rule: &Rule, clues: TilesId) -> bool {
    rule.contains(|part| matches!(part, Part::Number(Expr::Read(_))))
        && matches!(only_family(rule), Some(&Family::Cells(Cells::Tiles(tiles))) if tiles == clues)
}

fn maximal_set(model: &Model, board: &Board, dice: &mut Dice) -> Result<Vec<Placement>, Error> {
    let ground = Ground::new(model, board).map_err(Error::bad_input)?;
    let placements = ground.placements();
    // What each row has room for, and for each placement the room that it takes in its rows.
    let (mut room, mut takes) = (Vec::new(), vec![Vec::new(); placements.len()]);
    let is_plain = |row: &gridproof_program::Row<'_>| {
        row.vars().iter().all(|var| var.index() < placements.len())
    };
    for row in ground.program().rows().filter(is_plain) {
        for (sign, unless) in [(1, Relation::AtLeast), (-1, Relation::AtMost)] {
            if row.relation() != unless && row.terms().all(|(_, weight)| sign * weight > 0) {
                row.terms()
                    .for_each(|(var, weight)| takes[var.index()].push((room.len(), sign * weight)));
                room.push(sign * row.rhs());
            }
        }
    }
    // Sorted first, so that the grounder's order has no bearing on the board.
    let mut spec: Vec<_> = (0..placements.len()).collect();
    spec.sort_by_key(|&at| placements.at(at));
    dice.shuffle(&mut spec);
    spec.retain(|&at| {
        let fits = takes[at].iter().all(|&(row, weight)| weight <= room[row]);
        if fits {
            takes[at].iter().for_each(|&(row, weight)| room[row] -= weight);
        }
        fits
    });
    Ok(spec.into_iter().map(|at| placements.at(at)).collect())
}

/// Gives each clue the least number with which its rules hold.
fn reveal(clue_rules: &Model, board: &mut Board, clues: &TileSet, solution: &[Placement]) {
    let mut unsettled: Vec<Cell> = board.cells().filter(|&cell| board.is_on(cell, clues)).collect();
    let mut faces =
        (0..=LARGEST_REVEALED).map(face_of_number).filter(|face| clues.contains(face.0));
    while let Some(face) = faces.next().filter(|_| !unsettled.is_empty()) {
        unsettled.iter().for_each(|&cell| board.put(cell, face));
        let breaches = Referee::default().breaches(clue_rules, board, solution);
        unsettled = breaches
            .into_iter()
            .filter(|breach| breach.rule_index.is_some())
            .flat_map(|breach| breach.cells)
            .collect();
    }
}
