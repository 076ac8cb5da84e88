//! The user's own configuration: the only file that may choose a judge or name outside files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Deserialize;

use crate::judge::JudgeLayer;
use crate::project::file::read_text;
use crate::text::with_plain_line_ends;

/// The contents of `config.toml` in the user's configuration folder.
#[derive(Default)]
pub struct UserConfig {
    pub judge: JudgeLayer,
    /// Canon files, which may lie outside any project.
    pub canon: Vec<PathBuf>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UserFile {
    judge: JudgeLayer,
    brand: UserBrand,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UserBrand {
    canon: Vec<String>,
}

impl UserConfig {
    /// Reads the file. Having none is fine.
    pub fn load(environment: &Environment) -> Result<Self> {
        let Some(path) = environment.config_file() else { return Ok(Self::default()) };
        if !path.exists() {
            return Ok(Self::default());
        }
        Self::parse(&with_plain_line_ends(&read_text(&path)?), &path, environment)
    }

    fn parse(text: &str, path: &Path, environment: &Environment) -> Result<Self> {
        // The parser's own rendering quotes the faulty line, which may hold the key.
        let file: UserFile = toml::from_str(text).map_err(|error| {
            let start = error.span().map_or(0, |span| span.start);
            let line = 1 + text.bytes().take(start).filter(|&byte| byte == b'\n').count();
            anyhow!("{}:{line}: {}", path.display(), error.message())
        })?;
        let folder = path.parent().unwrap_or(path);
        let canon = file.brand.canon.iter().map(|name| folder.join(environment.expand_home(name)));
        Ok(Self { judge: file.judge, canon: canon.collect() })
    }
}

/// A copy of the environment variables, so that tests can supply their own.
#[derive(Default)]
pub struct Environment(HashMap<String, String>);

impl Environment {
    pub fn of_process() -> Self {
        std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect()
    }

    /// The variable's value. A blank one counts as unset.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn config_file(&self) -> Option<PathBuf> {
        Some(self.folder("XDG_CONFIG_HOME", "APPDATA", ".config")?.join("config.toml"))
    }

    pub fn cache_folder(&self) -> Option<PathBuf> {
        self.folder("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache")
    }

    /// Replaces a leading `~/` with the home folder.
    pub fn expand_home(&self, path: &str) -> PathBuf {
        match (path.strip_prefix("~/"), self.home()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        }
    }

    fn folder(&self, xdg: &str, windows: &str, under_home: &str) -> Option<PathBuf> {
        let base = self
            .absolute(xdg)
            .or_else(|| self.absolute(windows).filter(|_| cfg!(windows)))
            .or_else(|| Some(self.home()?.join(under_home)))?;
        Some(base.join("voicegate"))
    }

    fn home(&self) -> Option<PathBuf> {
        self.absolute("HOME").or_else(|| self.absolute("USERPROFILE"))
    }

    /// A relative path would resolve inside the open project, which is not trusted.
    fn absolute(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(PathBuf::from).filter(|path| path.is_absolute())
    }
}

impl<Text: Into<String>> FromIterator<(Text, Text)> for Environment {
    fn from_iter<Pairs: IntoIterator<Item = (Text, Text)>>(pairs: Pairs) -> Self {
        Self(pairs.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn xdg_wins_over_home_unless_it_is_relative() {
        let file = |xdg| {
            Environment::from_iter([("HOME", "/home/w"), ("XDG_CONFIG_HOME", xdg)]).config_file()
        };
        assert_eq!(file("/etc/w"), Some("/etc/w/voicegate/config.toml".into()));
        assert_eq!(file("repo"), Some("/home/w/.config/voicegate/config.toml".into()));
    }

    #[test]
    fn canon_paths_start_from_the_config_folder_or_home() {
        let environment = Environment::from_iter([("HOME", "/home/w")]);
        let text = "[brand]\ncanon = ['voice.md', '~/brand/rules.md']";
        let config = UserConfig::parse(text, Path::new("/c/config.toml"), &environment).unwrap();
        assert_eq!(config.canon, ["/c/voice.md", "/home/w/brand/rules.md"].map(PathBuf::from));
    }

    #[test]
    fn a_syntax_error_names_the_line_without_quoting_the_key() {
        let text = "[judge]\napi_key = \"sk-private\n";
        let parsed = UserConfig::parse(text, Path::new("config.toml"), &Environment::default());
        let message = parsed.err().unwrap().to_string();
        assert!(message.starts_with("config.toml:2: "), "{message}");
        assert!(!message.contains("sk-private"), "{message}");
    }
}
