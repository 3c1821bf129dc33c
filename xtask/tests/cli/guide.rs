//! Replays `docs/guide.md`, so that it cannot go stale.
//!
//! A `rust` listing is saved at the path on its first line. In a `console` listing each `$` line is
//! run, and a listing with no such line is the watcher's next report.
#![cfg(unix)]

use crate::listen::{Listener, task};
use crate::sandbox::{Sandbox, run};
use crate::watch::with_clipboard;
use rexpect::session::{PtySession, spawn_command};
use serde_json::json;
use std::fs::File;
use std::process::Stdio;

/// Each problem's title, and the input and the answer of each of its samples.
const ROUND: [(&str, &[[&str; 2]]); 4] = [
    ("A. Area", &[["2 2\n", "4\n"], ["100000 100000\n", "10000000000\n"]]),
    ("B. Gain", &[["3\n4\n2 -1 3 -9\n3\n-3 -1 -7\n1\n5\n", "4\n-1\n5\n"]]),
    ("C. Split", &[["10\n", "5 5\n"]]),
    ("D. Guess", &[["31337\n", ""]]),
];

struct Replay {
    sandbox: Sandbox,
    watcher: Option<PtySession>,
}

#[test]
fn every_command_prints_what_the_guide_shows() {
    let guide = include_str!("../../docs/guide.md").replace('\r', "");
    let mut replay = Replay { sandbox: Sandbox::with_unoptimised_codeforces(), watcher: None };
    let parts = guide.split("```").map(|part| match part.split_once('\n') {
        Some(("rust", listing)) => {
            replay.sandbox.write(&listing.lines().next().unwrap()[3..], listing);
            part.into()
        }
        Some(("console", listing)) => format!("console\n{}", replay.transcript(listing)),
        _ => part.into(),
    });
    let replayed = parts.collect::<Vec<String>>().join("```");

    let copy = concat!(env!("CARGO_TARGET_TMPDIR"), "/guide.md");
    std::fs::write(copy, &replayed).unwrap();
    let [shown, printed] = [&guide, &replayed].map(|text| without_figures(text));
    let diff = similar::TextDiff::from_lines(&shown, &printed).unified_diff().to_string();
    assert!(diff.is_empty(), "{diff}\nIf that is right, replace the guide with {copy}");
}

impl Replay {
    fn transcript(&mut self, listing: &str) -> String {
        let commands: Vec<&str> = listing.lines().filter_map(|it| it.strip_prefix("$ ")).collect();
        if commands.is_empty() {
            return self.next_report();
        }
        if let Some(mut watcher) = self.watcher.take() {
            watcher.send_control('c').and_then(|()| watcher.exp_eof()).unwrap();
        }
        commands.iter().map(|command| format!("$ {command}\n{}", self.output(command))).collect()
    }

    fn output(&mut self, line: &str) -> String {
        let (before, args) = line.split_once("cargo xtask ").unwrap();
        let args: Vec<&str> = args.split(' ').collect();
        let mut command = with_clipboard(&self.sandbox, &args);
        if args == ["listen"] {
            return self.listen();
        }
        if args.contains(&"--watch") {
            command.stdin(Stdio::inherit()).env("NO_COLOR", "1");
            self.watcher = Some(spawn_command(command, Some(120_000)).unwrap());
            return self.next_report();
        }
        if let Some(text) = before.strip_prefix("echo ") {
            self.sandbox.write("piped", text.replace(" | ", "\n"));
            command.stdin(File::open(self.sandbox.path("piped")).unwrap());
        }
        run(&mut command).text
    }

    fn listen(&self) -> String {
        let mut listener = Listener::start(&self.sandbox);
        let (_, port) = listener.address.split_once(':').unwrap();
        let mut log = listener.greeting.replace(port, "10043");
        for (title, samples) in ROUND {
            let letter = &title[..1];
            let mut task =
                task(title, &format!("https://codeforces.com/contest/2999/problem/{letter}"));
            let samples =
                samples.iter().map(|[input, output]| json!({"input": input, "output": output}));
            task["tests"] = samples.collect();
            task["timeLimit"] = 2000.into();
            task["memoryLimit"] = 256.into();
            task["interactive"] = (letter == "D").into();
            log += &listener.post(&task);
        }
        log
    }

    fn next_report(&mut self) -> String {
        const END: &str = "Ctrl-C stops";
        let report = self.watcher.as_mut().unwrap().exp_string(END).unwrap();
        // rexpect takes each byte for a character.
        let report = String::from_utf8(report.chars().map(|c| c as u8).collect()).unwrap();
        format!("{}{END}\n", report.replace('\r', "").trim_start_matches('\n'))
    }
}

/// Hides times, sizes, addresses and thread numbers, and which case was the slowest or the largest.
fn without_figures(text: &str) -> String {
    let mut hidden = String::new();
    for line in text.lines() {
        let mut words: Vec<&str> = line.split_whitespace().collect();
        if let ["Listening" | "slowest" | "largest", ..] = words[..] {
            words.truncate(1);
        }
        for at in 1..words.len() {
            let is_number = words[at - 1].trim_matches(['(', ')']).parse::<f64>().is_ok();
            let is_unit = ["ms", "MB", "s", "a", "panicked"].contains(&words[at]);
            if is_number && (is_unit || words[at] == "of" && line.ends_with("bytes")) {
                words[at - 1] = "#";
            }
        }
        hidden += &(words.join(" ") + "\n");
    }
    hidden
}
