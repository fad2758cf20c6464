//! Sums in binary, for weights too large or too many for a totalizer. rustsat's adder will not do: it
//! takes memory in proportion to the limit.

use std::collections::VecDeque;

use rustsat::types::Lit;

use super::encode::{Encoder, Sink};

/// The bits of the sum, lowest first. A bit that is always 0 has no literal.
pub(super) fn add(encoder: &mut Encoder<impl Sink>, terms: &[(Lit, i64)]) -> Vec<Option<Lit>> {
    let mut bits = Vec::new();
    let mut carries = VecDeque::new();
    for bit in 0..i64::BITS - 1 {
        let mut column = std::mem::take(&mut carries);
        column.extend(terms.iter().filter(|(_, weight)| weight >> bit & 1 == 1).map(|term| term.0));
        while column.len() > 1 {
            let inputs: Vec<Lit> = column.drain(..column.len().min(3)).collect();
            column.push_back(gate(encoder, &inputs, |ones| ones % 2 == 1));
            carries.push_back(gate(encoder, &inputs, |ones| ones > 1));
        }
        bits.push(column.pop_front());
    }
    bits
}

/// A literal that is a function of how many of the inputs are true.
fn gate(encoder: &mut Encoder<impl Sink>, inputs: &[Lit], function: fn(u32) -> bool) -> Lit {
    let output = encoder.new_lit();
    for pattern in 0..1_u32 << inputs.len() {
        let differs = |(at, &lit): (usize, &Lit)| if pattern >> at & 1 == 1 { !lit } else { lit };
        let mut clause: Vec<Lit> = inputs.iter().enumerate().map(differs).collect();
        clause.push(if function(pattern.count_ones()) { output } else { !output });
        encoder.clause(&clause);
    }
    output
}

/// A literal that holds the sum to `room`: no bit may exceed the room's where the higher ones reach it.
pub(super) fn limit(encoder: &mut Encoder<impl Sink>, bits: &[Option<Lit>], room: i64) -> Lit {
    let within = encoder.new_lit();
    let mut excuses = vec![!within];
    for (at, &bit) in bits.iter().enumerate().rev() {
        match (room >> at & 1 == 1, bit) {
            (true, None) => break,
            (true, Some(bit)) => excuses.push(!bit),
            (false, Some(bit)) => encoder.clause(&[&excuses[..], &[!bit]].concat()),
            (false, None) => {}
        }
    }
    within
}
