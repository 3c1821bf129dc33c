//! A temporary workspace, under a path with a space and Chinese in it.

use serde::Deserialize;
use serde_json::Value;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, fs};

pub const PUPPET: &str = include_str!("fixtures/puppet.rs");

pub struct Sandbox(tempfile::TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    /// Both stdout and stderr.
    pub text: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The problems that the root manifest lists as `tutorials`. A user's own are held to nothing here.
pub fn tutorials() -> Vec<String> {
    let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec().unwrap();
    let names = Vec::deserialize(&metadata.workspace_metadata["tutorials"]).unwrap();
    assert!(!names.is_empty());
    names
}

/// The toolchain's own folder comes first, which spares each call of rustc the way through rustup.
static PATH: LazyLock<OsString> = LazyLock::new(|| {
    let mut folders = vec![Path::new(env!("CARGO")).with_file_name("")];
    if cfg!(windows) {
        folders.push(build_tools());
    }
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap()));
    env::join_paths(folders).unwrap()
});

/// A folder with `cat` and a few others, for Windows.
fn build_tools() -> PathBuf {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep();
    fs::write(folder.join("cat.rs"), include_str!("fixtures/tools.rs")).unwrap();
    run(Command::new("rustc").args(["--edition=2021", "cat.rs"]).current_dir(&folder)).exits(0);
    for name in ["echo", "false", "head", "seq", "true"] {
        fs::hard_link(folder.join("cat.exe"), folder.join(format!("{name}.exe"))).unwrap();
    }
    std::path::absolute(folder).unwrap()
}

pub fn run(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), text: format!("{stdout}{stderr}"), stdout }
}

/// Waits for what another process will do. The deadline only keeps a failure from hanging.
pub fn eventually(what: &str, is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < Duration::from_secs(60), "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

impl Sandbox {
    pub fn empty() -> Self {
        Self(tempfile::Builder::new().prefix("工作 区").tempdir().unwrap())
    }

    /// An empty folder in which a confined program may leave a sign.
    pub fn writable_by_solvers() -> Self {
        if cfg!(target_os = "linux") {
            Self(tempfile::tempdir_in("/dev/shm").unwrap())
        } else {
            Self::empty()
        }
    }

    /// With `io-util`, and no problem.
    pub fn new() -> Self {
        let sandbox = Self::empty();
        for path in ["Cargo.lock", ".rustfmt.toml", "crates/io-util"] {
            sandbox.copy(path);
        }
        // With no crate from the registry, cargo need not read its index.
        sandbox.replace("crates/io-util/Cargo.toml", "fastrand.workspace = true", "");
        sandbox.write("Cargo.toml", include_str!("fixtures/workspace.toml"));
        sandbox
    }

    /// With one problem, `p`. It depends on `io-util` only if the source names that, since cargo
    /// takes a while over each dependency.
    pub fn with(source: &str) -> Self {
        let sandbox = Self::new();
        sandbox.add_problem("p", source);
        if source.contains("io_util") {
            // If cargo had to write this, xtask would ask it for the dependencies twice.
            sandbox.write("Cargo.lock", include_str!("fixtures/lock.toml"));
        } else {
            sandbox.replace("crates/p/Cargo.toml", "io-util.workspace = true\n", "");
        }
        sandbox
    }

    /// For a whole round, in which the optimiser would take half of the time.
    pub fn with_unoptimised_codeforces() -> Self {
        let sandbox = Self::new();
        sandbox.replace("Cargo.toml", "judges.default]", "judges.codeforces]");
        sandbox
    }

    /// Writes what `new` would, without the wait for cargo and the bundler.
    pub fn add_problem(&self, name: &str, source: &str) {
        let manifest = include_str!("fixtures/problem.toml").replace("NAME", name);
        self.write(format!("crates/{name}/Cargo.toml"), manifest);
        self.write(format!("crates/{name}/src/main.rs"), source);
        fs::create_dir_all(self.path("testdata").join(name)).unwrap();
    }

    /// Copies from the repository, without the slow dependencies of its tests and benches.
    pub fn copy(&self, path: &str) {
        for file in walkdir::WalkDir::new(repository().join(path))
            .into_iter()
            .flatten()
            .filter(|it| it.path().is_file())
        {
            let (path, mut bytes) =
                (file.path().strip_prefix(repository()).unwrap(), fs::read(file.path()).unwrap());
            if path.starts_with("crates") && path.ends_with("Cargo.toml") {
                let is_slow = |line: &&str| {
                    ["criterion.", "insta.", "proconio."].iter().any(|it| line.starts_with(it))
                };
                let text = String::from_utf8(bytes).unwrap();
                bytes = text
                    .split_inclusive('\n')
                    .filter(|line| !is_slow(line))
                    .collect::<String>()
                    .into();
            }
            self.write(path, bytes);
        }
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// An executable shell script.
    pub fn script(&self, path: &str, body: &str) {
        self.write(path, format!("#!/bin/sh\n{body}\n"));
        run(Command::new("chmod").arg("+x").arg(self.path(path))).exits(0);
    }

    /// Returns a `PATH` on which the scripts in `bin` come first.
    pub fn path_with_bin(&self) -> OsString {
        env::join_paths([self.path("bin")].into_iter().chain(env::split_paths(&*PATH))).unwrap()
    }

    /// Writes the files of a fixture, in which each starts at a line `== PATH`.
    pub fn unpack(&self, folder: &str, fixture: &str) {
        for file in format!("\n{}", fixture.replace('\r', "")).split("\n== ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            self.write(Path::new(folder).join(path), format!("{}\n", text.trim_end_matches('\n')));
        }
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn replace(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// The names in a folder, sorted.
    pub fn list(&self, path: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(path)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A case of `p`, with an official answer.
    pub fn case(&self, name: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) {
        self.write(format!("testdata/p/{name}.in"), input);
        self.write(format!("testdata/p/{name}.ans"), answer);
    }

    /// Sets a key of `p`'s problem table.
    pub fn set(&self, key: &str, value: &str) {
        let manifest = self.read("crates/p/Cargo.toml");
        let others = manifest
            .split_inclusive('\n')
            .filter(|line| !line.starts_with(key))
            .collect::<String>();
        self.write(
            "crates/p/Cargo.toml",
            others.replace("problem]\n", &format!("problem]\n{key} = {value}\n")),
        );
    }

    /// Gives `p` a helper that runs a shell script, with the protocol's arguments as `$1` and on.
    pub fn helper(&self, role: &str, protocol: &str, script: &str) {
        self.write(format!("crates/p/{role}/run"), format!("#!/bin/sh\n{script}\n"));
        self.set(role, &format!("{{ source = '{role}', protocol = '{protocol}' }}"));
    }

    /// Gives a helper of `p` so little time that a test need not wait for it to run out.
    pub fn hurry(&self, role: &str) {
        let source = format!("source = '{role}'");
        self.replace("crates/p/Cargo.toml", &source, &format!("time-limit-ms = 200, {source}"));
    }

    pub fn command(&self, program: &str, args: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(args).current_dir(self.path("crates")).stdin(Stdio::null());
        command.env("CARGO_TARGET_DIR", self.path("build out")).env("CARGO_NET_OFFLINE", "true");
        for name in ["CI", "TF_BUILD", "NO_COLOR", "CLICOLOR_FORCE", "RUST_BACKTRACE"] {
            command.env_remove(name);
        }
        command.env("PATH", &*PATH);
        command
    }

    pub fn xtask_command(&self, args: &[&str]) -> Command {
        // A shell starts a background job with Ctrl-C ignored, as `nohup` does with SIGHUP, and xtask
        // would inherit that.
        // SAFETY: this installs no handler.
        #[cfg(unix)]
        unsafe {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            libc::signal(libc::SIGHUP, libc::SIG_DFL);
        }
        self.command(env!("CARGO_BIN_EXE_xtask"), args)
    }

    pub fn xtask(&self, args: &[&str]) -> Outcome {
        run(&mut self.xtask_command(args))
    }

    /// xtask on a real terminal, without colour.
    #[cfg(unix)]
    pub fn terminal(&self, args: &[&str]) -> rexpect::session::PtySession {
        let mut command = self.xtask_command(args);
        command.stdin(Stdio::inherit()).env("TERM", "xterm").env("NO_COLOR", "1");
        rexpect::session::spawn_command(command, Some(60_000)).unwrap()
    }

    pub fn verify(&self, args: &[&str]) -> Outcome {
        self.xtask(&[&["verify", "--json"], args].concat())
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.text.contains(text), "no {text:?} in:\n{}", self.text);
        self
    }

    /// That a hurried helper ran out of time. On a busy machine the wall clock stops it first.
    #[track_caller]
    pub fn says_timed_out(&self, helper: &str) -> &Self {
        if self.text.contains(&format!("{helper} was still running after 1400 ms")) {
            return self;
        }
        self.says(&format!("{helper} used more than 200 ms"))
    }

    #[track_caller]
    pub fn never_says(&self, text: &str) -> &Self {
        assert!(!self.text.contains(text), "{text:?} in:\n{}", self.text);
        self
    }

    /// As in "a AC, b WA".
    #[track_caller]
    pub fn gives(&self, expected: &str) -> &Self {
        let cases = self.json()["cases"].as_array().unwrap().clone();
        let verdicts: Vec<_> = cases
            .iter()
            .map(|it| {
                format!("{} {}", it["case"].as_str().unwrap(), it["verdict"].as_str().unwrap())
            })
            .collect();
        assert_eq!(verdicts.join(", "), expected, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in:\n{}", self.text))
    }
}
