//! A source file as one text, with every word's place sorted so that words and pairs of words can
//! be found by bisection.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::words::{BREAK, GAP, spans, spell};
use crate::formats::{Place, Work};
use crate::text::Span;

#[derive(Debug)]
pub struct SourceFile {
    /// As messages and a source's `file` give it.
    pub name: String,
    pub path: PathBuf,
    pub(super) text: String,
    /// Without their passages.
    pub(super) works: Vec<Work>,
    pub(super) speakers: Vec<String>,
    marks: Vec<Mark>,
    /// For each word, its [`hash`] and where it starts.
    hashes: Vec<u32>,
    starts: Vec<u32>,
    /// The words' numbers, by their hash and then by the next word's.
    sorted: Vec<u32>,
}

/// What is known of a passage.
#[derive(Debug)]
pub(super) struct Mark {
    start: u32,
    pub work: u32,
    pub speaker: Option<u32>,
    pub place: Option<Place>,
    pub line: Option<u32>,
    pub link: Option<Box<str>>,
}

/// Where enough of the wanted words stand close together.
pub(super) struct Candidate<'a> {
    pub file: &'a SourceFile,
    pub words: Range<usize>,
    pub score: u32,
}

impl SourceFile {
    pub fn new(name: String, path: PathBuf, mut works: Vec<Work>) -> SourceFile {
        let (mut text, mut marks, mut speakers) =
            (String::new(), Vec::<Mark>::new(), HashMap::new());
        let (mut hashes, mut starts, mut key) = (Vec::new(), Vec::new(), String::new());
        for (number, work) in (0..).zip(&mut works) {
            for passage in std::mem::take(&mut work.passages) {
                let next = speakers.len() as u32;
                let speaker = passage.speaker.map(|it| *speakers.entry(it).or_insert(next));
                text.push(match marks.last() {
                    Some(last) if last.work == number && !passage.follows_gap => {
                        let is_apart = !work.is_speech || last.speaker != speaker;
                        if is_apart && passage.text.starts_with(char::is_uppercase) {
                            BREAK
                        } else {
                            ' '
                        }
                    }
                    _ => GAP,
                });
                let start = text.len();
                text += &passage.text;
                for span in spans(&text, Span::new(start, text.len())) {
                    spell(&text[span], &mut key);
                    hashes.push(hash(&key));
                    starts.push(span.start as u32);
                }
                let (line, link) = (passage.line.map(|it| it as u32), passage.link.map(Into::into));
                marks.push(Mark {
                    start: start as u32,
                    work: number,
                    speaker,
                    place: passage.place,
                    line,
                    link,
                });
            }
        }
        let mut speakers: Vec<(String, u32)> = speakers.into_iter().collect();
        speakers.sort_by_key(|it| it.1);
        let speakers = speakers.into_iter().map(|it| it.0).collect();
        let mut pairs: Vec<(u64, u32)> =
            (0..hashes.len() as u32).map(|at| (pair_at(&hashes, at), at)).collect();
        pairs.sort_unstable();
        let sorted = pairs.iter().map(|it| it.1).collect();
        text.shrink_to_fit();
        marks.shrink_to_fit();
        hashes.shrink_to_fit();
        starts.shrink_to_fit();
        SourceFile { name, path, text, works, speakers, marks, hashes, starts, sorted }
    }

    pub(super) fn mark_at(&self, offset: usize) -> &Mark {
        &self.marks[self.marks.partition_point(|it| it.start as usize <= offset).saturating_sub(1)]
    }

    pub(super) fn speaker_at(&self, offset: usize) -> Option<&str> {
        self.mark_at(offset).speaker.map(|it| self.speakers[it as usize].as_str())
    }

    pub(super) fn work_at(&self, offset: usize) -> &Work {
        &self.works[self.mark_at(offset).work as usize]
    }

    /// The words whose pairs lie in `wanted`.
    fn places(&self, wanted: (u64, u64)) -> &[u32] {
        let rest =
            &self.sorted[self.sorted.partition_point(|&at| pair_at(&self.hashes, at) < wanted.0)..];
        let is_wanted = |&at: &u32| pair_at(&self.hashes, at) <= wanted.1;
        if rest.first().is_some_and(is_wanted) {
            &rest[..rest.partition_point(is_wanted)]
        } else {
            &[]
        }
    }
}

impl Candidate<'_> {
    pub fn offset(&self) -> usize {
        self.file.starts[self.words.start.midpoint(self.words.end - 1)] as usize
    }

    /// Its text with `margin` more words on each side, as far as its work goes.
    pub fn widened(&self, margin: usize) -> Span {
        let SourceFile { starts, marks, text, .. } = self.file;
        let work = self.file.mark_at(self.offset()).work;
        let offset = |mark: usize| marks.get(mark).map_or(text.len(), |it| it.start as usize);
        let first = offset(marks.partition_point(|it| it.work < work));
        let last = offset(marks.partition_point(|it| it.work <= work));
        let start = starts[self.words.start.saturating_sub(margin)] as usize;
        let end = starts.get(self.words.end + margin).map_or(last, |&it| it as usize);
        Span::new(start.max(first), end.min(last))
    }
}

/// Of a word's start alone, so that its inflections are found too.
fn hash(key: &str) -> u32 {
    let stem = key.strip_suffix('s').filter(|it| it.len() > 2).unwrap_or(key).as_bytes();
    xxh3_64(&stem[..stem.len().min(6)]) as u32
}

fn pair_at(hashes: &[u32], at: u32) -> u64 {
    u64::from(hashes[at as usize]) << 32
        | u64::from(hashes.get(at as usize + 1).copied().unwrap_or(0))
}

/// The best stretches of `width` words, by how rare the wanted words and pairs in them are.
pub(super) fn candidates<'a>(
    files: &'a [Arc<SourceFile>],
    keys: &[&str],
    width: usize,
    most: usize,
) -> Vec<Candidate<'a>> {
    /// The commonest words add little but time.
    const MOST_PLACES: usize = 100_000;
    let hashes: Vec<u32> = keys.iter().map(|it| hash(it)).collect();
    let singles =
        hashes.iter().map(|&it| u64::from(it) << 32).map(|it| (it, it | u64::from(u32::MAX)));
    let pairs = (1..hashes.len() as u32).map(|at| pair_at(&hashes, at - 1)).map(|it| (it, it));
    let mut wanted: Vec<(u64, u64)> = singles.chain(pairs).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let mut terms: Vec<Vec<&[u32]>> =
        wanted.iter().map(|&it| files.iter().map(|file| file.places(it)).collect()).collect();
    let count = |term: &Vec<&[u32]>| term.iter().map(|it| it.len()).sum::<usize>();
    terms.retain(|it| count(it) > 0);
    terms.sort_by_cached_key(count);
    let mut places = 0;
    terms.retain(|term| {
        let is_first = places == 0;
        places += count(term);
        is_first || places <= MOST_PLACES
    });
    let total: usize = files.iter().map(|it| it.hashes.len()).sum();
    let rarity = |term| (1.0 + total as f32 / count(term) as f32).ln();
    let weights: Vec<u32> = terms.iter().map(|it| (rarity(it) * 100.0) as u32).collect();

    let mut found = Vec::new();
    for (number, file) in files.iter().enumerate() {
        let hits = terms
            .iter()
            .enumerate()
            .flat_map(|(term, it)| it[number].iter().map(move |&at| (at as usize, term)));
        let mut hits: Vec<(usize, usize)> = hits.collect();
        hits.sort_unstable();
        add_stretches(file, &hits, &weights, width, &mut found);
    }
    found.sort_by_key(|it| Reverse(it.score));
    found.truncate(most);
    found
}

/// Of stretches that overlap, the best. `hits` are words' numbers with the term that each is.
fn add_stretches<'a>(
    file: &'a SourceFile,
    hits: &[(usize, usize)],
    weights: &[u32],
    width: usize,
    found: &mut Vec<Candidate<'a>>,
) {
    let (mut counts, mut first, known) = (vec![0u32; weights.len()], 0, found.len());
    let mut score = 0;
    for &(at, term) in hits {
        score += if counts[term] == 0 { weights[term] } else { 0 };
        counts[term] += 1;
        // A word at the start that comes again adds nothing.
        while hits[first].0 + width <= at || counts[hits[first].1] > 1 {
            let gone = hits[first].1;
            counts[gone] -= 1;
            score -= if counts[gone] == 0 { weights[gone] } else { 0 };
            first += 1;
        }
        let next = Candidate { file, words: hits[first].0..at + 1, score };
        match found[known..].last_mut() {
            Some(last) if last.words.end > next.words.start => {
                if next.score > last.score {
                    *last = next;
                }
            }
            _ => found.push(next),
        }
    }
}
