//! Weights on the open rows that refute a node, by multiplicative updates (Garg and Könemann).
//!
//! The counting bound gives each row the weight 1. Better weights take microseconds, which the search would not get back. In a
//! proof they do, as a node takes the checker far longer, and a sum takes it time for each row.

use super::Tables;
use crate::tree::bitsets::bits::Bits;

/// The picks for each open row before it gives up.
const PICKS_PER_ROW: u32 = 4;
/// A candidate's price is `exp(STEEPNESS · √gain)`: steep at first, so that few rows may do, and then ever finer.
const STEEPNESS: f32 = 3.5;

impl<const N: usize> Tables<N> {
    /// Each row's weight, and a gain that no candidate passes, if `left` such gains fall short of all weights.
    pub(super) fn refuting_weights(
        &self,
        open: Bits<N>,
        among: Bits<N>,
        left: usize,
    ) -> Option<(Vec<u32>, u32)> {
        let price = |gain: u32| f64::from(STEEPNESS * (gain as f32).sqrt()).exp();
        let (mut weights, mut gains) = (vec![0; self.vars_of.len()], vec![0; self.rows_of.len()]);
        let (mut prices, mut rows, mut rises) = (vec![0.0; weights.len()], Vec::new(), Vec::new());
        open.for_each(|row| {
            prices[row] = f64::from((self.vars_of[row] & among).len());
            rows.push(row);
        });
        let (mut all_prices, mut most) = (f64::from(among.len()), 0);
        for picks in 1..=PICKS_PER_ROW * open.len() {
            let row = rows
                .iter()
                .copied()
                .min_by(|&one, &other| prices[one].total_cmp(&prices[other]))?;
            // The prices, scaled, are then a fractional cover of that size, which no weights can refute.
            if all_prices <= left as f64 * prices[row] {
                return None;
            }
            weights[row] += 1;
            rises.push(price(picks) - price(picks - 1));
            (self.vars_of[row] & among).for_each(|var| {
                let rise = rises[gains[var] as usize];
                gains[var] += 1;
                (all_prices, most) = (all_prices + rise, gains[var].max(most));
                (self.rows_of[var] & open).for_each(|row| prices[row] += rise);
            });
            if picks as usize > left * most as usize {
                return Some((weights, most));
            }
        }
        None
    }
}
