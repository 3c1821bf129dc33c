//! `set`: keys of a problem's table.

use crate::report::{Status, Terminal, visible};
use crate::shell::xtask_command;
use crate::workspace::{ProblemConfig, Workspace, files, manifest};
use anyhow::{Context, Result, bail, ensure};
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
    let new = assign_all(&workspace, &package.name, &old, assignments)
        .with_context(|| format!("{} is left as it was", workspace.relative(path)))?;
    files::replace(path, &old, &new)?;
    terminal.good("Set", visible(format!("{} for {}", assignments.join(" "), package.name)));
    Ok(Status::Passed)
}

/// Returns the new manifest, if its table is right.
fn assign_all(
    workspace: &Workspace,
    name: &str,
    old: &str,
    assignments: &[String],
) -> Result<String> {
    let mut new = old.to_string();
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
        new = if value.is_empty() { remove(&new, key)? } else { assign(&new, key, value)? };
    }
    let config = ProblemConfig::deserialize(manifest::problem_keys(&new)?)?;
    workspace.problem_in(&workspace.root, name, config)?;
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
        match assign_all(&TempWorkspace::new().workspace, "p", &manifest, &assignments) {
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
            ("status=accepted", "cargo xtask mark accepted p"),
            ("title=Two|words", "`words` is no KEY=VALUE"),
        ] {
            assert!(set(KEYS, assignments).contains(cause), "{}", set(KEYS, assignments));
        }
    }
}
