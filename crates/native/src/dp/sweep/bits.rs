//! Fields of up to 64 bits, anywhere in a key of several words.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Field {
    pub at: u32,
    pub bits: u32,
}

/// Those that tell the numbers up to `most` apart.
pub(super) fn bits_for(most: u64) -> u32 {
    u64::BITS - most.leading_zeros()
}

impl Field {
    #[inline]
    pub fn get(self, key: &[u64]) -> u64 {
        if self.bits == 0 {
            return 0;
        }
        let (word, shift) = (self.at as usize / 64, self.at % 64);
        let high = if shift + self.bits > 64 { key[word + 1] << (64 - shift) } else { 0 };
        (key[word] >> shift | high) & self.ones()
    }

    /// The field must be clear, and the value must fit.
    #[inline]
    pub fn put(self, key: &mut [u64], value: u64) {
        if self.bits == 0 {
            return;
        }
        let (word, shift) = (self.at as usize / 64, self.at % 64);
        key[word] |= value << shift;
        if shift + self.bits > 64 {
            key[word + 1] |= value >> (64 - shift);
        }
    }

    #[inline]
    pub fn ones(self) -> u64 {
        u64::MAX.unbounded_shr(64 - self.bits)
    }

    /// The one at this place in a run of fields like it.
    #[inline]
    pub fn nth(self, place: u32) -> Self {
        Self { at: self.at + place * self.bits, ..self }
    }
}

/// Hands out the bits of a key from its low end.
#[derive(Default)]
pub(super) struct Layout {
    pub bits: u32,
}

impl Layout {
    /// The first of `count` fields.
    pub fn take(&mut self, bits: u32, count: u32) -> Field {
        let at = if bits * count == 0 { 0 } else { self.bits };
        self.bits += bits * count;
        Field { at, bits }
    }

    pub fn words(&self) -> usize {
        self.bits.div_ceil(64).max(1) as usize
    }
}
