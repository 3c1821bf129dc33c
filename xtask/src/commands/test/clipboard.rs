//! Copies text to the clipboard, through whichever of the system's own tools is installed.

use crate::block;
use crate::report::Terminal;
use crate::shell::xtask_command;
use crate::workspace::Problem;
use anyhow::{Result, bail};
use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use xtask_runner::interrupt;

#[derive(Debug)]
struct Tool {
    argv: &'static [&'static str],
    /// The tool works only if this environment variable is set.
    needs_env: Option<&'static str>,
    encode: fn(&str) -> Vec<u8>,
}

const TOOLS: [Tool; 5] = [
    Tool { argv: &["wl-copy"], needs_env: Some("WAYLAND_DISPLAY"), encode: utf8 },
    Tool { argv: &["xclip", "-selection", "clipboard"], needs_env: Some("DISPLAY"), encode: utf8 },
    Tool { argv: &["xsel", "--clipboard", "--input"], needs_env: Some("DISPLAY"), encode: utf8 },
    Tool { argv: &["pbcopy"], needs_env: None, encode: utf8 },
    // This one also works under WSL.
    Tool { argv: &["clip.exe"], needs_env: None, encode: utf16 },
];

pub fn copy(problem: &Problem, source: &str, terminal: &mut Terminal) -> Result<()> {
    block::warn_of_dbg(problem, source, terminal);
    for tool in &TOOLS {
        let is_usable = tool.needs_env.is_none_or(|name| env::var_os(name).is_some());
        if is_usable && tool.copy(source).unwrap_or(false) {
            terminal.good("Copied", format_args!("{}'s main.rs to the clipboard", problem.name));
            return Ok(());
        }
    }
    bail!(
        "cannot reach a clipboard: it takes a desktop with wl-copy, xclip, xsel, pbcopy or clip.exe\n\
         to print the file instead: {}",
        xtask_command(["bundle", &problem.name, "--print"])
    )
}

impl Tool {
    /// Returns true if the tool took the text. Some tools keep running to serve it, so they must
    /// not share our streams or our Ctrl-C.
    fn copy(&self, text: &str) -> io::Result<bool> {
        let mut command = Command::new(self.argv[0]);
        command.args(&self.argv[1..]).env("LC_CTYPE", "UTF-8");
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        interrupt::keep_from(&mut command);
        let mut child = command.spawn()?;
        let written = child.stdin.take().expect("it is piped").write_all(&(self.encode)(text));
        Ok(child.wait()?.success() && written.is_ok())
    }
}

fn utf8(text: &str) -> Vec<u8> {
    text.into()
}

/// Encodes for clip.exe, which reads anything but UTF-16 in the console's code page.
fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
