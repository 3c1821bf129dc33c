//! Where the file of a `mod x;` is.

use crate::lex::tokens::{Cursor, attributes};
use crate::parse::items::ParsedItem;
use camino::{Utf8Path, Utf8PathBuf};

/// Where a module looks for those inside it.
#[derive(Debug)]
pub struct ModuleDirs {
    /// For one with a `#[path]`.
    for_path_attribute: Utf8PathBuf,
    for_children: Utf8PathBuf,
}

#[derive(Debug)]
pub enum ModuleLocation {
    /// By a `#[path]`.
    PathAttribute(Utf8PathBuf),
    /// The folder that is named after the module.
    Default(Utf8PathBuf),
}

impl ModuleDirs {
    /// Those of a `lib.rs` or a `mod.rs`.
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
    /// For `mod x { … }`.
    pub fn inline(self) -> ModuleDirs {
        let (Self::PathAttribute(dir) | Self::Default(dir)) = self;
        ModuleDirs { for_path_attribute: dir.clone(), for_children: dir }
    }

    /// For `mod x;`.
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

/// The text of a string literal that holds a path.
fn unquote(literal: &str) -> String {
    match literal.strip_prefix('r') {
        Some(raw) => raw.trim_matches('#').trim_matches('"').into(),
        None => literal.trim_matches('"').replace("\\\\", "\\"),
    }
}
