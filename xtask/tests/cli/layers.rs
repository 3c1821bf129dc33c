//! The shape of xtask's own source.

use crate::sandbox::repository;
use std::fs;

/// Each may use only those before it.
const LAYERS: [&str; 9] =
    ["model", "workspace", "embed", "build", "judge", "stress", "intake", "report", "commands"];

#[test]
fn each_layer_imports_only_those_above_it() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        let files = walkdir::WalkDir::new(repository().join("xtask/src").join(layer));
        for file in files.into_iter().map(Result::unwrap).filter(|it| it.path().is_file()) {
            let source = fs::read_to_string(file.path()).unwrap();
            for below in &LAYERS[depth + 1..] {
                let path = format!("crate::{below}");
                assert!(!source.contains(&path), "{:?} uses {path}", file.path());
            }
        }
    }
}
