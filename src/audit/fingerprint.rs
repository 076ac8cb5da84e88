//! All that a verdict rests on, hashed part by part so that a stale audit can say what changed.
//! It runs on each keystroke once a script has an audit. Stored audits are held to it.

use xxhash_rust::xxh3::Xxh3Default;

use super::hash::update_with_keys;
use crate::document::{Block, Channel, Document};
use crate::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    /// What the audience gets, as it was read.
    pub speech: u64,
    /// The frontmatter's values that a gate reads.
    pub keys: u32,
    pub silenced: u32,
    pub reflection: u32,
    pub canon: u32,
}

/// What a verdict rests on beside the script's own text.
#[derive(Default)]
pub struct Grounds<'a> {
    /// Each selector with an offset at which its silence begins (`true`) or ends.
    pub silenced: Vec<(&'a str, usize, bool)>,
    /// Its text, and whether it opts out of a stake.
    pub reflection: Option<(&'a str, bool)>,
    pub canon: Vec<&'a str>,
}

impl Fingerprint {
    pub fn of(document: &Document, grounds: Grounds) -> Fingerprint {
        let speech = Speech::of(document);
        let silenced = grounds.silenced.into_iter();
        let mut silenced: Vec<_> =
            silenced.map(|(selector, at, is_off)| (selector, speech.before(at), is_off)).collect();
        // Switches at one place keep their order, as the last one counts.
        silenced.sort_by_key(|&(selector, at, _)| (selector, at));
        Fingerprint {
            speech: speech.hash(document),
            keys: short_hash(|hasher| update_with_keys(hasher, document)),
            silenced: short_hash(|hasher| {
                for (selector, at, is_off) in silenced {
                    update(hasher, selector, is_off.into());
                    hasher.update(&at.to_le_bytes());
                }
            }),
            reflection: short_hash(|hasher| {
                if let Some((text, opts_out)) = grounds.reflection {
                    update(hasher, text, opts_out.into());
                }
            }),
            canon: short_hash(|hasher| grounds.canon.iter().for_each(|it| update(hasher, it, 0))),
        }
    }
}

/// The passages in a row. A place in them stays the same when notes or comments change.
struct Speech<'a>(Vec<Heard<'a>>);

struct Heard<'a> {
    block: &'a Block,
    local: Span,
    channel: Channel,
    /// The bytes of speech before it.
    start: usize,
}

impl<'a> Speech<'a> {
    fn of(document: &'a Document) -> Speech<'a> {
        let (mut all, mut start) = (Vec::with_capacity(document.blocks.len()), 0);
        for block in &document.blocks {
            for passage in block.passages() {
                let local = passage.span.trimmed(&block.text);
                all.push(Heard { block, local, channel: passage.channel, start });
                start += local.len();
            }
        }
        Speech(all)
    }

    /// The bytes of speech before an offset of the source.
    fn before(&self, offset: usize) -> u64 {
        let begun = self.0.partition_point(|it| it.block.source(it.local).start < offset);
        let Some(Heard { block, local, start, .. }) = self.0[..begun].last() else { return 0 };
        let end = block.local(Span::at(offset)).start.clamp(local.start, local.end);
        (start + end - local.start) as u64
    }

    fn hash(&self, document: &Document) -> u64 {
        let mut hasher = Xxh3Default::new();
        for Heard { block, local, channel, .. } in &self.0 {
            let tag = match channel {
                Channel::Spoken => 0,
                Channel::OnScreen => 1,
                Channel::Caption => 2,
            };
            update(&mut hasher, &block.text[*local], tag);
        }
        for beat in &document.beats {
            update(&mut hasher, &beat.name(), 3);
            hasher.update(&self.before(beat.label.start).to_le_bytes());
        }
        for quote in document.protected.iter() {
            let [start, end] = [quote.start, quote.end].map(|at| self.before(at));
            if start < end {
                hasher.update([start, end].map(u64::to_le_bytes).as_flattened());
            }
        }
        hasher.digest()
    }
}

fn update(hasher: &mut Xxh3Default, text: &str, tag: u8) {
    hasher.update(text.trim().as_bytes());
    hasher.update(&[0, tag]);
}

fn short_hash(feed: impl FnOnce(&mut Xxh3Default)) -> u32 {
    let mut hasher = Xxh3Default::new();
    feed(&mut hasher);
    hasher.digest() as u32
}
