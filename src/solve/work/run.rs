//! One question about one program: its folder, its journal, and what is to be done next.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridproof_host::batch::{Client, Folder, Writer, journal};
use gridproof_host::files::hash;
use gridproof_program::{Assignment, Demand, Meter, Program, Request};
use gridproof_puzzle::text::printable;

use super::attempt::{Brief, Order, Workshop};
use super::best::Best;
use super::conclusion::Conclusion;
use super::cover::{Cover, Unconfirmed};
use super::fact::{Claim, Fact, Line, NO_SOLUTION};
use super::tree::{Goal, Leaf, Tree};
use super::{Cube, Work, WorkProofs, WorkReport};
use crate::proof::Prover;
use crate::{Error, Progress, Settings, Until};

/// The first attempt at the whole program gets this fraction of a slice.
pub(super) const FIRST_ATTEMPT: u32 = 30;
/// Further attempts at it get this fraction of the time that the subproblems are expected to take.
const UNDIVIDED_SHARE: f64 = 1.0 / 24.0;
/// In less, an engine may not even get started, and then each level of splitting would only multiply the pieces.
pub(super) const LEAST_SLICE: Duration = Duration::from_millis(100);
const REPORT_EVERY: Duration = Duration::from_secs(1);

/// What is asked.
pub(super) struct Task<'a> {
    pub program: Arc<Program>,
    pub counts_at: Option<i64>,
    pub proofs: WorkProofs,
    pub start: Option<&'a Assignment>,
    /// Whether it asks for the board's optimum, and is no step of a count.
    pub is_optimum: bool,
}

pub(super) struct Run<'a> {
    pub work: &'a Work,
    pub workshop: Arc<Workshop>,
    pub folder: Folder,
    pub writer: Writer<Line>,
    pub tree: Tree,
    cover: Cover,
    /// What neither another attempt nor a split would finish.
    pub given_up: HashSet<Cube>,
    /// Whether every finished subproblem so far has two families.
    may_be_agreed: bool,
    shows_values: bool,
    /// When this run began, and the time of the workers before that.
    began: (Instant, f64),
    reported: Option<(Instant, WorkReport)>,
}

/// A name for a program that is the same in every release.
pub(crate) fn fingerprint(program: &Program) -> String {
    let mut text = format!("{:?}\n", program.costs());
    for row in program.rows() {
        row.terms().for_each(|(var, weight)| _ = write!(text, "{weight} {} ", var.index()));
        _ = writeln!(text, "{} {}", row.relation() as u8, row.rhs());
    }
    for graph in program.graphs() {
        let nodes: Vec<_> = graph.items().iter().map(|&item| Cube::of(item).0).collect();
        _ = writeln!(text, "{nodes:?} {:?}", graph.edges().collect::<Vec<_>>());
        if graph.demand() != Demand::Connected {
            let gates = Vec::from_iter(
                graph.gates().map(|(_, it)| (it.question as u8, it.node, it.other, it.number)),
            );
            _ = writeln!(text, "{} {:?} {gates:?}", graph.demand() as u8, graph.weights());
        }
    }
    let shown = program.distinguishing().into_iter().flatten();
    shown.for_each(|var| _ = write!(text, "{} ", var.index()));
    hash(&text)
}

/// Carries a task on from its journal, until it is done or a limit comes.
pub(super) fn carry_on(
    task: Task<'_>,
    work: &Work,
    (settings, limits): (&Settings, Request<'static>),
) -> Result<Conclusion, Error> {
    let (workshop, shows_values) =
        (Arc::new(workshop(&task, work, settings, limits)), task.is_optimum);
    let (folder, tree) = (Folder::new(&workshop.folder), Tree::new(task.program));
    // The workshop's own flag is also raised when the work is done.
    let meter = Meter::new(limits.with_cancel(Some(&settings.cancel)), 0).with_grace();
    let writer = Client::new(&folder, &settings.cancel, |text| work.note(text))
        .wait_for_folder(limits.deadline)?;
    let Some(writer) = writer else {
        return Ok(Conclusion::new(tree, Cover::default(), workshop, meter));
    };
    let mut run = Run {
        work,
        workshop,
        folder,
        writer,
        tree,
        cover: Cover::default(),
        given_up: HashSet::new(),
        may_be_agreed: true,
        shows_values,
        began: (Instant::now(), 0.0),
        reported: None,
    };
    run.replay()?;
    task.start.inspect(|start| run.workshop.best.offer(start));
    run.record_best()?;
    match &work.slurm {
        Some(slurm) => run.work_on_cluster(slurm)?,
        None => run.work_here()?,
    }
    run.record_best()?;
    run.writer.results.sync()?;
    let conclusion = Conclusion::new(run.tree, run.cover, run.workshop, meter);
    if conclusion.is_finished {
        // They are large, and what they led to is in the journal.
        let _ = std::fs::remove_dir_all(run.folder.path().join("tables"));
    }
    Ok(conclusion)
}

fn workshop(
    task: &Task<'_>,
    work: &Work,
    settings: &Settings,
    limits: Request<'static>,
) -> Workshop {
    let kind = match task.counts_at {
        Some(optimum) => format!("count{optimum:+}"),
        None if task.proofs == WorkProofs::None => "optimum".into(),
        None => "proof".into(),
    };
    let question = format!("{kind}-{}", fingerprint(&task.program));
    let families: BTreeSet<_> = settings.engines.iter().map(|engine| engine.family()).collect();
    let wanted = if matches!(settings.until, Until::Patience(_)) { 1 } else { 2 };
    let goal = Goal {
        counts_at: task.counts_at,
        families: families.len().clamp(1, wanted),
        needs_proof: task.proofs != WorkProofs::None,
    };
    // Fixing a few variables hardly narrows the tables, so each piece would take as long as the whole.
    let may_split = !engine_names(settings).all(|name| ["dp", "matching"].contains(&name));
    let folder = work.folder.join(&question);
    let shared = work.slurm.as_ref().map(|_| (folder.as_path(), question.as_str()));
    Workshop {
        best: Arc::new(Best::new(task.program.clone(), shared)),
        program: task.program.clone(),
        brief: Brief {
            question,
            goal,
            proofs: task.proofs,
            // It must follow from the question alone, as all who ask that share a journal. VeriPB checks the cover
            // of a proof, and is told of no symmetry.
            uses_symmetry: task.counts_at.is_none() && task.proofs == WorkProofs::None,
            may_split,
        },
        settings: Settings { cancel: settings.cancel.child(), ..settings.clone() },
        limits,
        folder,
    }
}

fn engine_names(settings: &Settings) -> impl Iterator<Item = &str> {
    settings.engines.iter().filter_map(|engine| engine.name().split(':').next())
}

impl Run<'_> {
    pub fn goal(&self) -> Goal {
        self.workshop.brief.goal
    }

    fn replay(&mut self) -> Result<(), Error> {
        let (path, mut lines) = (self.folder.results(), Vec::new());
        let scan = journal::scan(&path, |line| {
            lines.push(line);
            Ok(())
        })?;
        if let Some(number) = scan.damaged.first() {
            return Err(Error::bad_input(format!(
                "{}, line {number}: it is damaged; remove that line, and its subproblem is solved again",
                path.display()
            )));
        }
        if self.goal().needs_proof {
            Prover::prepare(&self.workshop.proof_folder())?;
        }
        let claims = lines.iter().flat_map(|line: &Line| &line.fact.claims);
        let others = claims.filter(|it| self.shows_values && !self.is_own(it));
        let others = BTreeSet::from_iter(others.map(|it| format!("`{}`", printable(&it.engine))));
        if !others.is_empty() {
            self.work.note(&format!(
                "{}: the claims of {} are set aside, as a claim counts only in a run with its engine",
                self.work.folder.display(),
                Vec::from_iter(others).join(", ")
            ));
        }
        lines.into_iter().try_for_each(|line| self.absorb(line))?;
        self.began.1 = self.tree.micros as f64 / 1e6;
        Ok(())
    }

    /// Whether an engine of this run made it. Nobody vouches for any other, which may be out because it was faulty.
    pub fn is_own(&self, claim: &Claim) -> bool {
        let mut engines = self.workshop.settings.engines.iter();
        engines.any(|engine| engine.name() == claim.engine && engine.family() == claim.family)
    }

    /// Takes in a line that the journal has. Its solution and its split are checked, so they serve every engine.
    pub fn absorb(&mut self, Line { question, mut fact, .. }: Line) -> Result<(), Error> {
        let Workshop { brief, best, .. } = &*self.workshop;
        fact.claims.retain(|claim| self.is_own(claim));
        fact.symmetries.retain(|_| brief.uses_symmetry);
        let keeps = brief.proofs == WorkProofs::Keep;
        fact.proof.take_if(|proof| match &proof.proof {
            Some(name) => !keeps || !self.workshop.proof_folder().join(name).exists(),
            None => keeps,
        });
        let cube = fact.cube.clone();
        let absorbed = if question == brief.question {
            self.tree.absorb(fact)
        } else {
            Err("it is about another board")
        };
        absorbed.map_err(|cause| {
            Error::bad_input(format!(
                "{}: a line is foreign: {cause}",
                self.folder.results().display()
            ))
        })?;
        self.tree.best().inspect(|known| best.offer(&known.1));
        let is_finished = |families| self.tree.is_finished(&cube, Goal { families, ..brief.goal });
        self.may_be_agreed &= brief.goal.families > 1 || is_finished(2) || !is_finished(1);
        Ok(())
    }

    fn append(&mut self, fact: Fact) -> Result<(), Error> {
        let line = Line::new(&self.workshop.brief.question, fact);
        self.writer.results.append(&line)?;
        self.absorb(line)
    }

    /// Journals the workers' best solution, if it is new.
    pub fn record_best(&mut self) -> Result<(), Error> {
        if self.workshop.best.cost() == self.tree.best_cost() {
            return Ok(());
        }
        self.workshop.best.get().map_or(Ok(()), |best| self.append(Fact::of_solution(&best.1)))
    }

    /// The solution that an attempt had to beat goes into the journal before its bound does.
    pub fn record(&mut self, fact: Fact) -> Result<(), Error> {
        self.record_best()?;
        self.append(fact)
    }

    pub fn is_over(&self) -> bool {
        self.workshop.is_stopped()
            || !self.tree.disagreements.is_empty()
            || self.tree.is_finished(&Cube::default(), self.goal())
    }

    /// Those at and below a subproblem that wait for an attempt.
    pub fn open_leaves(&self, top: Leaf) -> Vec<Leaf> {
        let mut leaves = self.tree.leaves_of(top, self.goal());
        leaves.retain(|leaf| !leaf.is_finished && !self.given_up.contains(&leaf.cube));
        leaves
    }

    pub fn order(&self, leaf: &Leaf, threads: usize) -> Order {
        let longest = self.tree.nodes.get(&leaf.cube).map_or(0, |node| node.longest_micros);
        let slice = match leaf.depth {
            _ if !self.workshop.brief.may_split => Duration::MAX,
            0 => self.work.slice / FIRST_ATTEMPT,
            depth => self.work.slice.max(LEAST_SLICE).saturating_mul(depth),
        };
        // One that was split, or could not be, needs more than it has had.
        let slice = if self.has_run_out(&leaf.cube) {
            slice.max(Duration::from_micros(longest.saturating_mul(2)))
        } else {
            slice
        };
        let may_overrun = leaf.depth == 0 && slice >= LEAST_SLICE && self.work.slurm.is_none();
        Order {
            cube: leaf.cube.clone(),
            slice,
            may_overrun,
            threads,
            is_patient: self.may_be_agreed,
        }
    }

    pub fn is_split(&self, cube: &Cube) -> bool {
        self.tree.nodes.get(cube).is_some_and(|node| !node.pieces.is_empty())
    }

    /// Splits those `leaves` whose attempt ran out of time, but was stopped before it could split them. Says whether
    /// there were any.
    pub fn make_up_splits(&mut self, leaves: &[Leaf]) -> Result<bool, Error> {
        let mut has_split = false;
        for Leaf { cube, .. } in leaves {
            if self.workshop.brief.may_split
                && self.has_run_out(cube)
                && !self.workshop.is_stopped()
            {
                let (pieces, symmetries) = self.workshop.split(cube);
                if !pieces.is_empty() {
                    self.record(Fact {
                        cube: cube.clone(),
                        pieces,
                        symmetries,
                        ..Fact::default()
                    })?;
                    has_split = true;
                }
            }
        }
        Ok(has_split)
    }

    pub fn has_run_out(&self, cube: &Cube) -> bool {
        self.tree.nodes.get(cube).is_some_and(|node| node.has_run_out)
    }

    /// Notes that an attempt has ended, and whether a further one could do any better.
    pub fn give_up_if_stuck(&mut self, fact: &Fact) {
        let is_own = fact.claims.iter().any(|claim| self.is_own(claim));
        if is_own && !fact.interrupted && !fact.ran_out && fact.pieces.is_empty() {
            self.given_up.insert(fact.cube.clone());
        }
    }

    /// Whether the whole program is due another attempt. Tables may solve it at once where its pieces take for ever.
    pub fn is_whole_due(&self) -> bool {
        let (whole, report) = (Cube::default(), self.reported.map(|it| it.1));
        let Some((node, report)) = self.tree.nodes.get(&whole).zip(report) else { return false };
        let (own, next) = (node.micros as f64 / 1e6, 2.0 * node.longest_micros as f64 / 1e6);
        let others = report.seconds - own;
        engine_names(&self.workshop.settings).any(|name| ["dp", "auto"].contains(&name))
            && !node.pieces.is_empty()
            && !self.given_up.contains(&whole)
            && own + next <= 2.0 * others
            && (own + next) * report.share_done <= others * UNDIVIDED_SHARE
    }

    /// Now and then it makes the journal safe from a power cut, and tells the listener how far the run is.
    pub fn keep_up(&mut self) -> Result<(), Error> {
        if self.reported.is_some_and(|(time, _)| time.elapsed() < REPORT_EVERY) {
            return Ok(());
        }
        self.record_best()?;
        self.writer.results.sync()?;
        let mut meter = Meter::new(self.workshop.request(), 0);
        let learnt = self.cover.learn(&self.workshop.program, &self.tree.symmetries, &mut meter);
        if let Err(Unconfirmed::Wrong(cause)) = learnt {
            self.tree.disagreements.push(cause);
        }
        let report = self.tree.report(&self.tree.leaves(self.goal()));
        self.reported = Some((Instant::now(), report));
        let Some(listener) = &self.workshop.settings.listener else { return Ok(()) };
        let value = |cost: Option<i64>| {
            let cost = cost.filter(|&cost| self.shows_values && cost != NO_SOLUTION);
            cost.map(|cost| self.workshop.program.objective().value(cost))
        };
        let seconds = self.began.0.elapsed().as_secs_f64();
        let workers = ((report.seconds - self.began.1) / seconds).max(1.0);
        let seconds_left = report.seconds * (1.0 / report.share_done - 1.0) / workers;
        listener(Progress {
            seconds,
            value: value(self.tree.best_cost()),
            bound: value(self.tree.bound(&Cube::default(), true, &|_| true)),
            work: Some(report),
            seconds_left: Some(seconds_left).filter(|it| it.is_finite()),
            ..Progress::default()
        });
        Ok(())
    }
}
