//! Bytes to text and back, in the encodings that editors and word processors save.

use anyhow::{Context, Result, bail, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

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
            let encoding = Encoding::for_bom(bytes).map_or_else(|| detected(bytes), |it| it.0);
            let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
            let damaged = || format!("it is {} that is damaged or cut off", encoding.name());
            (text.with_context(damaged)?.into_owned(), encoding)
        }
    };
    ensure!(!text.contains('\0'), "it holds NUL bytes, so it is not a text file; {ADVICE}");
    Ok((text, encoding))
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
    use encoding_rs::WINDOWS_1252;

    use super::*;

    #[test]
    fn text_comes_back_from_each_encoding() {
        for (mark, encoding) in [
            ("\u{feff}", UTF_8),
            ("\u{feff}", UTF_16BE),
            ("\u{feff}", UTF_16LE),
            ("", WINDOWS_1252),
        ] {
            for words in ["Grüße aus Köln – für 5 €\r\n", "It’s a “naïve” café…"]
            {
                let text = format!("{mark}{words}");
                assert_eq!(decode(encode(&text, encoding).unwrap()).unwrap(), (text, encoding));
            }
        }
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
