//! Bytes to text and back, in the encodings that editors and word processors save.

use anyhow::{Context, Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::text::LineIndex;

/// What writers take for text, and how it starts.
const OTHER_FORMATS: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a word processor's document or an archive"),
    (b"\xD0\xCF\x11\xE0", "a word processor's document"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"%PDF-", "a PDF"),
];

/// The text, with its byte order mark if it has one, and the encoding that it was in.
pub fn decode(bytes: Vec<u8>) -> Result<(String, &'static Encoding)> {
    const ADVICE: &str = "save it as markdown or plain text in UTF-8";
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        bail!("it is {format}; {ADVICE}");
    }
    let (text, encoding) = match String::from_utf8(bytes) {
        Ok(text) => (text, UTF_8),
        Err(error) => {
            let bytes = error.as_bytes();
            let is_utf8_in_part = match Encoding::for_bom(bytes) {
                Some((marked, _)) => marked == UTF_8,
                None => holds_utf8(bytes),
            };
            if is_utf8_in_part {
                let before = String::from_utf8_lossy(&bytes[..error.utf8_error().valid_up_to()]);
                let place = LineIndex::new(&before).locate(before.len());
                bail!(
                    "it mixes UTF-8 with another encoding, first in line {}, column {}; type that \
                     character again, and save the file as UTF-8",
                    place.line,
                    place.column
                );
            }
            let encoding = Encoding::for_bom(bytes).map_or_else(|| detected(bytes), |it| it.0);
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            let damaged = || format!("it is {} that is damaged or cut off", encoding.name());
            (text.with_context(damaged)?.into_owned(), encoding)
        }
    };
    ensure!(!text.contains('\0'), "it holds NUL bytes, so it is not a text file; {ADVICE}");
    Ok((text, encoding))
}

/// Whether any character beyond ASCII is in UTF-8. A word's last letter and the marks after it,
/// as in „Fuß“ or « café », spell such a character in Windows-1252 too, and so show nothing.
fn holds_utf8(bytes: &[u8]) -> bool {
    const AFTER_A_WORD: &str = "‘’“”‹›«»…–—•®™°¹²³´·\u{a0}\u{ad}";
    // These start the UTF-8 of umlauts, accents and punctuation, and end hardly any word.
    const LEADS: &str = "ÂÃâ";
    let ends_a_word = |character: char| {
        let utf8 = character.to_string();
        let legacy = WINDOWS_1252.decode_without_bom_handling(utf8.as_bytes()).0;
        !legacy.starts_with(|it| LEADS.contains(it))
            && legacy.chars().skip(1).all(|it| AFTER_A_WORD.contains(it))
    };
    let mut characters = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
    characters.any(|it| !it.is_ascii() && !ends_a_word(it))
}

fn detected(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}

/// The bytes that read back as `text`. The error names a character that the encoding lacks.
pub fn encode(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>> {
    // The library writes no UTF-16.
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    }
    if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    let bytes = encoding.encode(text).0;
    let read_back = encoding.decode_without_bom_handling(&bytes).0;
    if let Some((lost, _)) = text.chars().zip(read_back.chars()).find(|(ours, its)| ours != its) {
        bail!("its encoding, {}, has no “{lost}”; save it as UTF-8 first", encoding.name());
    }
    Ok(bytes.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_comes_back_from_each_encoding() {
        for (mark, encoding) in [
            ("\u{feff}", UTF_8),
            ("\u{feff}", UTF_16BE),
            ("\u{feff}", UTF_16LE),
            ("", WINDOWS_1252),
        ] {
            for words in [
                "Grüße aus Köln – für 5 €\r\n",
                "It’s a “naïve” café…",
                "Er sagte: „Das macht\nSpaß“ und „zu Fuß“. Sie war »weiß«, ich weiß…",
                "„Gruß“",
                "Il a dit «\u{a0}un café\u{a0}», et “CAFÉ” à côté.",
            ] {
                let text = format!("{mark}{words}");
                assert_eq!(decode(encode(&text, encoding).unwrap()).unwrap(), (text, encoding));
            }
        }
    }

    #[test]
    fn utf8_beside_another_encoding_is_refused_with_the_line() {
        for utf8 in ["schön", "Öl", "a — b", "€5", "🙂", "Łukasz", "хлеб", "\u{feff}plain"]
        {
            for legacy in
                [&b"Caf\xe9."[..], b"\x84Gr\xfc\xdfe\x93 f\xfcr M\xfcller", b"cut \xe2\x80"]
            {
                let bytes = [utf8.as_bytes(), b"\r\n\n", legacy].concat();
                let cause = decode(bytes).unwrap_err().to_string();
                assert!(cause.contains("mixes UTF-8") && cause.contains("line 3,"), "{cause}");
            }
        }
        let cause = decode(b"it\x92s sch\xc3\xb6n".to_vec()).unwrap_err().to_string();
        assert!(cause.contains("line 1, column 3"), "{cause}");
    }

    #[test]
    fn what_is_not_text_is_named() {
        let cause = |bytes: &[u8]| decode(bytes.to_vec()).unwrap_err().to_string();
        assert!(cause(b"PK\x03\x04...").contains("word processor"));
        assert!(cause(b"{\\rtf1 Hello}").contains("RTF"));
        assert!(cause(b"\x89PNG\0\0\0\rIHDR and a good deal more").contains("NUL"));
        assert!(cause(b"\xff\xfeH\0i").contains("UTF-16LE that is damaged"));
    }
}
