//! The tables between two stages, in a file from which a later run goes on.
//!
//! Its name is a digest of the problem and of the tables that it starts from, and it ends in a digest of its contents. So a
//! file of another problem is never opened, and a damaged one is passed over. Either way the run starts afresh.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Stages;
use super::forest::Forest;
use super::plan::{Estimate, JoinOrder};
use super::semiring::Trail;
use crate::task::Task;

const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    /// The solution by which the tables were pruned.
    best: Option<Cow<'a, [bool]>>,
    target: i64,
    prices: Cow<'a, [i64]>,
    links: Cow<'a, [[u32; 2]]>,
    forest: Cow<'a, Forest<[u32; 2]>>,
    plan: Cow<'a, JoinOrder>,
    estimate: Estimate,
    room: usize,
    stage: u32,
}

pub(super) struct Checkpoint {
    path: PathBuf,
    /// The work done by the time of the latest saving.
    saved_at: u64,
}

struct Digesting<W>(W, Sha256);

impl<W: Write> Write for Digesting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Checkpoint {
    /// The stages have not begun.
    pub fn new(folder: &Path, task: &Task<'_>, stages: &Stages<Trail>) -> Self {
        let boundaries: Vec<_> = stages.forest.standing().map(|leaf| &leaf.boundary).collect();
        let subject =
            (FORMAT_VERSION, env!("CARGO_PKG_VERSION"), task.problem, stages.context.settings);
        let mut digest = Digesting(io::sink(), Sha256::new());
        _ = write!(digest, "{subject:?} {:?} {boundaries:?}", stages.context.fields);
        let name: String =
            digest.1.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        Self { path: folder.join(name).with_extension("tables"), saved_at: 0 }
    }

    pub fn restore(&self, task: &mut Task<'_>, stages: &mut Stages<Trail>) -> Option<()> {
        let bytes = fs::read(&self.path).ok()?;
        let (contents, digest) = bytes.split_last_chunk::<32>()?;
        let contents =
            Some(contents).filter(|contents| Sha256::digest(contents)[..] == digest[..])?;
        let saved: Saved<'_> = postcard::from_bytes(contents).ok()?;
        saved.best.inspect(|best| task.offer(best));
        let context = &mut stages.context;
        (context.target, context.prices.prices) = (saved.target, saved.prices.into_owned());
        context.semiring.pairs = saved.links.into_owned();
        (stages.forest, stages.plan) = (saved.forest.into_owned(), saved.plan.into_owned());
        (stages.estimate, stages.room, stages.stage) = (saved.estimate, saved.room, saved.stage);
        task.stats.add("stages restored", saved.stage.into());
        Some(())
    }

    /// Saves if enough work is at stake. A failure costs only that work, should the run be stopped too.
    pub fn save(&mut self, task: &Task<'_>, stages: &Stages<Trail>) {
        let work = stages.context.joiner.work;
        if work - self.saved_at >= stages.context.settings.onsets.checkpoint_work {
            self.saved_at = work;
            let draft = self.path.with_extension("draft");
            if write(&draft, task, stages).and_then(|()| fs::rename(&draft, &self.path)).is_err() {
                _ = fs::remove_file(draft);
            }
        }
    }
}

fn write(path: &Path, task: &Task<'_>, stages: &Stages<Trail>) -> io::Result<()> {
    let saved = Saved {
        best: task.known().best.as_ref().map(|best| Cow::Borrowed(&best.values[..])),
        target: stages.context.target,
        prices: Cow::Borrowed(&stages.context.prices.prices),
        links: Cow::Borrowed(&stages.context.semiring.pairs),
        forest: Cow::Borrowed(&stages.forest),
        plan: Cow::Borrowed(&stages.plan),
        estimate: stages.estimate,
        room: stages.room,
        stage: stages.stage,
    };
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let sink = BufWriter::new(Digesting(File::create(path)?, Sha256::new()));
    let Digesting(mut file, digest) =
        postcard::to_io(&saved, sink).map_err(io::Error::other)?.into_inner()?;
    file.write_all(&digest.finalize())
}
