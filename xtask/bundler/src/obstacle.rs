//! What cannot be embedded, and what to do instead.

use super::libraries::{CrateId, SOLUTION};
use super::shake::LiveSet;
use super::tokens::{Cursor, Token};
use super::tree::{ItemId, ItemKind, ItemTree};
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub enum Unembeddable {
    /// With what cargo said.
    Unavailable(String),
    ProceduralMacro,
    /// With the reason.
    Unreadable(String),
    /// A macro such as `include!`, which reads what only cargo's build has.
    NeedsBuild(String),
    ModuleFromMacro,
}

/// The solution reaches an obstacle.
#[derive(Debug)]
pub struct Refusal {
    pub package: String,
    pub obstacle: Unembeddable,
    /// The library that uses the package, unless the solution itself does.
    pub user: Option<String>,
    /// The features that are on in that library, any of which may have brought the package in.
    pub features: Vec<String>,
}

impl Refusal {
    /// Fails if a kept item has an obstacle, or is a crate that has one.
    pub fn check(tree: &ItemTree, live: &LiveSet, id: ItemId) -> Result<(), Self> {
        let item = &tree.items[id];
        let (krate, obstacle) = match item.kind {
            ItemKind::Module(root) if item.module == SOLUTION => {
                (root, tree.crates[root].obstacle.clone())
            }
            _ if item.module == SOLUTION => return Ok(()),
            _ => (tree.crate_of(id), Unembeddable::in_code(&item.tokens)),
        };
        let Some(obstacle) = obstacle else { return Ok(()) };
        let mut users = live.reference_chain(id).map(|cause| tree.crate_of(cause));
        let user = users.find(|&user| user != krate && user != SOLUTION);
        let package = |krate: CrateId| tree.crates[krate].package.clone();
        let features = user.iter().flat_map(|&user| &tree.crates[user].features);
        let features = features.filter(|name| *name != "default").cloned().collect();
        Err(Self { package: package(krate), obstacle, user: user.map(package), features })
    }
}

impl Unembeddable {
    fn advice(&self) -> &'static str {
        match self {
            Self::Unavailable(_) => "make `cargo fetch` work first",
            Self::ProceduralMacro => "use macro_rules! or write the code out",
            Self::Unreadable(_) => "mend that, or do without it",
            Self::NeedsBuild(_) | Self::ModuleFromMacro => {
                "put what you need of it in ordinary modules of a library of your own"
            }
        }
    }

    /// The first one in a library's item.
    fn in_code(tokens: &[Token]) -> Option<Self> {
        Cursor::each(tokens).find_map(|at| match at.text() {
            "mod" if at.after(2) == ";" => Some(Self::ModuleFromMacro),
            name @ ("include" | "include_str" | "include_bytes") if at.is_macro_call() => {
                Some(Self::NeedsBuild(name.into()))
            }
            "env" if at.after(3).starts_with("\"CARGO_") => Some(Self::NeedsBuild("env".into())),
            _ => None,
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { package, obstacle, user, features } = self;
        let user = user.as_deref().unwrap_or("the solution");
        write!(f, "{user} uses a dependency that cannot be embedded: `{package}` {obstacle}; ")?;
        f.write_str(obstacle.advice())?;
        if !features.is_empty() {
            write!(
                f,
                ", or turn off the feature of {user} that needs it: {}",
                features.join(", ")
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Unembeddable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unavailable(why) => write!(f, "cannot be had: {}", why.trim_end()),
            Self::ProceduralMacro => f.write_str("is a procedural macro or no library"),
            Self::Unreadable(why) => write!(f, "cannot be read: {why}"),
            Self::NeedsBuild(name) => write!(f, "calls `{name}!`, and a judge has only main.rs"),
            Self::ModuleFromMacro => f.write_str("has a `mod x;` in a macro"),
        }
    }
}

impl std::error::Error for Refusal {}
