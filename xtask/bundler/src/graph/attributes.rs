//! Rejects an attribute or a derive that main.rs takes from a library. Only a procedural macro can
//! define one, and a judge cannot run that.

use super::crates::{SOLUTION, Unbundleable};
use super::tree::{ItemTree, SOLUTION_CODE};
use crate::lex::tokens::{Cursor, is_word};
use crate::parse::imports::{GLOB, Import};
use crate::parse::paths::parse_path;
use anyhow::{Result, bail};

/// The compiler's own attributes and derives, as far as the lexer keeps them.
const BUILT_IN: &[&str] = &[
    "allow",
    "automatically_derived",
    "bench",
    "cfg",
    "cfg_attr",
    "clippy",
    "cold",
    "default",
    "deprecated",
    "derive",
    "diagnostic",
    "expect",
    "export_name",
    "global_allocator",
    "inline",
    "link",
    "link_name",
    "link_section",
    "macro_export",
    "macro_use",
    "no_mangle",
    "non_exhaustive",
    "path",
    "repr",
    "target_feature",
    "test",
    "track_caller",
    "unsafe",
    "used",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];

pub fn ensure_no_procedural_attribute(tree: &ItemTree) -> Result<()> {
    let code = Cursor::each(&tree.items[SOLUTION_CODE].tokens);
    for name in code.filter(|at| at.before(2) == "#" && at.before(1) == "[") {
        let mut derives = Cursor::each(name.skip(1).inside()).filter(|at| at.starts_path());
        if name.text() == "derive"
            && let Some(derive) = derives.find(|&at| is_from_a_library(tree, at))
        {
            let attribute = format!("derive({})", parse_path(derive).join("::"));
            return refuse(derive, &attribute, "write the impl by hand, or use macro_rules!");
        }
        if is_from_a_library(tree, name) {
            let attribute = parse_path(name).join("::");
            let advice = if attribute.ends_with("fastout") {
                "print with `writeln!` to a `BufWriter::new(stdout().lock())`, or to an `io_util::Io`"
            } else {
                "write out the code that it makes, or use macro_rules!"
            };
            return refuse(name, &attribute, advice);
        }
    }
    Ok(())
}

fn refuse(at: Cursor, attribute: &str, advice: &str) -> Result<()> {
    bail!(
        "`#[{attribute}]` on line {} is a procedural macro that the judge does not have; \
         delete it and its import, and {advice}",
        at.line()
    )
}

/// Tells whether the path at the cursor leads into a library that would be bundled.
fn is_from_a_library(tree: &ItemTree, at: Cursor) -> bool {
    let first = at.text();
    if !is_word(first) || BUILT_IN.contains(&first) {
        return false;
    }
    let libraries = &tree.crates[SOLUTION].externs;
    let is_library_s =
        |import: &Import| import.path().first().is_some_and(|first| libraries.contains_key(first));
    let imports = tree.items[SOLUTION_CODE].references.imports.iter();
    let mut by_name = imports.clone().filter(|import| import.name() == first).peekable();
    if by_name.peek().is_some() {
        return by_name.all(is_library_s);
    }
    if at.after(1) == "::" {
        return libraries.contains_key(first);
    }
    let mut linked = tree.links.iter().flatten().map(|&id| &tree.crates[id].unbundleable);
    linked.any(|cause| matches!(cause, Some(Unbundleable::ProceduralMacro)))
        && imports.filter(|import| import.name() == GLOB).any(is_library_s)
}
