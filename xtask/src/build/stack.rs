//! The main thread's stack, where only the linker can set it.
//!
//! Windows reads its size from the executable. So does macOS, whose `ulimit -s` stops at 64 MB.

use xtask_runner::Limits;

/// Returns the linker's argument for the `target` triple, or `None` where the runner sets the stack.
pub fn link_arg(target: &str, bytes: u64) -> Option<String> {
    let bytes = bytes.min(Limits::MAX_LINKED_STACK);
    let has = |word| target.contains(word);
    if has("msvc") {
        Some(format!("/STACK:{bytes}"))
    } else if has("windows") || has("mingw") || has("cygwin") {
        Some(format!("-Wl,--stack,{bytes}"))
    } else if has("darwin") {
        Some(format!("-Wl,-stack_size,{bytes:#x}"))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_linker_is_asked_in_its_own_words() {
        for (target, arg) in [
            ("x86_64-pc-windows-msvc", Some("/STACK:8388608")),
            ("x86_64-pc-windows-gnu", Some("-Wl,--stack,8388608")),
            ("x86_64-w64-mingw32", Some("-Wl,--stack,8388608")),
            ("aarch64-apple-darwin", Some("-Wl,-stack_size,0x800000")),
            ("x86_64-unknown-linux-gnu", None),
        ] {
            assert_eq!(link_arg(target, 8 << 20).as_deref(), arg);
        }
    }
}
