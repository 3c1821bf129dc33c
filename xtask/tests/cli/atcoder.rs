//! A whole AtCoder round, with the judge's real crates.
#![cfg(unix)]

use crate::listen::{Listener, task};
use crate::sandbox::{Sandbox, run};
use crate::watch::with_clipboard;
use serde_json::json;

const TEMPLATE: &str = "use itertools::Itertools;
use proconio::{fastout, input};

#[fastout]
fn main() {
    input! { n: usize, values: [usize; n] }
    println!(\"{}\", values.iter().join(\" \"));
}
";

/// Each problem has a title, a task's id, a crate, what its solution prints, and an answer.
const PROBLEMS: [[&str; 5]; 3] = [
    ["A - Sum", "abc901_a", "abc901-a", "values.iter().sum::<usize>()", "6"],
    ["B - Sort", "abc901_b", "abc901-b", "values.iter().sorted().join(\" \")", "1 2 3"],
    ["C - Invert", "arc801_a", "abc901-c", "ac_library::inv_mod(values[0] as i64, 7)", "5"],
];

#[test]
#[ignore = "downloads and builds AtCoder's crates"]
fn a_round_takes_one_listen_and_one_watcher() {
    let sandbox = Sandbox::new();
    sandbox.write("crates/template.atcoder.rs", TEMPLATE);
    let xtask = |args| {
        let mut command = with_clipboard(&sandbox, args);
        command.env_remove("CARGO_NET_OFFLINE").env("NO_COLOR", "1");
        command
    };
    let mut listener = Listener::spawn(xtask(&["listen", "--port", "0"]));
    let watch = xtask(&["test", "--watch", "--copy"]);
    let mut watcher = rexpect::session::spawn_command(watch, Some(300_000)).unwrap();
    watcher.exp_string("Watching").unwrap();
    listener.log_until("Built itertools, proconio for atcoder");

    for [title, id, _, _, answer] in PROBLEMS {
        let mut task = task(title, &format!("https://atcoder.jp/contests/abc901/tasks/{id}"));
        task["tests"] = json!([{"input": "3\n3 1 2\n", "output": answer}]);
        listener.post(&task);
    }
    for [_, _, name, expression, _] in PROBLEMS {
        let main_rs = format!("crates/{name}/src/main.rs");
        sandbox.replace(&main_rs, "values.iter().join(\" \")", expression);
        watcher.exp_string(&format!("Copied {name}'s main.rs")).unwrap();
        assert_eq!(sandbox.read("clipboard"), sandbox.read(&main_rs));
    }

    let manifest = sandbox.read("crates/abc901-c/Cargo.toml");
    for line in [
        r#"ac-library-rs = "=0.2.0""#,
        r#"itertools = "=0.14.0""#,
        r#"proconio = { version = "=0.5.0", features = ["derive"] }"#,
    ] {
        assert!(manifest.contains(line), "{manifest}");
    }
    let mut check = sandbox.command("cargo", &["check", "--workspace", "--locked"]);
    run(check.env_remove("CARGO_NET_OFFLINE")).exits(0);
}
