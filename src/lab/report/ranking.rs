//! Who wins a series, and the tables that show it.

use gridproof_puzzle::text::counted;

use super::names::noun;
use super::results::{distinct, limit_labels};
use super::score::{self, Entrant, median, race, time_to_proof};
use super::{Results, duration};
use crate::lab::experiment::{Outcome, Record};

pub(super) const UNRANKED: &str =
    "Not ranked, because not every engine ran these under the same limits:";

pub(super) const OUTCOMES: [(&str, Outcome); 6] = [
    ("solved", Outcome::Solved),
    ("timeout", Outcome::Timeout),
    ("memout", Outcome::Memout),
    ("crash", Outcome::Crash),
    ("declined", Outcome::Declined),
    ("wrong", Outcome::Wrong),
];

/// Headings, then rows. Empty if there is no row.
pub(super) type Table = Vec<Vec<String>>;

pub(super) struct Ranking<'a> {
    /// With all their runs, in the experiment's order.
    pub engines: Vec<Entrant<'a>>,
    /// With their runs in the races that they share, the lowest PAR-2 first and liars last.
    pub ranked: Vec<Entrant<'a>>,
    pub best: Option<Entrant<'a>>,
    /// With their other runs.
    pub rest: Vec<Entrant<'a>>,
}

pub(super) struct Winner {
    /// Several, if they tie.
    pub names: String,
    pub par2: String,
    pub solved: String,
    /// The next engine, and how far it is behind.
    pub next: String,
    /// What the win does not cover.
    pub caveat: Option<String>,
}

fn boards(engines: &[Entrant<'_>]) -> usize {
    distinct(engines.iter().flat_map(|engine| &engine.runs).map(|run| &run.case.key)).len()
}

impl<'a> Ranking<'a> {
    pub fn new(results: &'a Results, runs: &[&'a Record]) -> Self {
        let engines = score::entrants(results, runs);
        let shared = score::shared_races(&engines);
        let part = |is_shared: bool| -> Vec<_> {
            let keep = |run| shared.contains(&race(run)) == is_shared;
            engines.iter().filter_map(|engine| engine.only(keep)).collect()
        };
        let (mut ranked, rest) = (part(true), part(false));
        ranked.sort_by(|a, b| a.is_liar.cmp(&b.is_liar).then(a.par2().total_cmp(&b.par2())));
        Self { best: score::virtual_best(&ranked), engines, ranked, rest }
    }

    fn runs(&self) -> impl Iterator<Item = &'a Record> {
        self.engines.iter().flat_map(|engine| engine.runs.iter().copied())
    }

    /// Or why there is none.
    pub fn winner(&self) -> Result<Winner, &'static str> {
        let honest: Vec<_> = self.ranked.iter().filter(|engine| !engine.is_liar).collect();
        let Some(first) = honest.first() else {
            return Err(match &self.engines[..] {
                [] => "no run is scored",
                all if all.iter().all(|engine| engine.is_liar) => {
                    "every engine gave a wrong answer"
                }
                _ => "no two engines ran a board under the same limits",
            });
        };
        if honest.iter().all(|engine| engine.count(Outcome::Solved) == 0) {
            return Err("no engine solved a board that all ran");
        }
        let (tied, behind) =
            honest.split_at(honest.partition_point(|it| it.par2() <= first.par2()));
        let next = behind.first().map(|next| format!("{} at {}", next.name, duration(next.par2())));
        let is_absent =
            |it: &&Entrant<'_>| !it.is_liar && honest.iter().all(|ran| ran.name != it.name);
        let absent: Vec<_> = self.engines.iter().filter(is_absent).map(|it| it.name).collect();
        let (shared, all) = (boards(&self.ranked), boards(&self.engines));
        let noun = noun(self.runs());
        let caveat = if !absent.is_empty() {
            Some(format!(
                "on {shared} of {}, not against {}",
                counted(all, noun),
                absent.join(", ")
            ))
        } else if shared < all {
            Some(format!("on the {shared} of {all} {noun}s that every engine ran"))
        } else {
            (honest.len() == 1).then(|| "the only engine ranked".to_owned())
        };
        Ok(Winner {
            names: tied.iter().map(|engine| engine.name).collect::<Vec<_>>().join(" and "),
            par2: duration(first.par2()),
            solved: format!("{} of {}", first.count(Outcome::Solved), first.runs.len()),
            next: next.unwrap_or_default(),
            caveat,
        })
    }

    /// [`Self::winner`] as a sentence.
    pub fn verdict(&self) -> String {
        match self.winner() {
            Ok(Winner { names, par2, solved, caveat, .. }) => {
                let caveat = caveat.map(|caveat| format!(", {caveat}")).unwrap_or_default();
                format!("Winner: {names}{caveat}. PAR-2 {par2}, {solved} runs solved.")
            }
            Err(cause) => format!("No winner: {cause}."),
        }
    }

    /// What was run, in a sentence.
    pub fn extent(&self) -> String {
        let runs = || self.runs();
        let [boards, programs] = [false, true].map(|is_program| {
            let cases = runs().map(|run| &run.case).filter(|case| case.is_program == is_program);
            let cases = distinct(cases.map(|case| (&case.key, (case.rows, case.cols))));
            let mut sizes: Vec<_> = cases.into_iter().map(|(_, size)| size).collect();
            sizes.sort_by_key(|(rows, cols)| rows * cols);
            sizes
        });
        let variables = span(&programs, |(_, variables)| variables.to_string());
        let unit = if programs.last() == Some(&(1, 1)) { "variable" } else { "variables" };
        let mut densities: Vec<_> = runs().filter_map(|run| run.case.origin.density).collect();
        densities.sort_by(f64::total_cmp);
        let size = |(rows, cols): &(usize, usize)| format!("{rows}x{cols}");
        let limits: Vec<_> = limit_labels(runs()).into_values().collect();
        let parts = [
            (programs.is_empty() || !boards.is_empty()).then(|| counted(boards.len(), "board")),
            span(&boards, size),
            span(&densities, f64::to_string).map(|span| format!("density {span}")),
            runs().any(|run| run.case.origin.planted == Some(true)).then(|| "planted".into()),
            variables.map(|span| format!("{}, {span} {unit}", counted(programs.len(), "program"))),
            span(&limits, String::clone).map(|span| format!("limit {span}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ") + "."
    }

    pub fn table(&self) -> Table {
        table(self.ranked.iter().chain(&self.best), self.best.as_ref())
    }

    pub fn table_of_rest(&self) -> Table {
        table(self.rest.iter(), None)
    }
}

/// From the first to the last.
fn span<T: PartialEq>(sorted: &[T], name: impl Fn(&T) -> String) -> Option<String> {
    let (first, last) = (sorted.first()?, sorted.last()?);
    Some(if first == last { name(first) } else { format!("{} to {}", name(first), name(last)) })
}

fn table<'a>(
    entrants: impl Iterator<Item = &'a Entrant<'a>> + Clone,
    best: Option<&Entrant<'_>>,
) -> Table {
    let has_liar = entrants.clone().any(|entrant| entrant.is_liar);
    let outcomes = &OUTCOMES[..OUTCOMES.len() - usize::from(!has_liar)];
    let cells = |entrant: &Entrant<'_>| {
        let is_engine = entrant.place.is_some();
        let mut cells =
            vec![("engine", entrant.name.to_owned()), ("runs", entrant.runs.len().to_string())];
        for &(heading, outcome) in outcomes {
            let count = (is_engine || outcome == Outcome::Solved)
                .then(|| entrant.count(outcome).to_string());
            cells.push((heading, count.unwrap_or_default()));
        }
        if let Some(best) = best {
            let wins = best.only(|run| run.setup.engine == entrant.name);
            let wins = wins.map_or(0, |wins| wins.count(Outcome::Solved));
            cells.push((
                "fastest",
                if is_engine && !entrant.is_liar { wins.to_string() } else { String::new() },
            ));
        }
        let middle = median(entrant.runs.iter().map(|run| time_to_proof(run)));
        cells.push((
            "median",
            match middle {
                _ if entrant.count(Outcome::Declined) == entrant.runs.len() => "declined".into(),
                f64::INFINITY => "unsolved".into(),
                seconds => duration(seconds),
            },
        ));
        cells.push((
            "PAR-2",
            if entrant.is_liar { "unranked".into() } else { duration(entrant.par2()) },
        ));
        cells
    };
    let rows: Vec<_> = entrants.map(cells).collect();
    let headings =
        rows.first().map(|row| row.iter().map(|(heading, _)| (*heading).to_owned()).collect());
    let rows = rows.into_iter().map(|row| row.into_iter().map(|(_, cell)| cell).collect());
    headings.into_iter().chain(rows).collect()
}
