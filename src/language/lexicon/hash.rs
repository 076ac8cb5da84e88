//! Where a word stands in the table. The build uses this file too.

pub const SLOT_COUNT: usize = 1 << 14;

/// ASCII case makes no difference to it.
#[derive(Clone, Copy)]
pub struct Hash(u32);

impl Hash {
    #[inline]
    pub fn of(word: &[u8]) -> Hash {
        let mix = |hash: u32, byte: &u8| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x9e37_79b1);
        Hash(word.iter().fold(1, mix))
    }

    /// Those to try, in order.
    #[inline]
    pub fn slots(self) -> impl Iterator<Item = usize> {
        let first = self.0 >> (u32::BITS - SLOT_COUNT.ilog2());
        (first as usize..).map(|slot| slot % SLOT_COUNT)
    }

    /// A slot has it beside its word, so that a search reads no other word's text.
    #[inline]
    pub fn tag(self) -> u16 {
        self.0 as u16
    }
}
