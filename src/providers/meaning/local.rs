//! Runs the model on a thread of its own, keeps it loaded, and caches its scores.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use futures::channel::oneshot;
use futures::future::BoxFuture;
use serde_json::json;
use xxhash_rust::xxh3::xxh3_128;

use super::network::Network;
use super::{Home, files};
use crate::judge::{MeaningModel, NotJudged, Store};
use crate::project::DiskStore;

/// A cancelled call stops after at most this many pairs.
const PAIRS_AT_ONCE: usize = 32;

pub struct LocalModel(pub Home);

/// A model whose files were found sound. There is one in a process, and calls take turns with it.
struct Checked {
    stamps: Stamps,
    /// Loaded for the first pair that the cache does not know.
    network: Option<Network>,
}

static CHECKED: Mutex<Option<Checked>> = Mutex::new(None);

/// Each file's path, size and time of change.
type Stamps = [Option<(PathBuf, u64, SystemTime)>; 3];

impl MeaningModel for LocalModel {
    fn entailment(&self, pairs: Vec<[String; 2]>) -> BoxFuture<'_, Result<Vec<f32>, NotJudged>> {
        let (home, (sender, receiver)) = (self.0.clone(), oneshot::channel());
        std::thread::spawn(move || {
            let scores = score(&home, &pairs, || sender.is_canceled());
            // Nobody listens after a cancellation.
            let _ = sender.send(scores);
        });
        Box::pin(async {
            let scores = receiver.await.context("a fault in voicegate stopped the meaning model");
            scores.flatten().map_err(|cause| NotJudged::because(&cause))
        })
    }
}

fn score(home: &Home, pairs: &[[String; 2]], is_cancelled: impl Fn() -> bool) -> Result<Vec<f32>> {
    let mut slot = CHECKED.lock().unwrap_or_else(PoisonError::into_inner);
    let stamps = stamps(&home.folder);
    let checked = match slot.take().filter(|it| it.stamps == stamps) {
        Some(checked) => slot.insert(checked),
        None => {
            home.check()?;
            slot.insert(Checked { stamps, network: None })
        }
    };
    let cache = DiskStore::in_cache("scores");
    let cached = |pair| Some(f32::from_bits(cache.get(cache_key(pair))?.as_u64()? as u32));
    let mut scores: Vec<Option<f32>> = pairs.iter().map(cached).collect();
    let mut unknown: Vec<_> = pairs.iter().zip(&mut scores).filter(|it| it.1.is_none()).collect();
    for some in unknown.chunks_mut(PAIRS_AT_ONCE) {
        ensure!(!is_cancelled(), "cancelled");
        let network = match &mut checked.network {
            Some(network) => network,
            none => {
                none.insert(Network::load(&home.folder).context("cannot load the meaning model")?)
            }
        };
        let found = network.entailment(some.iter().map(|it| it.0))?;
        for ((pair, score), found) in some.iter_mut().zip(found) {
            // A decimal fraction may be read back a little off, which looks like damage.
            cache.put(cache_key(pair), found.to_bits().into());
            **score = Some(found);
        }
    }
    Ok(scores.into_iter().flatten().collect())
}

fn stamps(folder: &Path) -> Stamps {
    files::ALL.map(|file| {
        let path = folder.join(file.name);
        let metadata = path.metadata().ok()?;
        Some((path, metadata.len(), metadata.modified().ok()?))
    })
}

fn cache_key(pair: &[String; 2]) -> u128 {
    xxh3_128(json!([files::REVISION, pair]).to_string().as_bytes())
}
