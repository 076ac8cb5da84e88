//! The user's own configuration: the only file that may choose a judge or name outside files.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::project::file::read_text;
use crate::project::user;
use crate::text::with_plain_line_ends;

/// The contents of `config.toml` in the user's configuration folder. Only the providers
/// know what `[judge]` holds.
#[derive(Default)]
pub struct UserConfig<Judge = IgnoredAny> {
    pub judge: Judge,
    /// Canon files, which may lie outside any project.
    pub canon: Vec<PathBuf>,
    /// Files and folders of sources, which may too.
    pub library: Vec<PathBuf>,
    /// A folder that holds the meaning model.
    pub meaning_model: Option<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UserFile<Judge> {
    library: Vec<String>,
    meaning_model: Option<String>,
    judge: Judge,
    brand: UserBrand,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UserBrand {
    canon: Vec<String>,
}

impl<Judge: DeserializeOwned + Default> UserConfig<Judge> {
    /// Reads the file. Having none is fine.
    pub fn load() -> Result<Self> {
        let Some(path) = user::config_file() else { return Ok(Self::default()) };
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&with_plain_line_ends(&read_text(&path)?), &path)
    }

    fn parse(text: &str, path: &Path) -> Result<Self> {
        // The parser's own rendering quotes the faulty line, which may hold the key.
        let file: UserFile<Judge> = toml::from_str(text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            anyhow!("{}:{line}: {}", path.display(), error.message())
        })?;
        let folder = path.parent().unwrap_or(path);
        let path = |name: &String| folder.join(user::expand_home(name));
        Ok(Self {
            judge: file.judge,
            canon: file.brand.canon.iter().map(path).collect(),
            library: file.library.iter().map(path).collect(),
            meaning_model: file.meaning_model.as_ref().map(path),
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn canon_paths_start_from_the_config_folder_or_home() {
        let text = "[brand]\ncanon = ['voice.md', '~/brand/rules.md']";
        let config = <UserConfig>::parse(text, Path::new("/c/config.toml")).unwrap();
        assert_eq!(
            config.canon,
            ["/c/voice.md".into(), user::home().unwrap().join("brand/rules.md")]
        );
    }

    #[test]
    fn a_syntax_error_names_the_line_without_quoting_the_key() {
        let text = "[judge]\napi_key = \"sk-private\n";
        let parsed = <UserConfig>::parse(text, Path::new("config.toml"));
        let message = parsed.err().unwrap().to_string();
        assert!(message.starts_with("config.toml:2: "), "{message}");
        assert!(!message.contains("sk-private"), "{message}");
    }
}
