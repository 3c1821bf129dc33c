use crate::bundle::{SOLUTION, add_libraries};
use crate::sandbox::{Sandbox, run};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Command, Stdio};

const EXTENSION: &str =
    "Host: localhost:1\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

pub struct Listener {
    process: Child,
    log: BufReader<ChildStdout>,
    pub address: String,
    /// What it printed as it started.
    pub greeting: String,
}

impl Listener {
    pub fn start(sandbox: &Sandbox) -> Self {
        Self::spawn(sandbox.xtask_command(&["listen", "--port", "0"]))
    }

    pub fn spawn(mut command: Command) -> Self {
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut listener = Self {
            log: BufReader::new(process.stdout.take().unwrap()),
            process,
            address: String::new(),
            greeting: String::new(),
        };
        listener.greeting = listener.log_until("Listening");
        listener.address = listener.greeting.split(' ').nth(2).unwrap().into();
        assert!(listener.address.starts_with("127.0.0.1:"));
        listener
    }

    pub fn log_until(&mut self, text: &str) -> String {
        let mut log = String::new();
        while !log.contains(text) {
            assert_ne!(self.log.read_line(&mut log).unwrap(), 0, "{log}");
        }
        log
    }

    /// Returns the status of the reply.
    fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let mut reply = String::new();
        stream
            .write_all(request.as_bytes())
            .and_then(|()| stream.read_to_string(&mut reply))
            .unwrap();
        reply[9..12].into()
    }

    pub fn post(&mut self, task: &Value) -> String {
        assert_eq!(self.send(&request(EXTENSION, &task.to_string())), "200");
        self.log_until("cargo xtask test")
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}

fn request(headers: &str, body: &str) -> String {
    format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

pub fn task(name: &str, url: &str) -> Value {
    json!({
        "name": name, "group": "Judge - Contest", "url": url, "interactive": false,
        "memoryLimit": 125, "timeLimit": 1500, "testType": "single", "languages": {},
        "tests": [{"input": "3\n1 2 3\n", "output": "6 3\n"}],
        "input": {"type": "stdin"}, "output": {"type": "stdout"}, "batch": {"id": "x", "size": 1},
    })
}

#[test]
fn from_a_problem_page_to_a_submission() {
    let sandbox = Sandbox::new();
    Listener::start(&sandbox).post(&task("P", "https://pintia.cn/problem-sets/1"));
    assert!(
        sandbox
            .read("crates/p/Cargo.toml")
            .contains("judge = \"pta\"\ntime-limit-ms = 1500\nmemory-limit-mb = 125")
    );

    add_libraries(&sandbox);
    sandbox.write("crates/p/src/main.rs", SOLUTION);
    sandbox.write("data.zip", crate::import::zip(&[("1.in", "2\n-5 9\n"), ("1.out", "4 9\n")]));
    sandbox.xtask(&["import", "p", "../data.zip"]).exits(0);
    sandbox.xtask(&["bundle", "p"]).exits(0);
    sandbox.verify(&[]).exits(0).gives("1 AC, sample-1 AC");

    sandbox.write("alone/main.rs", sandbox.read("crates/p/src/main.rs"));
    let script = "cd ../alone && rustc main.rs && echo 1 5 | ./main"
        .replace('/', std::path::MAIN_SEPARATOR_STR);
    let [shell, flag] = if cfg!(windows) { ["cmd", "/c"] } else { ["sh", "-c"] };
    assert_eq!(run(&mut sandbox.command(shell, &[flag, &script])).exits(0).text, "5 5\n");
}

#[test]
fn any_title_gives_a_crate_and_stays_text() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    let hostile = "\"a\\\"\n[dependencies]\r*/ `x` <b>\u{202e}\x7f";
    for (page, title) in [hostile, ""].iter().enumerate() {
        listener.post(&task(title, &format!("https://www.luogu.com.cn/training/{page}")));
    }
    let names = ["a-dependencies-x-b", "io-util", "untitled"];
    assert_eq!(sandbox.list("crates"), names);
    sandbox.xtask(&["bundle", "--check", names[0]]).exits(0);
    sandbox
        .verify(&[names[0]])
        .gives("sample-1 WA")
        .says(r#""a\" [dependencies] */ `x` <b>, judged as luogu"#);
    assert!(
        sandbox
            .read(&format!("crates/{}/README.md", names[0]))
            .contains(r"\[dependencies\] \*/ \`x\` \<b\>")
    );
    run(&mut sandbox.command("cargo", &["fmt", "--all", "--check"])).exits(0);
}

#[test]
fn sending_again_keeps_the_users_work() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    let mut task = task("P", "https://example.com/p");
    listener.post(&task);
    sandbox.write("crates/p/src/main.rs", "mine");

    assert!(listener.post(&task).contains("Kept crates/p for P, with 0 new samples"));

    task["tests"][0]["output"] = "mended\n".into();
    task["interactive"] = true.into();
    let log = listener.post(&task);
    assert!(log.contains("cargo xtask add p interactor"), "{log}");
    assert_eq!(
        [sandbox.read("crates/p/src/main.rs"), sandbox.read("testdata/p/sample-1.ans")],
        ["mine", "6 3\n"]
    );
    assert!(log.contains("case sample-1 has the same input and a different answer"), "{log}");
    assert_eq!(sandbox.list("testdata/p"), ["sample-1.ans", "sample-1.in"]);
}

#[test]
fn a_url_gives_a_short_name_and_one_crate() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    for (place, result) in [("contest/9/problem/B", "Created"), ("problemset/problem/9/b", "Kept")]
    {
        let log = listener.post(&task("B. Boats", &format!("https://codeforces.com/{place}")));
        assert!(log.contains(&format!("{result} crates/cf9-b ")), "{log}");
    }
}

#[test]
fn it_records_named_files_and_interaction() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    let mut task = task("P", "https://example.com/p");
    task["input"] = json!({"type": "file", "fileName": "paint.in"});
    task["output"] = json!({"type": "file", "fileName": "paint.out"});
    task["interactive"] = true.into();
    listener.post(&task);
    let keys = "input-file = \"paint.in\"\noutput-file = \"paint.out\"\ninteractive = true\n";
    assert!(sandbox.read("crates/p/Cargo.toml").contains(keys));
    assert!(sandbox.read("crates/p/src/main.rs").contains(r#"Io::files("paint.in", "paint.out")"#));
}

#[test]
fn it_outlives_what_it_refuses() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    let body = task("Evil", "").to_string();
    let _idle = TcpStream::connect(&listener.address).unwrap();
    for (request, status) in [
        (request(&EXTENSION.replace("chrome-extension", "https"), &body), "403"),
        (request(EXTENSION, &body[..50]), "400"),
        (format!("POST / HTTP/1.1\r\nX: {}", "x".repeat(30_000)), "400"),
    ] {
        assert_eq!(listener.send(&request), status, "{request:.99}");
    }
    listener.post(&task("Good", ""));
    assert_eq!(sandbox.list("crates"), ["good", "io-util"]);
    let port = listener.address.split(':').nth(1).unwrap();
    sandbox.xtask(&["listen", "--port", port]).exits(2).says("cannot listen on port");
}

#[test]
fn it_serves_both_kinds_of_localhost() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    if std::net::TcpListener::bind("[::1]:0").is_err() {
        return eprintln!("skipped: this machine has no ::1");
    }
    listener.address = listener.address.replace("127.0.0.1", "[::1]");
    let headers = EXTENSION.replace("localhost", "[::1]");
    assert_eq!(listener.send(&request(&headers, &task("Six", "").to_string())), "200");
    listener.log_until("Created crates/six");
}

#[test]
#[cfg_attr(windows, ignore = "needs sh")]
fn ctrl_c_waits_for_what_was_acknowledged() {
    let sandbox = Sandbox::new();
    let mut listener = Listener::start(&sandbox);
    for letter in 'a'..='f' {
        let task = task("Title", &format!("https://codeforces.com/contest/1/problem/{letter}"));
        assert_eq!(listener.send(&request(EXTENSION, &task.to_string())), "200");
    }
    run(&mut sandbox.command("sh", &["-c", &format!("kill -INT {}", listener.process.id())]));
    listener.process.wait().unwrap();
    assert_eq!(sandbox.verify(&["cf1", "--program", "echo 6 3"]).exits(0).json()["passed"], 6);
}

#[test]
fn a_page_replaces_what_new_guessed_and_nothing_that_the_user_set() {
    let sandbox = Sandbox::new();
    let url = "https://codeforces.com/contest/9/problem/A";
    sandbox.xtask(&["new", url, "--memory-limit-mb=64"]).exits(0);
    let mut sent = task("A. Axes", "https://codeforces.com/contest/9/problem/0");
    sent["interactive"] = true.into();
    sent["input"] = json!({"type": "file", "fileName": "in.txt"});
    let mut listener = Listener::start(&sandbox);
    let log = listener.post(&sent);
    let path = "crates/cf9-a/Cargo.toml";
    for line in [
        "title = \"A. Axes\"",
        "time-limit-ms = 1500",
        "input-file = \"in.txt\"",
        "interactive = true",
    ] {
        assert!(log.contains(line) && sandbox.read(path).contains(line), "{line}: {log}");
    }
    assert!(log.contains("has `memory-limit-mb = 125`, but `memory-limit-mb = 64` stays"), "{log}");
    assert!(log.contains("Io::files(\"in.txt\", \"-\")"), "{log}");

    sandbox.replace(path, "1500", "1000");
    sandbox.replace(path, "interactive = true", "");
    let manifest = sandbox.read(path);
    let log = listener.post(&sent);
    assert!(log.contains("has `interactive = true`, but no `interactive` stays"), "{log}");
    assert_eq!(sandbox.read(path), manifest);
    assert_eq!(sandbox.list("crates"), ["cf9-a", "io-util"]);

    let url = "https://codeforces.com/contest/9/problem/B";
    sandbox.xtask(&["new", url]).exits(0);
    sandbox.replace("crates/cf9-b/Cargo.toml", "title = \"cf9-b\"", "title = 'Mine'");
    listener.post(&task("B. Boats", url));
    let manifest = sandbox.read("crates/cf9-b/Cargo.toml");
    assert!(manifest.contains("'Mine'") && manifest.contains("= 1500"), "{manifest}");
}
