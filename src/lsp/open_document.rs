//! A document that the editor has open, and the analysed snapshots that everything else works on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use ropey::Rope;
use tokio::sync::watch;
use tokio::time::timeout;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent, TextEdit, Uri};

use super::notes::Notes;
use super::positions::{self, Positions};
use crate::analysis::{Analysis, Analyzer, Setup};
use crate::operations::audit::Outcome;
use crate::operations::editing::Marked;
use crate::operations::rewrite::Proposal;
use crate::project::inputs::is_housekeeping;
use crate::project::personas::check_neighbours;
use crate::rules::{Finding, RuleId};
use crate::settings::ConfigError;
use crate::text::{Edit, Span};
use crate::voice::{self, NoMatch, VoiceMatch};

/// Below this size an analysis takes less time than handing it to another thread.
const INLINE_BYTES: usize = 96 * 1024;

pub struct OpenDocument {
    pub uri: Uri,
    /// An untitled document has none.
    pub path: Option<PathBuf>,
    /// Receivers wake on every change.
    pub state: watch::Sender<State>,
    /// The text as it was opened.
    pub opened: Rope,
    /// The text that the writer pinned for `verify`.
    pub baseline: Mutex<Option<Rope>>,
    /// The last proposal, in an editor that cannot ask about it.
    pub proposal: Mutex<Option<Proposal>>,
    worker: Mutex<Worker>,
    /// Typing in an excerpt would otherwise start a search of the library with each letter.
    looking_up: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
pub struct State {
    pub rope: Rope,
    pub version: i32,
    /// Counts every change that a snapshot depends on: of the text, the settings or the notes.
    pub revision: u64,
    pub setup: Arc<Setup>,
    /// Why the config or the profile cannot be read. `setup` is then the last good one.
    pub fault: Option<ConfigError>,
    pub notes: Notes,
    pub is_closed: bool,
}

#[derive(Default)]
struct Worker {
    analyzer: Option<Analyzer>,
    latest: Option<Arc<Snapshot>>,
}

pub struct Snapshot {
    pub version: i32,
    pub revision: u64,
    pub analysis: Analysis,
    notes: Vec<Finding>,
    pub rope: Rope,
    pub fault: Option<ConfigError>,
    /// Whether it is a piece of the writer's, as against a README.
    is_draft: bool,
    voice_match: OnceLock<Result<VoiceMatch, NoMatch>>,
}

/// A panic while a lock was held leaves nothing half-done that the next holder relies on.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl OpenDocument {
    pub fn new(
        uri: Uri,
        path: Option<PathBuf>,
        text: &str,
        version: i32,
        setup: Arc<Setup>,
    ) -> OpenDocument {
        let (rope, notes) = (Rope::from_str(text), Notes::default());
        let state = watch::Sender::new(State {
            rope: rope.clone(),
            version,
            revision: 0,
            setup,
            fault: None,
            notes,
            is_closed: false,
        });
        OpenDocument {
            uri,
            path,
            state,
            opened: rope,
            baseline: Mutex::default(),
            proposal: Mutex::default(),
            worker: Mutex::default(),
            looking_up: Default::default(),
        }
    }

    pub fn update(&self, change: impl FnOnce(&mut State)) {
        self.state.send_modify(|state| {
            change(state);
            state.revision += 1;
        });
    }

    pub fn edit(&self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        self.update(|state| {
            state.version = version;
            for change in changes {
                let whole = Span::new(0, state.rope.len_bytes());
                let span = change.range.map_or(whole, |range| positions::span(&state.rope, range));
                let start = state.rope.byte_to_char(span.start);
                state.rope.remove(start..state.rope.byte_to_char(span.end));
                state.rope.insert(start, &change.text);
            }
        });
    }

    /// Waits for a pause in the typing, but not for long.
    pub async fn lull(&self) {
        const PAUSE: Duration = Duration::from_millis(300);
        let mut states = self.state.subscribe();
        let pause = async { while timeout(PAUSE, states.changed()).await.is_ok() {} };
        timeout(7 * PAUSE, pause).await.ok();
    }

    pub fn folder(&self) -> Option<&Path> {
        self.path.as_deref()?.parent()
    }

    /// The file's name, for a report.
    pub fn name(&self) -> String {
        match self.path.as_deref().and_then(Path::file_name) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => self.uri.path().decode().to_string_lossy().into_owned(),
        }
    }

    /// Takes over what the commands found in `untitled`, if this is that text under a name.
    pub fn inherit(&self, untitled: &OpenDocument) -> bool {
        let State { rope, notes, .. } = untitled.state.borrow().clone();
        let [theirs, own] = [&rope, &self.state.borrow().rope].map(String::from);
        // Saving may add a last line end, or take spaces off the others.
        if own.trim().is_empty() || !own.split_whitespace().eq(theirs.split_whitespace()) {
            return false;
        }
        self.update(|state| state.notes = notes);
        locked(&self.baseline).clone_from(&locked(&untitled.baseline));
        true
    }

    /// The last full run.
    pub fn audit(&self) -> Option<Arc<Outcome>> {
        self.state.borrow().notes.audit.clone()
    }

    /// The analysis of the present text, or of a later one.
    pub async fn snapshot(self: &Arc<Self>) -> Arc<Snapshot> {
        loop {
            let snapshot = self.provisional_snapshot().await;
            if !snapshot.analysis.is_provisional() {
                return snapshot;
            }
            let _alone = self.looking_up.lock().await;
            let is_overtaken = self.state.borrow().revision != snapshot.revision;
            let look_up = move || snapshot.analysis.look_up_deferred();
            if !is_overtaken && tokio::task::spawn_blocking(look_up).await.is_err() {
                // The analysis meets the same panic, and reports it.
                return self.analyzed_aside(false).await;
            }
        }
    }

    /// Like [`OpenDocument::snapshot`], without waiting for a library.
    pub async fn provisional_snapshot(self: &Arc<Self>) -> Arc<Snapshot> {
        let is_small = self.state.borrow().rope.len_bytes() <= INLINE_BYTES;
        if is_small && let Ok(mut worker) = self.worker.try_lock() {
            return self.analyze(&mut worker, true);
        }
        self.analyzed_aside(true).await
    }

    async fn analyzed_aside(self: &Arc<Self>, may_defer: bool) -> Arc<Snapshot> {
        let document = self.clone();
        let analyze = move || document.analyze(&mut locked(&document.worker), may_defer);
        tokio::task::spawn_blocking(analyze).await.expect("an analysis contains its own panics")
    }

    fn analyze(&self, worker: &mut Worker, may_defer: bool) -> Arc<Snapshot> {
        let state = self.state.borrow().clone();
        // The old text is dropped first, so that a large one is not held twice.
        if let Some(latest) = worker
            .latest
            .take()
            .filter(|it| it.revision == state.revision && !it.analysis.is_provisional())
        {
            return worker.latest.insert(latest).clone();
        }
        let analyzer = worker.analyzer.take().filter(|it| it.has_setup(&state.setup));
        let mut analyzer =
            analyzer.unwrap_or_else(|| Analyzer::new(state.setup.clone(), self.path.as_deref()));
        let analyzed = catch_unwind(AssertUnwindSafe(|| {
            let mut analysis = analyzer.analyze_deferring(String::from(&state.rope), may_defer);
            if let Some(path) = &self.path {
                check_neighbours(&mut analysis, path);
            }
            worker.analyzer = Some(analyzer);
            (state.notes.place(&analysis), analysis)
        }));
        let (notes, analysis) = analyzed.unwrap_or_else(|_| {
            let reason =
                Finding::new(RuleId::CONFIG_INTERNAL_ERROR, Span::at(0), "The check failed.");
            (Vec::new(), Analysis::unchecked(reason, &state.setup))
        });
        let State { version, revision, rope, fault, .. } = state;
        let is_draft = !self.path.as_deref().is_some_and(is_housekeeping);
        let voice_match = OnceLock::new();
        let snapshot =
            Snapshot { version, revision, analysis, notes, rope, fault, is_draft, voice_match };
        worker.latest.insert(Arc::new(snapshot)).clone()
    }
}

impl State {
    pub fn is_as_in(&self, snapshot: &Snapshot) -> bool {
        self.revision == snapshot.revision && !self.is_closed
    }
}

impl Snapshot {
    pub fn text(&self) -> &str {
        &self.analysis.document.text
    }

    /// Worked out on first need, as it costs as much as a fresh analysis.
    pub fn voice_match(&self) -> Result<&VoiceMatch, NoMatch> {
        if !self.is_draft {
            return Err(NoMatch::NotADraft);
        }
        let Analysis { setup, document, .. } = &self.analysis;
        let compared =
            self.voice_match.get_or_init(|| voice::compare(setup.profile.as_ref(), document));
        compared.as_ref().map_err(|why| *why)
    }

    pub fn marked(&self) -> Marked<'_> {
        Marked { analysis: &self.analysis, notes: &self.notes }
    }

    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.marked().findings()
    }

    pub fn offset(&self, position: Position) -> usize {
        self.span(Range::new(position, position)).start
    }

    pub fn span(&self, range: Range) -> Span {
        // A text that was refused is not in the analysis.
        let (span, length) = (positions::span(&self.rope, range), self.text().len());
        Span::new(span.start.min(length), span.end.min(length))
    }

    pub fn range(&self, span: Span) -> Range {
        Positions::new(self.text()).range(span)
    }

    pub fn text_edits(&self, edits: &[Edit]) -> Vec<TextEdit> {
        let mut positions = Positions::new(self.text());
        edits
            .iter()
            .map(|edit| TextEdit::new(positions.range(edit.span), edit.text.clone()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_panic_in_one_analysis_is_reported_and_the_next_one_runs() {
        let document = OpenDocument::new(
            "untitled:a".parse().unwrap(),
            None,
            crate::analysis::PANICS,
            1,
            Arc::default(),
        );
        let document = Arc::new(document);
        let failed = document.snapshot().await;
        assert_eq!(failed.analysis.findings[0].rule.id, "config/internal-error");
        let text = "## Beat 1\n\nWe rode.".to_owned();
        document.edit(
            2,
            vec![TextDocumentContentChangeEvent { range: None, range_length: None, text }],
        );
        assert_eq!(document.snapshot().await.analysis.findings[0].rule.id, "gate5/missing-pillar");
    }
}
