//! Receives problems from the Competitive Companion browser extension, which posts them as JSON.

use anyhow::{Context, Result};
use serde::Deserialize;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::time::Duration;

const MAX_HEADER_BYTES: usize = 16 << 10;
const MAX_BODY_BYTES: usize = 16 << 20;
const READ_TIMEOUT: Duration = Duration::from_secs(5);

/// Holds one problem as the extension sends it.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionProblem {
    pub name: String,
    /// The judge's name, which may go on with " - " and a category.
    #[serde(default)]
    pub group: String,
    #[serde(default)]
    pub url: String,
    pub interactive: Option<bool>,
    #[serde(rename = "timeLimit")]
    pub time_limit_ms: Option<f64>,
    #[serde(rename = "memoryLimit")]
    pub memory_limit_mb: Option<f64>,
    pub tests: Vec<Sample>,
    pub input: Option<IoSpec>,
    pub output: Option<IoSpec>,
}

#[derive(Debug, Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// Where the solver reads or writes.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct IoSpec {
    /// The file, if the judge uses one instead of a standard stream.
    pub file_name: Option<String>,
}

/// Why a request was refused, and with which HTTP status.
#[derive(Debug)]
pub struct HttpError {
    status: &'static str,
    pub reason: String,
}

/// Listens on 127.0.0.1, and on ::1 if the machine has it, since `localhost` may mean either.
pub fn bind(port: u16) -> Result<Vec<TcpListener>> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
        format!("cannot listen on port {port}; stop the program that has it, or pass --port")
    })?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, ipv4.local_addr()?.port())) {
        Ok(ipv6) => Ok(vec![ipv4, ipv6]),
        Err(_) => Ok(vec![ipv4]),
    }
}

/// Answers one request. The reply goes out only once `deliver` has it.
pub fn serve(
    mut stream: TcpStream,
    deliver: impl FnOnce(Result<CompanionProblem, HttpError>),
) -> io::Result<()> {
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    let request = read_request(&mut stream);
    let (status, body) = match &request {
        Ok(_) => ("200 OK", String::new()),
        Err(refusal) => (refusal.status, refusal.reason.clone()),
    };
    deliver(request);
    let headers = "Content-Type: text/plain; charset=utf-8\r\nConnection: close";
    let reply =
        format!("HTTP/1.1 {status}\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
    stream.write_all(reply.as_bytes())?;
    stream.shutdown(Shutdown::Write)?;
    // Closing on unread data would reset the connection, and could lose the reply.
    io::copy(&mut stream.take(4 * MAX_BODY_BYTES as u64), &mut io::sink())?;
    Ok(())
}

fn read_request(mut stream: impl Read) -> Result<CompanionProblem, HttpError> {
    let mut bytes = Vec::new();
    loop {
        let mut chunk = [0; 4096];
        let len = stream.read(&mut chunk).map_err(malformed)?;
        bytes.extend_from_slice(&chunk[..len]);
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(start) = request.parse(&bytes).map_err(malformed)? {
            let length = check_headers(&request)?;
            let body = bytes[start..].chain(stream).take(length as u64);
            return serde_json::from_reader(io::BufReader::new(body)).map_err(malformed);
        }
        if len == 0 || bytes.len() > MAX_HEADER_BYTES {
            return Err(malformed("its headers do not end"));
        }
    }
}

/// Checks that the extension sent the request, and returns the length of its body. A web page cannot
/// hide its origin, forge the host, or post JSON without a CORS preflight.
fn check_headers(request: &httparse::Request) -> Result<usize, HttpError> {
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value).to_lowercase())
    };
    let refuse = |status, reason: &str| Err(HttpError { status, reason: reason.into() });
    let is_extension = |origin: String| {
        origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    let is_local = |host: String| {
        let name = match host.rsplit_once(':') {
            Some((name, _port)) if !host.ends_with(']') => name,
            _ => &host,
        };
        ["localhost", "127.0.0.1", "[::1]"].contains(&name)
    };
    if !header("origin").is_none_or(is_extension) || !header("host").is_none_or(is_local) {
        return refuse("403 Forbidden", "it came from a web page, not from the extension");
    }
    if request.method != Some("POST") {
        return refuse("405 Method Not Allowed", "it is not a POST");
    }
    if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return refuse("415 Unsupported Media Type", "its Content-Type is not application/json");
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY_BYTES) => Ok(length),
        Some(_) => refuse("413 Content Too Large", "it is larger than 16 MiB"),
        None => refuse("411 Length Required", "it has no Content-Length"),
    }
}

fn malformed(cause: impl std::fmt::Display) -> HttpError {
    HttpError {
        status: "400 Bad Request",
        reason: format!("it is malformed: {cause:.200}", cause = cause.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REQUEST: &str = "POST / HTTP/1.1\r\nHost: localhost:1\r\nOrigin: chrome-extension://abc\r\n\
        Content-Type: application/json\r\nContent-Length: 23\r\n\r\n{\"name\":\"P\",\"tests\":[]}";

    #[test]
    fn only_a_whole_problem_from_the_extension_is_accepted() {
        for (old, new, status) in [
            ("chrome", "moz", "200"),
            ("Origin", "Other", "200"),
            ("localhost:1", "[::1]", "200"),
            ("localhost", "127.0.0.1", "200"),
            ("json", "JSON; charset=utf-8", "200"),
            ("chrome-extension", "https", "403"),
            ("chrome-extension://abc", "null", "403"),
            ("localhost", "localhost.example.com", "403"),
            ("POST", "OPTIONS", "405"),
            ("Content-Length", "Other", "411"),
            ("23", "99999999999", "413"),
            ("application/json", "text/plain", "415"),
            ("23", "22", "400"),
            ("tests", "other", "400"),
            ("\r\n\r\n", "\r\nX: ", "400"),
            ("abc", &"x".repeat(30_000), "400"),
            ("POST", "\0", "400"),
        ] {
            let found = match read_request(REQUEST.replace(old, new).as_bytes()) {
                Ok(_) => "200",
                Err(refusal) => &refusal.status[..3],
            };
            assert_eq!(found, status, "{old:?} as {new:.30}");
        }
    }
}
