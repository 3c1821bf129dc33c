//! `set`: keys of a problem's table.

use crate::report::{Status, Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::{ProblemConfig, Role, Workspace, files, helpers, manifest, relative};
use anyhow::{Context, Result, bail, ensure};
use camino::Utf8Path;
use serde::Deserialize;
use serde_json::json;
use toml_edit::Value;

/// Their values are text, even if they look like something else.
const TEXT_KEYS: [&str; 4] = ["title", "judge", "input-file", "output-file"];

#[derive(Debug, clap::Args)]
#[command(override_usage = "cargo xtask set [PROBLEM] KEY=VALUE...")]
pub struct Args {
    /// `KEY=` removes a key. With no PROBLEM, the one that `test` would take
    #[arg(value_name = "KEY=VALUE", required = true)]
    words: Vec<String>,
}

pub fn run(args: &Args, terminal: &mut Terminal) -> Result<Status> {
    let workspace = Workspace::find()?;
    // A URL or a title may hold a `=` too.
    let is_problem = |word| workspace.named_or_current_package(Some(word)).is_ok();
    let (name, assignments) = match &args.words[..] {
        [name, rest @ ..] if !name.contains('=') || is_problem(name) => (Some(name.as_str()), rest),
        all => (None, all),
    };
    ensure!(!assignments.is_empty(), "give a KEY=VALUE, as in `cargo xtask set b tolerance=1e-6`");
    // The old table is not read, since this may be the way to mend it.
    let (package, _) = workspace.named_or_current_package(name)?;
    let path = &package.manifest_path;
    let old = files::read_source(path)?;
    let new = assign_all(&workspace, &path.with_file_name(""), &package.name, &old, assignments)
        .with_context(|| format!("{} is left as it was", workspace.relative(path)))?;
    files::replace(path, &old, &new)?;
    terminal.good("Set", visible(format!("{} for {}", assignments.join(" "), package.name)));
    Ok(Status::Passed)
}

/// Returns the new manifest, if its table is right.
fn assign_all(
    workspace: &Workspace,
    dir: &Utf8Path,
    name: &str,
    old: &str,
    assignments: &[String],
) -> Result<String> {
    let mut new = old.to_string();
    let mut roles = Vec::new();
    for assignment in assignments {
        let Some((key, value)) = assignment.split_once('=') else {
            bail!(
                "`{assignment}` is no KEY=VALUE, which is one word, as in `tolerance=1e-6` or `title='A b'`"
            );
        };
        if key == "status" {
            let status = if value.is_empty() { "open" } else { value };
            bail!("for `status`, run `{}`", xtask_command(["mark", status, name]));
        }
        if value.is_empty() {
            new = remove(&new, key)?;
        } else {
            new = assign(&new, key, value)?;
            roles.extend(key.split('.').next().and_then(Role::named));
        }
    }
    for role in roles {
        new = with_source(&new, dir, name, role)?;
    }
    let config = ProblemConfig::deserialize(manifest::problem_keys(&new)?)?;
    workspace.problem_in(dir, name, config)?;
    Ok(new)
}

fn assign(manifest: &str, key: &str, value: &str) -> Result<String> {
    // TOML has no `.5`.
    let typed = value.parse().or_else(|_| value.parse::<f64>().map(Value::from));
    match typed {
        Ok(typed) if !TEXT_KEYS.contains(&key) => {
            ensure!(typed.as_float().is_none_or(f64::is_finite), "`{key}` must be a finite number");
            manifest::with_value(manifest, key, typed)
        }
        _ => manifest::with_value(manifest, key, value.into()),
    }
}

/// A helper's table needs a `source` that exists. One that was found by its name has had no table.
fn with_source(manifest: &str, dir: &Utf8Path, name: &str, role: Role) -> Result<String> {
    let table = &manifest::problem_keys(manifest)?[role.name()];
    ensure!(table.is_object(), "`{role}` is a table; for its file, set {role}.source=PATH");
    if let Some(source) = table.get("source") {
        let source = source.as_str().context("`source` must be a path")?;
        ensure!(dir.join(source).exists(), "{name} has no {source}; a path starts at its crate");
        return Ok(manifest.into());
    }
    match &helpers::named_after(dir, role)[..] {
        [] => bail!("it has no {role}: `{}`", xtask_command(["add", name, role.name()])),
        [source] => manifest::with_key(manifest, &format!("{role}.source"), relative(dir, source)),
        _ => bail!("several files are its {role}; choose one with {role}.source=PATH"),
    }
}

/// A key that is not there may be misspelt, and then the user has not got what they asked for.
fn remove(manifest: &str, key: &str) -> Result<String> {
    let new = manifest::without_key(manifest, key)?;
    let every_key = json!(ProblemConfig { interactive: true, ..ProblemConfig::new("", "") });
    ensure!(new != manifest || every_key.get(key).is_some(), "it has no key `{key}`");
    Ok(new)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::TempWorkspace;

    const KEYS: &str =
        "title = 'p'\njudge = 'default'\ntime-limit-ms = 1000 # Why.\nmemory-limit-mb = 256\n";

    fn set(keys: &str, assignments: &str) -> String {
        let assignments: Vec<String> = assignments.split('|').map(String::from).collect();
        let manifest = format!("[package.metadata.problem]\n{keys}");
        let temp = TempWorkspace::new();
        for file in ["c.py", "stress/validator.cpp", "stress/reference.py", "stress/reference.rs"] {
            temp.write(file, "");
        }
        match assign_all(&temp.workspace, &temp.workspace.root, "p", &manifest, &assignments) {
            Ok(new) => new.split_once('\n').unwrap().1.into(),
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn a_value_is_toml_if_it_can_be_and_else_text() {
        for (assignments, line) in [
            ("tolerance=1e-6", "\ntolerance = 1e-6\n"),
            ("time-limit-ms=2_000", "time-limit-ms = 2_000 # Why.\n"),
            ("compare=tokens|stack-mb=memory", "compare = \"tokens\"\nstack-mb = \"memory\"\n"),
            ("tolerance=.001", "tolerance = 0.001\n"),
            ("interactive=true", "interactive = true\n"),
            ("title=2048", "title = \"2048\"\n"),
            ("title=a\"\n[b]", "[b]\"\"\"\njudge"),
            ("url=https://a.example/?b=c", "url = \"https://a.example/?b=c\"\n"),
            (
                "checker.full-marks=[5]|checker.source=c.py",
                "checker = { full-marks = [5], source = \"c.py\" }\n",
            ),
            (
                "validator.time-limit-ms=9",
                "validator = { time-limit-ms = 9, source = \"stress/validator.cpp\" }\n",
            ),
        ] {
            assert!(set(KEYS, assignments).contains(line), "{}", set(KEYS, assignments));
        }
    }

    #[test]
    fn a_key_is_removed_even_if_it_is_a_wrong_one() {
        assert_eq!(
            set(
                &format!("{KEYS}tolerance = 0.1\ntolerence = 1\n"),
                "tolerance=|tolerence=|compare="
            ),
            KEYS
        );
    }

    #[test]
    fn a_wrong_key_or_value_is_named() {
        for (assignments, cause) in [
            ("tolerance=1e-6|tolerence=1", "unknown field `tolerence`"),
            ("tolerence=", "it has no key `tolerence`"),
            ("tolerance=1e6", "it must be below 1"),
            ("tolerance=inf", "a finite number"),
            ("tolerance=small", "expected f64"),
            ("time-limit-ms=0", "nonzero"),
            ("time-limit-ms=", "missing field `time-limit-ms`"),
            ("judge=lugou", "the judges are"),
            ("title.long=a", "`title` is no table"),
            ("checker.source=gone.py", "p has no gone.py"),
            ("checker={source='gone.py'}", "p has no gone.py"),
            ("checker=c.py", "set checker.source=PATH"),
            ("checker.source=1", "must be a path"),
            ("checker.time-limit-ms=9", "cargo xtask add p checker"),
            ("reference.time-limit-ms=9", "choose one with reference.source=PATH"),
            ("status=accepted", "cargo xtask mark accepted p"),
            ("title=Two|words", "`words` is no KEY=VALUE"),
        ] {
            assert!(set(KEYS, assignments).contains(cause), "{}", set(KEYS, assignments));
        }
    }
}
