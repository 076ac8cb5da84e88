//! What is said in an `.srt` or `.vtt` file, once and with no timecodes.

use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use regex::Regex;
use subtp::srt::SubRip;
use subtp::vtt::{VttBlock, WebVtt};

use crate::text::plain;

const ARROW: &str = "-->";
/// A paragraph ends with the first sentence past this many bytes, or at four times as many.
const PARAGRAPH_BYTES: usize = 400;

/// The speech as markdown.
pub fn transcript(text: &str) -> Result<String> {
    let tidy = tidied(text);
    let cues: Result<Vec<Vec<String>>, _> = if tidy.starts_with("WEBVTT") {
        let payload = |block| if let VttBlock::Que(cue) = block { Some(cue.payload) } else { None };
        WebVtt::parse(&tidy).map(|it| it.blocks.into_iter().filter_map(payload).collect())
    } else {
        SubRip::parse(&tidy).map(|it| it.subtitles.into_iter().map(|it| it.text).collect())
    };
    let cues = cues.map_err(|error| {
        let line = error.location.split(':').next().and_then(|it| it.parse::<usize>().ok());
        let near = line.and_then(|it| tidy.lines().nth(it.saturating_sub(1))).unwrap_or_default();
        anyhow!("it is not SubRip or WebVTT subtitles at “{}”", plain::shortened(near, 60))
    })?;
    let (mut markdown, mut paragraph) = (String::new(), 0);
    for line in unrolled(&cues) {
        paragraph += line.len();
        let is_over =
            paragraph > PARAGRAPH_BYTES * if line.ends_with(['.', '!', '?']) { 1 } else { 4 };
        markdown += &plain::markdown(&line);
        markdown += if is_over { "\n\n" } else { " " };
        paragraph *= usize::from(!is_over);
    }
    Ok(markdown)
}

/// The parser takes no cue that is empty or starts with an empty line, as automatic captions have
/// them, and not every setting after a timecode.
fn tidied(text: &str) -> String {
    let lines: Vec<&str> =
        crate::text::lines(text.trim()).map(|it| text.trim()[it].trim()).collect();
    let mut tidy = String::new();
    let mut at = 0;
    while let Some(&line) = lines.get(at) {
        at += 1;
        let Some((start, rest)) = line.split_once(ARROW) else {
            if !line.is_empty() || !tidy.ends_with("\n\n") {
                tidy.extend([line, "\n"]);
            }
            continue;
        };
        tidy.extend([start, ARROW, " ", rest.split_whitespace().next().unwrap_or(""), "\n"]);
        let blank = lines[at..].iter().take_while(|it| it.is_empty()).count();
        let next = &lines[at + blank..];
        if next.is_empty() || blank > 0 && next.iter().take(2).any(|it| it.contains(ARROW)) {
            tidy += "♪\n";
        } else {
            at += blank;
        }
    }
    tidy
}

/// Rolling captions show each line again while the next comes in, or let it grow word by word.
fn unrolled(cues: &[Vec<String>]) -> Vec<String> {
    let mut said: Vec<String> = Vec::new();
    for cue in cues {
        let lines: Vec<String> =
            cue.iter().map(|it| spoken(it)).filter(|it| !it.is_empty()).collect();
        let repeated =
            (0..=lines.len()).rfind(|&count| said.ends_with(&lines[..count])).unwrap_or(0);
        for (index, line) in lines.into_iter().skip(repeated).enumerate() {
            let has_grown = |last: &mut String| {
                index == 0 && line.strip_prefix(last.as_str()).is_some_and(|it| it.starts_with(' '))
            };
            said.pop_if(has_grown);
            said.push(line);
        }
    }
    said
}

/// A line without its tags, sounds and speaker.
fn spoken(line: &str) -> String {
    static TAGS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<[^<>]*>|\{\\[^}]*\}").expect("a valid pattern"));
    static UNSPOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\[[^\]]*\]|^\([^)]*\)$|♪[^♪]*♪?|>>+").expect("a valid pattern")
    });
    static SPEAKER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^\s*(?:-\s)?\s*(?:\p{Lu}[\p{Lu}\d ]+:\s)?").expect("a valid pattern")
    });
    let untagged = TAGS.replace_all(line, "");
    let decoded = html_escape::decode_html_entities(&untagged);
    let words = UNSPOKEN.replace_all(&decoded, " ");
    SPEAKER.replace(&words, "").split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn subrip_gives_its_speech_alone() {
        let text = "1\r\n00:00:01,000 --> 00:00:03,000\r\n{\\an8}MARA: I <i>never</i> rush\r\nthe dough.\r\n\r\n\
            2\r\n00:00:03,000 --> 00:00:04,000\r\n\r\n\r\n3\r\n00:00:04,000 --> 00:00:06,000\r\n[door] - Salt first.";
        assert_eq!(transcript(text).unwrap().trim(), "I never rush the dough. Salt first.");
    }

    #[test]
    fn rolling_captions_give_each_line_once() {
        let cue = |second: u8, lines: &str| {
            format!(
                "00:00:0{second}.000 --> 00:00:0{}.000 align:start position:0%\n{lines}\n\n",
                second + 1
            )
        };
        let cues = [
            cue(1, " \nso<00:00:01.500><c> today</c>"),
            cue(2, "so today\n "),
            cue(3, "so today\nwe bake"),
            cue(4, " \n "),
            cue(5, "we bake\nrye"),
            cue(6, "rye and&nbsp;spelt"),
        ];
        let text =
            format!("WEBVTT\nKind: captions\nLanguage: en\n\nNOTE mine\n\n{}", cues.concat());
        assert_eq!(transcript(&text).unwrap().trim(), "so today we bake rye and spelt");
    }

    #[test]
    fn a_broken_timecode_is_quoted() {
        let error = transcript("1\n00:01 --> soon\nHello.\n").unwrap_err();
        assert!(error.to_string().contains("“00:01 --> soon”"), "{error}");
    }
}
