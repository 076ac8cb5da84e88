//! Standard input and output as streams of whole messages.
//!
//! The protocol library stops reading at the first message that it cannot decode, so messages are
//! checked here. Diagnostics skip its queue and its JSON tree, which cost more than the analysis.

use std::io::{self, BufRead, Read, Write};
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use serde::Deserialize;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::{mpsc, oneshot};

use super::uris;

const UNREADABLE: &[u8] =
    br#"{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"not a JSON-RPC message"}}"#;

/// Writes one message. It takes the lock once, so it never lands inside another.
pub fn send(json: &[u8]) {
    // With the editor gone, the end of input stops the server.
    write(&framed(json)).ok();
}

fn framed(json: &[u8]) -> Vec<u8> {
    [format!("Content-Length: {}\r\n\r\n", json.len()).as_bytes(), json].concat()
}

fn write(mut frames: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    if uris::has_own_spellings() {
        while let Some(json) = read_message(&mut frames) {
            stdout.write_all(&framed(&uris::restore_outgoing(json)))?;
        }
    } else {
        stdout.write_all(frames)?;
    }
    stdout.flush()
}

/// Takes all that it is given at once, which is always a number of whole messages.
pub struct Stdout;

impl AsyncWrite for Stdout {
    fn poll_write(self: Pin<&mut Self>, _: &mut Context, frames: &[u8]) -> Poll<io::Result<usize>> {
        Poll::Ready(write(frames).map(|()| frames.len()))
    }

    fn poll_flush(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}

pub struct Stdin {
    frames: mpsc::UnboundedReceiver<Vec<u8>>,
    current: io::Cursor<Vec<u8>>,
}

/// The input, and a signal of its end, which is sent for `exit` and dropped otherwise. A thread
/// keeps reading, so an editor that writes while the server does is never blocked.
pub fn read_stdin() -> (Stdin, oneshot::Receiver<()>) {
    let (sender, frames) = mpsc::unbounded_channel();
    let (end, ended) = oneshot::channel::<()>();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while let Some(mut json) = read_message(&mut stdin) {
            mend_lone_surrogates(&mut json);
            let envelope =
                str::from_utf8(&json).ok().and_then(|it| serde_json::from_str::<Envelope>(it).ok());
            let Some(envelope) = envelope.filter(Envelope::is_valid) else {
                send(UNREADABLE);
                continue;
            };
            if envelope.method.as_deref() == Some("exit") {
                end.send(()).ok();
                break;
            }
            sender.send(framed(&uris::escape_incoming(json))).ok();
        }
    });
    (Stdin { frames, current: io::Cursor::default() }, ended)
}

#[derive(Deserialize)]
struct Envelope {
    jsonrpc: String,
    method: Option<String>,
    id: Option<serde_json::Value>,
}

impl Envelope {
    fn is_valid(&self) -> bool {
        let has_id = self.id.as_ref().map(|id| id.is_string() || id.is_i64());
        self.jsonrpc == "2.0" && has_id.unwrap_or(self.method.is_some())
    }
}

fn read_message(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        input.read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, value)) = header.split_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| header.trim().is_empty()) {
            let mut json = Vec::with_capacity(length.min(1 << 20) as usize);
            input.take(length).read_to_end(&mut json).ok()?;
            return Some(json);
        }
    }
}

/// An editor's text can hold half an emoji. U+FFFD is as wide, so positions stay right.
fn mend_lone_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(gap) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += gap;
        match (unit(json, at), unit(json, at + 6)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => at += 10,
            (Some(0xD800..0xE000), _) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
}

impl AsyncRead for Stdin {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        if self.current.position() == self.current.get_ref().len() as u64 {
            let frame = ready!(self.frames.poll_recv(context));
            self.current = io::Cursor::new(frame.unwrap_or_default());
        }
        Pin::new(&mut self.current).poll_read(context, buffer)
    }
}
