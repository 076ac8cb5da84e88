//! Text to the model's tokens: each word is cut into the pieces that are likeliest together.

use std::collections::HashMap;

use anyhow::Result;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

const START: usize = 1;
const SEPARATOR: usize = 2;
const UNKNOWN: usize = 3;
/// Below that of any piece.
const UNKNOWN_LIKELIHOOD: f64 = -100.0;

pub struct Tokenizer {
    /// Each piece's token and log-likelihood.
    pieces: HashMap<Box<str>, (usize, f64)>,
    longest_piece: usize,
}

#[derive(Deserialize)]
struct TokenizerFile {
    model: Unigram,
}

#[derive(Deserialize)]
struct Unigram {
    vocab: Vec<(Box<str>, f64)>,
}

/// The last piece of the best way to cut the start of a word.
#[derive(Clone, Copy)]
struct Cut {
    start: usize,
    token: usize,
    likelihood: f64,
}

impl Tokenizer {
    pub fn parse(json: &str) -> Result<Tokenizer> {
        let vocabulary = serde_json::from_str::<TokenizerFile>(json)?.model.vocab;
        let longest_piece = vocabulary.iter().map(|it| it.0.len()).max().unwrap_or(0);
        // A "[SEP]" in a draft is text.
        let ordinary = vocabulary.into_iter().enumerate().skip(UNKNOWN + 1);
        let pieces = ordinary.map(|(token, (piece, likelihood))| (piece, (token, likelihood)));
        Ok(Tokenizer { pieces: pieces.collect(), longest_piece })
    }

    pub fn pair(&self, texts: &[String; 2]) -> Vec<usize> {
        let mut tokens = vec![START];
        for text in texts {
            let text: String = text.nfkc().collect();
            for word in text.split_whitespace() {
                tokens.extend(self.cut(&format!("▁{word}")));
            }
            tokens.push(SEPARATOR);
        }
        tokens
    }

    fn cut(&self, word: &str) -> Vec<usize> {
        let uncut = Cut { start: 0, token: UNKNOWN, likelihood: f64::MIN };
        let mut best = vec![uncut; word.len() + 1];
        best[0].likelihood = 0.0;
        for (start, first) in word.char_indices() {
            let first_end = start + first.len_utf8();
            for end in first_end..=word.len().min(start + self.longest_piece).max(first_end) {
                let (token, own) = match word.get(start..end).and_then(|it| self.pieces.get(it)) {
                    Some(&piece) => piece,
                    None if end == first_end => (UNKNOWN, UNKNOWN_LIKELIHOOD),
                    None => continue,
                };
                let likelihood = best[start].likelihood + own;
                if likelihood > best[end].likelihood {
                    best[end] = Cut { start, token, likelihood };
                }
            }
        }
        let (mut tokens, mut end) = (Vec::new(), word.len());
        while end > 0 {
            tokens.push(best[end].token);
            end = best[end].start;
        }
        tokens.dedup_by(|one, other| (*one, *other) == (UNKNOWN, UNKNOWN));
        tokens.reverse();
        tokens
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_cut_into_their_likeliest_pieces() {
        let json = r#"{"model": {"vocab": [["[PAD]", 0], ["[CLS]", 0], ["[SEP]", 0], ["[UNK]", 0],
            ["▁", -1], ["▁fi", -2], ["▁fir", -3], ["red", -2], ["ed", -4], ["ü", -2]]}}"#;
        let texts = [" ﬁred\n u\u{308} ", "[SEP]"].map(str::to_owned);
        let tokens = Tokenizer::parse(json).unwrap().pair(&texts);
        assert_eq!(tokens, [START, 5, 7, 4, 9, SEPARATOR, 4, UNKNOWN, SEPARATOR]);
    }
}
