//! Finds the file of a `mod x;`, as rustc does.

use crate::lex::tokens::{Cursor, attributes};
use crate::parse::items::ParsedItem;
use camino::{Utf8Path, Utf8PathBuf};

/// The directories in which a module looks for its child modules.
#[derive(Debug)]
pub struct ModuleDirs {
    /// A `#[path]` is relative to this directory.
    for_path_attribute: Utf8PathBuf,
    /// A child without a `#[path]` is in this directory.
    for_children: Utf8PathBuf,
}

/// Where a child module is.
#[derive(Debug)]
pub enum ModuleLocation {
    /// A `#[path]` gives this location.
    PathAttribute(Utf8PathBuf),
    /// The directory that is named after the module.
    Default(Utf8PathBuf),
}

impl ModuleDirs {
    /// Returns the directories of a file such as `lib.rs` or `mod.rs`, whose children lie beside
    /// it.
    pub fn beside(file: &Utf8Path) -> Self {
        Self { for_path_attribute: file.with_file_name(""), for_children: file.with_file_name("") }
    }

    pub fn of_child(&self, module: ParsedItem) -> ModuleLocation {
        match path_attribute(module) {
            Some(attribute) => ModuleLocation::PathAttribute(
                self.for_path_attribute.join(unquote(attribute.after(2))),
            ),
            None => ModuleLocation::Default(
                self.for_children.join(module.name().trim_start_matches("r#")),
            ),
        }
    }
}

impl ModuleLocation {
    /// Returns the directories of a `mod x { … }` at this location.
    pub fn inline(self) -> ModuleDirs {
        let (Self::PathAttribute(dir) | Self::Default(dir)) = self;
        ModuleDirs { for_path_attribute: dir.clone(), for_children: dir }
    }

    /// Returns the file and the directories of a `mod x;` at this location.
    pub fn file(self) -> (Utf8PathBuf, ModuleDirs) {
        let file = match self {
            Self::PathAttribute(file) => file,
            Self::Default(dir) if dir.join("mod.rs").exists() => dir.join("mod.rs"),
            Self::Default(dir) => {
                let file = dir.with_extension("rs");
                let dirs = ModuleDirs { for_children: dir, ..ModuleDirs::beside(&file) };
                return (file, dirs);
            }
        };
        let dirs = ModuleDirs::beside(&file);
        (file, dirs)
    }
}

pub fn path_attribute(module: ParsedItem<'_>) -> Option<Cursor<'_>> {
    attributes(module.tokens).find(|attribute| attribute.text() == "path")
}

/// Returns the text of a string literal that holds a path.
fn unquote(literal: &str) -> String {
    match literal.strip_prefix('r') {
        Some(raw) => raw.trim_matches('#').trim_matches('"').into(),
        None => literal.trim_matches('"').replace("\\\\", "\\"),
    }
}
