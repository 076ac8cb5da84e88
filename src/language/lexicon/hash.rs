//! Where a word stands in the table. The build uses this file too.

pub const SLOT_COUNT: usize = 1 << 14;

/// The slots to try, in order. ASCII case makes no difference to them.
pub fn slots_for(word: &[u8]) -> impl Iterator<Item = usize> {
    let mix = |hash: u32, byte: &u8| (hash ^ u32::from(byte | 0x20)).wrapping_mul(0x9e37_79b1);
    let first = word.iter().fold(1, mix) >> (u32::BITS - SLOT_COUNT.ilog2());
    (first as usize..).map(|slot| slot % SLOT_COUNT)
}
