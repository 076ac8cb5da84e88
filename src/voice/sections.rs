//! The parts of `Voice_Profile.md` that voicegate writes, and how it keeps off all the others.
//!
//! A section stands between two comments. The first holds a hash of what was written, so a section
//! that the writer has edited since is known, and is theirs from then on.

use crate::text::{Span, line_ending};

/// How a new `Voice_Profile.md` starts.
pub const HEAD: &str = "# Voice profile

This profile is private: it describes you and quotes your samples. Keep it, and the fingerprint
beside it, out of shared repositories. Edit it freely. voicegate never overwrites what you type.
";

/// `profile` with `body` in place of the section called `name`. If there is none that is still as
/// it was written, the section is added at the end.
pub fn with_section(profile: &str, name: &str, body: &str) -> String {
    let body = body.trim().replace("<!-- voicegate", "&lt;!-- voicegate");
    let (ending, hash) = (line_ending(profile), hash_of(&body));
    let section =
        format!("{OPENING}{name} {hash} -->\n\n{body}\n\n{CLOSING}").replace('\n', ending);
    let own: Vec<Section> = sections(profile).filter(|section| section.name == name).collect();
    if own.iter().any(|section| section.hash == hash) {
        return profile.to_owned();
    }
    match own.iter().rfind(|section| hash_of(section.body) == section.hash) {
        Some(old) => [&profile[..old.span.start], &section, &profile[old.span.end..]].concat(),
        None => format!("{profile}{}{section}{ending}", gap_after(profile)),
    }
}

/// `profile` without the sections that are still as voicegate wrote them.
pub(super) fn typed_by_the_writer(profile: &str) -> String {
    let written = sections(profile).filter(|section| hash_of(section.body) == section.hash);
    let cuts: Vec<_> = written.map(|section| crate::text::Edit::delete(section.span)).collect();
    crate::text::apply_edits(profile, &cuts)
}

/// The line ends that leave one empty line after `text`.
pub fn gap_after(text: &str) -> String {
    let ending = line_ending(text);
    let present = text[text.trim_end().len()..].matches(ending).count();
    ending.repeat(if text.trim().is_empty() { 0 } else { 2_usize.saturating_sub(present) })
}

const OPENING: &str = "<!-- voicegate:section ";
const CLOSING: &str = "<!-- voicegate:end -->";

struct Section<'a> {
    name: &'a str,
    hash: &'a str,
    body: &'a str,
    span: Span,
}

fn sections(profile: &str) -> impl Iterator<Item = Section<'_>> {
    profile.match_indices(OPENING).filter_map(|(start, _)| {
        let rest = profile[start + OPENING.len()..].split(OPENING).next()?;
        let inside = &rest[..rest.find(CLOSING)?];
        let (label, body) = inside.split_once(" -->")?;
        let (name, hash) = label.rsplit_once(' ')?;
        let end = start + OPENING.len() + inside.len() + CLOSING.len();
        Some(Section { name, hash, body, span: Span::new(start, end) })
    })
}

/// Line ends and wrapping are not the writer's words.
fn hash_of(body: &str) -> String {
    let words: Vec<&str> = body.split_whitespace().collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(words.join(" ").as_bytes()))
}
