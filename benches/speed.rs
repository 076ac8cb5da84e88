//! Times start-up, keystrokes in each shape of script, and `check` on a folder of markdown and on a
//! flood of findings. See `docs/measurements.md`.
//!
//! `[CHECKERS="slopcop dslop"] cargo bench --bench speed -- FOLDER [OTHER_SERVER ARG...]`

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

const VOICEGATE: &str = env!("CARGO_BIN_EXE_voicegate");
const SIZES: [(usize, usize); 3] = [(1_000, 200), (10_000, 100), (100_000, 20)];
/// Each with its name, the lines at its top, those before each paragraph, and what ends a paragraph.
const SHAPES: [[&str; 4]; 5] = [
    ["one list", "", "- So.", ""],
    ["one blockquote", "", ">\n> So.", ""],
    ["no blank lines", "", "", ""],
    ["one table", "\nVoiceover | Visual\n--- | ---", "", " | Wide shot"],
    ["a stray %%", "\n%%", "\n", ""],
];
const TYPED: &str = "A seamless start. ";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let (folder, other) =
        arguments.split_first().map_or(("docs", &[][..]), |(it, rest)| (it, rest));
    let paragraphs = paragraphs(Path::new(folder))?;
    let ours = [VOICEGATE.to_owned(), "lsp".to_owned()];
    // First, as the system reports only the largest peak of memory so far.
    check_many_findings()?;
    println!(
        "{:12} {:16} {:>8} {:>10} {:>11} {:>9} {:>9} {:>9}",
        "server", "shape", "words", "start ms", "median ms", "p95 ms", "peak MB", "to prose"
    );
    for (words, edits) in SIZES {
        let lines = script(&paragraphs, words);
        let prose = type_into(&ours, &lines, edits)?;
        let show = |server: &str, shape: &str, it: &Typing| {
            let Typing { start, median, slow, peak } = it;
            let peak = peak.map_or("-".to_owned(), |peak| format!("{peak:.1}"));
            let ratio = median / prose.median;
            println!(
                "{server:12} {shape:16} {words:>8} {start:>10.1} {median:>11.3} {slow:>9.3} {peak:>9} {ratio:>9.1}"
            );
        };
        show("voicegate", "prose", &prose);
        for shape in SHAPES {
            show("voicegate", shape[0], &type_into(&ours, &reshaped(&lines, shape), edits)?);
        }
        if let Some(name) = other.first().and_then(|it| Path::new(it).file_name()) {
            show(&name.to_string_lossy(), "prose", &type_into(other, &lines, edits)?);
        }
    }
    let checkers = std::env::var("CHECKERS").unwrap_or_default();
    let others = checkers.split_whitespace().map(|program| vec![program, folder]);
    for command in [vec![VOICEGATE, "check", folder]].into_iter().chain(others) {
        println!("{}: {}", command.join(" "), timed(&command, 9)?);
    }
    Ok(())
}

fn check_many_findings() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("script.md");
    std::fs::write(&path, format!("## Beat 1\n\n{}", "a— ".repeat(100_000)))?;
    let times = timed(&[VOICEGATE, "check", "--format", "json", &path.to_string_lossy()], 3)?;
    println!("100,000 findings as JSON: {times}, and {} MB", childrens_usage().1);
    Ok(())
}

fn timed(command: &[&str], runs: usize) -> Result<String> {
    let (mut elapsed, mut spent) = (Vec::new(), Vec::new());
    for _ in 0..runs {
        let (start, before) = (Instant::now(), childrens_usage().0);
        let mut process = Command::new(command[0]);
        process.args(&command[1..]).stdout(Stdio::null()).stderr(Stdio::null());
        process.status().context(command[0].to_owned())?;
        elapsed.push(start.elapsed());
        spent.push(childrens_usage().0 - before);
    }
    let [elapsed, spent] = [elapsed, spent].map(|mut times| percentile(&mut times, 50));
    Ok(format!("{elapsed:.0} ms, {spent:.0} ms of processor time (medians of {runs})"))
}

/// The processor time of the processes that have ended, and the largest one's peak in megabytes.
#[cfg(unix)]
fn childrens_usage() -> (Duration, usize) {
    // SAFETY: all zeros are a valid `rusage`, and `getrusage` only fills it in.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration = |it: libc::timeval| Duration::new(it.tv_sec as u64, it.tv_usec as u32 * 1000);
    let megabyte = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
    (duration(usage.ru_utime) + duration(usage.ru_stime), usage.ru_maxrss as usize / megabyte)
}

#[cfg(not(unix))]
fn childrens_usage() -> (Duration, usize) {
    (Duration::ZERO, 0)
}

/// The script's paragraphs under its first beat, in one of the [`SHAPES`].
fn reshaped(lines: &[String], [_, top, before, end]: [&str; 4]) -> Vec<String> {
    let (head, body) = lines.split_at(5);
    let mut lines = head.to_vec();
    lines.extend(top.lines().map(str::to_owned));
    for paragraph in body.iter().filter(|line| line.len() > 20) {
        lines.extend(before.lines().map(str::to_owned));
        lines.push(paragraph.replace('|', "") + end);
    }
    lines
}

fn paragraphs(folder: &Path) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for entry in ignore::WalkBuilder::new(folder).sort_by_file_name(Ord::cmp).build() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            let text =
                std::fs::read_to_string(&path).with_context(|| path.display().to_string())?;
            let lines = text.replace('\r', "");
            let blocks =
                lines.split("\n\n").map(|block| block.split_whitespace().collect::<Vec<_>>());
            let is_prose =
                |words: &Vec<&str>| words.len() > 20 && words[0].starts_with(char::is_alphabetic);
            found.extend(blocks.filter(is_prose).map(|words| words.join(" ")));
        }
    }
    ensure!(!found.is_empty(), "{} has no markdown with paragraphs of prose", folder.display());
    Ok(found)
}

/// The lines of a script of about that many words.
fn script(paragraphs: &[String], words: usize) -> Vec<String> {
    let mut lines = ["---", "pillar_primary: 1", "---"].map(str::to_owned).to_vec();
    let mut written = 0;
    for (number, paragraph) in paragraphs.iter().cycle().enumerate() {
        if number % 10 == 0 {
            lines.extend([String::new(), format!("## Beat {}", number / 10 + 1)]);
        }
        lines.extend([String::new(), paragraph.clone()]);
        written += paragraph.split(' ').count();
        if written >= words {
            break;
        }
    }
    lines
}

/// Times are in milliseconds, and the peak of memory in megabytes.
struct Typing {
    start: f64,
    median: f64,
    slow: f64,
    peak: Option<f64>,
}

fn type_into(command: &[String], lines: &[String], edits: usize) -> Result<Typing> {
    let folder = tempfile::tempdir()?;
    let uri = format!("file://{}/script.md", folder.path().display());
    let start = Instant::now();
    let mut server = Server::start(command, folder.path())?;
    server.send(json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}}))?;
    let sync = serde_json::from_slice::<Value>(&server.receive()?)?["result"]["capabilities"]["textDocumentSync"].take();
    server.send(json!({"method": "initialized", "params": {}}))?;
    let document =
        json!({"uri": uri, "languageId": "markdown", "version": 0, "text": lines.join("\n")});
    server.publish_after("textDocument/didOpen", json!({"textDocument": document}))?;
    let start = start.elapsed().as_secs_f64() * 1e3;

    let line = (lines.len() / 2..lines.len()).find(|&line| lines[line].len() > 20).unwrap_or(4);
    let mut times = Vec::new();
    for edit in 0..edits {
        // A different text each time, so that no cache has seen the paragraph.
        let typed = format!("{TYPED}{edit:03} ");
        let end = if edit == 0 { 0 } else { typed.len() };
        let change = if sync == 2 || sync["change"] == 2 {
            json!({"text": typed, "range": {"start": {"line": line, "character": 0}, "end": {"line": line, "character": end}}})
        } else {
            json!({"text": format!("{}\n{typed}{}", lines[..line].join("\n"), lines[line..].join("\n"))})
        };
        let params =
            json!({"textDocument": {"uri": uri, "version": edit + 1}, "contentChanges": [change]});
        times.push(server.publish_after("textDocument/didChange", params)?);
    }
    let (median, slow) = (percentile(&mut times, 50), percentile(&mut times, 95));
    let peak = server.peak_megabytes();
    server.process.kill()?;
    server.process.wait()?;
    Ok(Typing { start, median, slow, peak })
}

fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort();
    times[times.len() * percent / 100].as_secs_f64() * 1e3
}

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(command: &[String], folder: &Path) -> Result<Server> {
        let mut process = Command::new(&command[0]);
        process
            .args(&command[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process =
            process.spawn().with_context(|| format!("cannot start {}", command[0]))?;
        let output = BufReader::new(process.stdout.take().context("no output")?);
        Ok(Server { process, output })
    }

    /// Returns the moment at which the message was ready to leave.
    fn send(&mut self, mut message: Value) -> Result<Instant> {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        let (frame, now) =
            (format!("Content-Length: {}\r\n\r\n{body}", body.len()), Instant::now());
        self.process.stdin.as_mut().context("no input")?.write_all(frame.as_bytes())?;
        Ok(now)
    }

    fn receive(&mut self) -> Result<Vec<u8>> {
        let (mut length, mut header) = (0, String::new());
        while header != "\r\n" {
            header.clear();
            ensure!(self.output.read_line(&mut header)? > 0, "the server ended");
            length = header
                .strip_prefix("Content-Length:")
                .map_or(Ok(length), |it| it.trim().parse())?;
        }
        let mut body = vec![0; length];
        self.output.read_exact(&mut body)?;
        Ok(body)
    }

    fn publish_after(&mut self, method: &str, params: Value) -> Result<Duration> {
        let sent = self.send(json!({"method": method, "params": params}))?;
        while memchr::memmem::find(&self.receive()?, b"publishDiagnostics").is_none() {}
        Ok(sent.elapsed())
    }

    /// Linux only.
    fn peak_megabytes(&self) -> Option<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        Some(
            status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0,
        )
    }
}
