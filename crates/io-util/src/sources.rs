//! This crate's own source, which `xtask init` copies into a new workspace.

/// Each file has its name in `src/`, and its text.
pub const FILES: &[(&str, &str)] = &[
    ("io.rs", include_str!("io.rs")),
    ("lib.rs", include_str!("lib.rs")),
    ("output.rs", include_str!("output.rs")),
    ("place.rs", include_str!("place.rs")),
    ("printable.rs", include_str!("printable.rs")),
    ("readable.rs", include_str!("readable.rs")),
    ("run.rs", include_str!("run.rs")),
    ("scanner.rs", include_str!("scanner.rs")),
    ("swar.rs", include_str!("swar.rs")),
];
