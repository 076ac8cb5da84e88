use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::thread::{self, JoinHandle};

use url::Url;

use super::download::download;
use super::files::ModelFile;

const FILES: [ModelFile; 1] = [ModelFile {
    name: "weights",
    bytes: 6,
    sha256: "bef57ec7f53a6d40beb640a780a639c83bc29ac8a9816f1fc6c5c6dcd93c4721",
}];
const WHOLE: &str = "200 OK\r\nContent-Length: 6\r\n\r\nabcdef";
const BROKEN_OFF: &str = "200 OK\r\nContent-Length: 6\r\n\r\nabcd";

/// Gives these replies in turn. The thread ends with the range that each request asked for.
fn hub(replies: &'static [&str]) -> (Url, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/model/", listener.local_addr().unwrap());
    let answer = move |reply: &&str| {
        let (mut stream, _) = listener.accept().unwrap();
        let lines = BufReader::new(&stream).lines().map(Result::unwrap);
        let head: Vec<String> = lines.take_while(|it| !it.is_empty()).collect();
        let reply = reply.replacen("\r\n", "\r\nConnection: close\r\n", 1);
        write!(stream, "HTTP/1.1 {reply}").unwrap();
        head.iter().find_map(|it| it.strip_prefix("range: bytes=")).unwrap().to_owned()
    };
    (url.parse().unwrap(), thread::spawn(move || replies.iter().map(answer).collect()))
}

async fn fetch(source: &Url, folder: &Path) -> Result<String, String> {
    match download(source, &FILES, folder, |_| {}).await {
        Ok(()) => Ok(fs::read_to_string(folder.join("weights")).unwrap()),
        Err(cause) => Err(format!("{cause:#}")),
    }
}

#[tokio::test]
async fn a_download_that_broke_off_is_resumed_through_a_redirect_and_not_made_twice() {
    let (source, ranges) = hub(&[
        BROKEN_OFF,
        "302 Found\r\nLocation: /store\r\n\r\n",
        "206 Partial Content\r\nContent-Length: 2\r\n\r\nef",
    ]);
    let folder = tempfile::tempdir().unwrap();
    assert!(fetch(&source, folder.path()).await.unwrap_err().contains("will resume it"));
    assert!(!folder.path().join("weights").exists());
    assert_eq!(fetch(&source, folder.path()).await.unwrap(), "abcdef");
    assert_eq!(fetch(&source, folder.path()).await.unwrap(), "abcdef");
    assert_eq!(ranges.join().unwrap(), ["0-", "4-", "4-"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[tokio::test]
async fn a_server_that_cannot_resume_starts_the_file_anew() {
    let ((source, _), folder) = (hub(&[BROKEN_OFF, WHOLE]), tempfile::tempdir().unwrap());
    assert!(fetch(&source, folder.path()).await.is_err());
    assert_eq!(fetch(&source, folder.path()).await.unwrap(), "abcdef");
}

#[tokio::test]
async fn wrong_bytes_are_thrown_away_and_a_damaged_file_is_replaced() {
    let (source, ranges) =
        hub(&["404 Not Found\r\n\r\n", "200 OK\r\n\r\nabcxyz", "200 OK\r\n\r\n<html>no", WHOLE]);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("weights"), "abcdeF").unwrap();
    for cause in ["404", "SHA-256", "bytes instead of 6"] {
        let message = fetch(&source, folder.path()).await.unwrap_err();
        assert!(message.contains("weights from 127.0.0.1") && message.contains(cause), "{message}");
    }
    assert_eq!(fetch(&source, folder.path()).await.unwrap(), "abcdef");
    assert_eq!(ranges.join().unwrap(), ["0-"; 4]);
}

#[tokio::test]
async fn two_downloads_do_not_write_one_file() {
    let ((source, _), folder) = (hub(&[]), tempfile::tempdir().unwrap());
    let other = File::create(folder.path().join("weights.part")).unwrap();
    other.lock().unwrap();
    assert!(fetch(&source, folder.path()).await.unwrap_err().contains("another download"));
}
