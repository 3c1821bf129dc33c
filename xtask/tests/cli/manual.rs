//! The manual's links, and the examples of `--help`.

use crate::sandbox::{Sandbox, repository};
use std::fs;
use walkdir::WalkDir;

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.xtask(&["--help"]).stdout;
    let list = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = list.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"verify"), "{help}");
    for command in commands.into_iter().filter(|&it| it != "help") {
        let help = sandbox.xtask(&[command, "--help"]).stdout;
        let (_, example) = help.split_once("Example: ").expect(command);
        assert!(example.contains(&format!("xtask {command}")), "{help}");
    }
}

/// Returns the anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
}

#[test]
fn every_link_holds() {
    let root = repository();
    let mut pages = vec![root.join("README.md"), root.join("testdata/README.md")];
    pages.push(root.join("crates/README.md"));
    pages.extend(
        crate::sandbox::tutorials().iter().map(|it| root.join(format!("crates/{it}/README.md"))),
    );
    let files = WalkDir::new(root.join("xtask")).into_iter().flatten().map(|it| it.into_path());
    pages.extend(files.filter(|path| path.extension().is_some_and(|it| it == "md")));
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let linked = fs::read_to_string(&target).unwrap_or_else(|_| panic!("{page:?}: {link}"));
            let mut headings = linked.lines().filter(|line| line.starts_with('#'));
            assert!(
                fragment.is_empty() || headings.any(|it| anchor(it) == fragment),
                "{page:?}: {link}"
            );
        }
    }
}
