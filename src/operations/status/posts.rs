//! The prose of a pool, by the voice profile that it is written in: a ghostwriter's clients.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::echoes::{self, Echo, Wordings};
use super::public::PublicText;
use super::{Voice, title};
use crate::analysis::Analysis;
use crate::language::lexicon::formats::NOTE_FILES;
use crate::rules::Severity;

#[derive(Serialize, JsonSchema)]
pub struct Client {
    /// The folder of the voice profile, which some posts lack.
    pub profile: Option<String>,
    pub posts: Vec<PostRow>,
    pub recurring_wordings: Vec<Echo>,
}

#[derive(Serialize, JsonSchema)]
pub struct PostRow {
    pub path: String,
    pub title: String,
    pub words: usize,
    pub errors: usize,
    pub warnings: usize,
    pub voice_match: Option<Voice>,
}

pub struct Post {
    row: PostRow,
    profile: Option<String>,
    wordings: Wordings,
    public: Option<PublicText>,
}

impl Post {
    pub fn of(path: String, analysis: &Analysis, for_page: bool) -> Post {
        let found =
            |severity| analysis.findings.iter().filter(|it| it.severity == severity).count();
        Post {
            row: PostRow {
                title: title(&analysis.document, &path),
                words: analysis.document.words(),
                errors: found(Severity::Error),
                warnings: found(Severity::Warning),
                voice_match: Voice::of(analysis),
                path,
            },
            profile: analysis.setup.profile_name(),
            wordings: Wordings::of(&analysis.document),
            public: for_page.then(|| PublicText::of_post(analysis)),
        }
    }
}

/// Notes are prose as a post is, so only a name such as `call-notes.md` tells them apart.
pub fn is_named_as_notes(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words = stem.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty());
    [words.next(), words.next_back()].into_iter().flatten().any(|it| NOTE_FILES.contains(it))
}

/// The clients, and in the same order what the page shows of their posts.
pub fn by_client(posts: Vec<Post>) -> (Vec<Client>, Vec<Vec<PublicText>>) {
    let mut groups: BTreeMap<Option<String>, Vec<Post>> = BTreeMap::new();
    for post in posts {
        groups.entry(post.profile.clone()).or_default().push(post);
    }
    let client = |(profile, posts): (_, Vec<Post>)| {
        let (posts, wordings, public): (Vec<_>, Vec<_>, Vec<_>) =
            posts.into_iter().map(|it| (it.row, it.wordings, it.public)).collect();
        let paths: Vec<&str> = posts.iter().map(|row| row.path.as_str()).collect();
        let recurring_wordings = echoes::wordings(&wordings, &paths);
        (Client { profile, posts, recurring_wordings }, public.into_iter().flatten().collect())
    };
    groups.into_iter().map(client).collect()
}
