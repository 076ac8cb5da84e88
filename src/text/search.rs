//! Skips the plain stretches of a text many bytes at a time.

const STRIDE: usize = 16;

/// The first offset from `from` at which `is_wanted` holds of a byte and the next, which is 0 after
/// the last. Write the test with `&` and `|`: with no branch in it, it runs on a stride at once.
#[inline]
pub fn find_byte(text: &str, from: usize, is_wanted: impl Fn(u8, u8) -> bool) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), from);
    while let Some(stride) = bytes.get(at..at + STRIDE + 1) {
        if (0..STRIDE).fold(false, |any, it| any | is_wanted(stride[it], stride[it + 1])) {
            break;
        }
        at += STRIDE;
    }
    (at..bytes.len()).find(|&it| is_wanted(bytes[it], bytes.get(it + 1).copied().unwrap_or(0)))
}

/// Whether a byte is one of a few, with no branch.
#[inline]
pub fn is_among<const N: usize>(byte: u8, few: &[u8; N]) -> bool {
    few.iter().fold(false, |any, &it| any | (it == byte))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_is_found_at_each_offset() {
        let is_wanted = |byte, next| (byte == b'!') & is_among(next, b"?\0");
        for at in 0..50 {
            let text = format!("{}!?{}!", "a".repeat(at), "!a".repeat(20));
            assert_eq!(find_byte(&text, 0, is_wanted), Some(at));
            assert_eq!(find_byte(&text, at + 1, is_wanted), Some(text.len() - 1));
            assert_eq!(find_byte(&text, text.len(), is_wanted), None);
        }
    }
}
