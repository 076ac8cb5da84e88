//! Files and their URIs.

use std::path::{Path, PathBuf};

use tower_lsp_server::ls_types::Uri;
use url::Url;

use crate::operations::links::strict_uri;

/// The protocol library's own conversion ignores the scheme, and garbles `file://server/share`.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let url = Url::parse(uri.as_str()).ok()?;
    if url.scheme() == "file" { url.to_file_path().ok() } else { None }
}

/// The URI of an absolute path.
pub fn of_file(path: &Path) -> Option<Uri> {
    strict_uri(Url::from_file_path(path).ok()?.as_str()).parse().ok()
}
