//! The clipboard, through whichever of the system's own tools is there.

use super::Reporter;
use anyhow::{Result, bail};
use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use xtask_runner::interrupt;

struct Tool {
    words: &'static [&'static str],
    /// It works only in a session that sets this variable.
    session: Option<&'static str>,
    encode: fn(&str) -> Vec<u8>,
}

const TOOLS: [Tool; 5] = [
    Tool { words: &["wl-copy"], session: Some("WAYLAND_DISPLAY"), encode: utf8 },
    Tool { words: &["xclip", "-selection", "clipboard"], session: Some("DISPLAY"), encode: utf8 },
    Tool { words: &["xsel", "--clipboard", "--input"], session: Some("DISPLAY"), encode: utf8 },
    Tool { words: &["pbcopy"], session: None, encode: utf8 },
    // Also under WSL.
    Tool { words: &["clip.exe"], session: None, encode: utf16 },
];

impl Reporter {
    pub fn copy(&mut self, source: &str) -> Result<()> {
        if self.terminal.is_silenced() {
            return Ok(());
        }
        let mut usable =
            TOOLS.iter().filter(|it| it.session.is_none_or(|name| env::var_os(name).is_some()));
        if !usable.any(|tool| tool.copy(source).unwrap_or(false)) {
            bail!(
                "cannot reach a clipboard: it takes a desktop with wl-copy, xclip, xsel, pbcopy or clip.exe"
            );
        }
        self.terminal.good("Copied", "main.rs to the clipboard");
        Ok(())
    }
}

impl Tool {
    /// Some stay behind to serve the text, so they must not share our streams or our Ctrl-C.
    fn copy(&self, text: &str) -> io::Result<bool> {
        let mut command = Command::new(self.words[0]);
        command.args(&self.words[1..]).env("LC_CTYPE", "UTF-8");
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

/// Any other encoding is taken for the console's code page.
fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}
