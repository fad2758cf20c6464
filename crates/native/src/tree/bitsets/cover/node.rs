//! One node of the cover search: its ranking, its counting bound and its branches.

use super::{Cover, Frame, Ranked, Tables};
use crate::tree::bitsets::bits::Bits;

impl<const N: usize> Cover<'_, N> {
    /// The top node's strongest untried branch, unless it and `left` more cover too little.
    #[inline(always)]
    pub(super) fn next_branch(&mut self, left: usize) -> Option<usize> {
        let frame = self.frames.last_mut()?;
        let is_live = |entry: &Ranked| frame.candidates.contains(entry.var.into());
        let is_branch =
            |entry: &Ranked| is_live(entry) && frame.branches.contains(entry.var.into());
        let at = frame.next + self.rankings[frame.next..frame.end].iter().position(is_branch)?;
        let branch = self.rankings[at];
        frame.first += self.rankings[frame.first..].iter().position(is_live)?;
        frame.next = at + 1;
        let others = self.rankings[frame.first..frame.end].iter().filter(|entry| is_live(entry));
        let best = others.filter(|entry| entry.var != branch.var).take(left);
        let reach = best.fold(u32::from(branch.gain), |sum, entry| sum + u32::from(entry.gain));
        (reach >= frame.open.len()).then_some(branch.var.into())
    }

    /// Decides the last two choices without a node of their own, from the top node's ranking.
    #[inline(always)]
    pub(super) fn may_cover(
        &mut self,
        tables: &Tables<N>,
        open: Bits<N>,
        among: Bits<N>,
        left: usize,
    ) -> bool {
        match left {
            0 => false,
            1 => !open.intersect(&tables.vars_of, among).is_empty(),
            2 => {
                // One of the two covers at least half, and gains only fall with depth.
                let frame = &self.frames[self.frames.len() - 1];
                let half = open.len().div_ceil(2);
                for entry in &self.rankings[frame.first..frame.end] {
                    if u32::from(entry.gain) < half {
                        break;
                    }
                    self.work += 1 + N as u64 / 2;
                    let rows = tables.rows_of[usize::from(entry.var)];
                    if (open & rows).len() >= half && among.contains(entry.var.into()) {
                        self.work += 15;
                        if !(open - rows).intersect(&tables.vars_of, among).is_empty() {
                            return true;
                        }
                    }
                }
                false
            }
            _ => true,
        }
    }

    /// Pushes a node, unless the bound refutes it.
    #[inline(always)]
    pub(super) fn open_node(
        &mut self,
        open: Bits<N>,
        among: Bits<N>,
        left: usize,
        symmetries: usize,
    ) {
        let mut len = 0;
        self.histogram.fill(0);
        let (rows_of, unranked) = (&self.tables.rows_of[..], &mut self.unranked[..]);
        let histogram = &mut self.histogram[..];
        among.for_each(
            #[inline(always)]
            |var| {
                let gain = (rows_of[var] & open).len();
                unranked[len] = Ranked { var: var as u16, gain: gain as u16 };
                histogram[gain as usize] += 1;
                len += 1;
            },
        );
        self.work += 40 + (len * (1 + N / 2)) as u64;
        let Some(least) = self.least_useful_gain(open.len() as usize, left) else { return };

        let first = self.frames.last().map_or(0, |parent| parent.end);
        if self.rankings.len() < first + len {
            self.rankings.resize(first + len, Ranked::default());
        }
        let (mut kept, mut place) = (0, 0);
        for (gain, count) in self.histogram.iter_mut().enumerate().rev() {
            place += std::mem::replace(count, place);
            kept = if gain >= least { place } else { kept };
        }
        for &entry in &self.unranked[..len] {
            let place = &mut self.histogram[usize::from(entry.gain)];
            self.rankings[first + usize::from(*place)] = entry;
            *place += 1;
        }
        let (end, mut candidates) = (first + usize::from(kept), among);
        self.rankings[end..first + len].iter().for_each(|weak| candidates.remove(weak.var.into()));
        self.work += 60 + 2 * len as u64;

        let leaders = leaders(&self.rankings[first..end], open.len(), left);
        let branches = self.narrower_row(open, candidates, leaders).unwrap_or(candidates);
        let (next, chosen) = (first, 0);
        self.frames.push(Frame {
            open,
            candidates,
            branches,
            first,
            next,
            end,
            leaders,
            chosen,
            symmetries,
        });
    }

    /// The least gain with which the best other `left - 1` cover `needed` rows, if any does.
    #[inline(always)]
    fn least_useful_gain(&self, needed: usize, left: usize) -> Option<usize> {
        let (mut others, mut reach) = (left.checked_sub(1)?, 0);
        for (gain, &count) in self.histogram.iter().enumerate().rev() {
            if usize::from(count) > others {
                let least = needed.saturating_sub(reach + others * gain);
                return (least <= gain).then_some(least.max(1));
            }
            others -= usize::from(count);
            reach += usize::from(count) * gain;
        }
        (reach >= needed).then_some(1)
    }

    /// The candidates of the open row that has fewest, if they are fewer than the leaders.
    #[inline(always)]
    fn narrower_row(
        &mut self,
        open: Bits<N>,
        candidates: Bits<N>,
        leaders: u32,
    ) -> Option<Bits<N>> {
        let (mut best, mut fewest) = (None, leaders);
        if leaders > 3 {
            self.work += u64::from(open.len()) * (1 + N as u64 / 2);
            let vars_of = &self.tables.vars_of[..];
            open.for_each(
                #[inline(always)]
                |row| {
                    let vars = vars_of[row] & candidates;
                    if vars.len() < fewest {
                        (best, fewest) = (Some(vars), vars.len());
                    }
                },
            );
        }
        best
    }
}

/// A candidate can be the strongest of `left` only if it and the next few cover `needed` rows.
#[inline(always)]
fn leaders(ranking: &[Ranked], needed: u32, left: usize) -> u32 {
    let gain = |at: usize| ranking.get(at).map_or(0, |entry| u32::from(entry.gain));
    let (mut reach, mut leaders) = ((0..left).map(gain).sum::<u32>(), 0);
    while reach >= needed.max(1) {
        reach = reach + gain(leaders + left) - gain(leaders);
        leaders += 1;
    }
    leaders as u32
}
