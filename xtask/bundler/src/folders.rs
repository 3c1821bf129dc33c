//! Where the file of a `mod x;` is.

use super::syntax::Syntax;
use super::tokens::{Cursor, attributes};
use camino::{Utf8Path, Utf8PathBuf};

/// Where a module looks for those inside it.
pub struct Folders {
    /// For one with a `#[path]`.
    paths: Utf8PathBuf,
    children: Utf8PathBuf,
}

pub enum Location {
    /// By a `#[path]`.
    Given(Utf8PathBuf),
    /// The folder that is named after the module.
    Usual(Utf8PathBuf),
}

impl Folders {
    /// Those of a `lib.rs` or a `mod.rs`.
    pub fn beside(file: &Utf8Path) -> Self {
        Self { paths: file.with_file_name(""), children: file.with_file_name("") }
    }

    pub fn of_child(&self, module: Syntax) -> Location {
        match path_attribute(module) {
            Some(attribute) => Location::Given(self.paths.join(unquote(attribute.after(2)))),
            None => Location::Usual(self.children.join(module.name().trim_start_matches("r#"))),
        }
    }
}

impl Location {
    /// For `mod x { … }`.
    pub fn inline(self) -> Folders {
        let (Self::Given(folder) | Self::Usual(folder)) = self;
        Folders { paths: folder.clone(), children: folder }
    }

    /// For `mod x;`.
    pub fn file(self) -> (Utf8PathBuf, Folders) {
        let file = match self {
            Self::Given(file) => file,
            Self::Usual(folder) if folder.join("mod.rs").exists() => folder.join("mod.rs"),
            Self::Usual(folder) => {
                let file = folder.with_extension("rs");
                let folders = Folders { children: folder, ..Folders::beside(&file) };
                return (file, folders);
            }
        };
        let folders = Folders::beside(&file);
        (file, folders)
    }
}

pub fn path_attribute(module: Syntax<'_>) -> Option<Cursor<'_>> {
    attributes(module.tokens).find(|attribute| attribute.text() == "path")
}

/// The text of a string literal that holds a path.
fn unquote(literal: &str) -> String {
    match literal.strip_prefix('r') {
        Some(raw) => raw.trim_matches('#').trim_matches('"').into(),
        None => literal.trim_matches('"').replace("\\\\", "\\"),
    }
}
