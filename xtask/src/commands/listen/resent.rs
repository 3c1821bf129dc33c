//! A problem that is sent when its crate exists already. What `new` only guessed gives way to what
//! was sent, and what the user has set stays.

use crate::commands::new::names;
use crate::report::{Terminal, visible};
use crate::workspace::import::Imported;
use crate::workspace::{Problem, ProblemConfig, Workspace, files, manifest};
use anyhow::Result;
use serde_json::{Value, json};

const KEYS: [&str; 6] =
    ["title", "time-limit-ms", "memory-limit-mb", "input-file", "output-file", "interactive"];

/// `samples` is what became of the page's samples.
pub fn update(
    workspace: &Workspace,
    problem: &Problem,
    sent: &ProblemConfig,
    samples: &Imported,
    terminal: &mut Terminal,
) -> Result<()> {
    let ProblemConfig { title, url, judge, .. } = &problem.config;
    let is_title_guessed = names::is_guessed_title(workspace, &problem.name, url.as_deref(), title);
    // Once a page has left its title and its samples, even a value that looks like a guess may be the
    // user's choice.
    let is_first = is_title_guessed || samples.added > 0 && samples.already == 0;
    let [ours, guess, sent] =
        [&problem.config, &ProblemConfig::new(title, judge), sent].map(|config| json!(config));
    let old = files::read_source(&problem.manifest)?;
    let mut new = old.clone();
    let mut taken = Vec::new();
    for key in KEYS.into_iter().filter(|&key| sent[key] != ours[key]) {
        let is_guess = if key == "title" { is_title_guessed } else { ours[key] == guess[key] };
        if is_first && is_guess {
            new = manifest::with_key(&new, key, &sent[key])?;
            taken.push(spell(key, &sent[key]));
        } else if key != "title" {
            let [ours, sent] = [&ours, &sent].map(|table| spell(key, &table[key]));
            terminal.warn("Differs", format_args!("the page has {sent}, but {ours} stays"));
        }
    }
    if taken.is_empty() {
        return Ok(());
    }
    files::replace(&problem.manifest, &old, &new)?;
    terminal.good("Updated", problem.relative(&problem.manifest));
    for line in &taken {
        terminal.more(line);
    }
    let [input, output] = ["input-file", "output-file"].map(|key| sent[key].as_str());
    if input.is_some() || output.is_some() {
        let [input, output] = [input, output].map(|name| name.unwrap_or("-"));
        terminal.more(format_args!(
            "main.rs must use the files, as with `Io::files({input:?}, {output:?})`"
        ));
    }
    Ok(())
}

fn spell(key: &str, value: &Value) -> String {
    if value.is_null() { format!("no `{key}`") } else { visible(format!("`{key} = {value}`")) }
}
