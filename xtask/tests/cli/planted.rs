//! Plants each bug of a problem's `stress/bugs.txt`, as proof that its goldens and its generator bite.
//!
//! A bug is a paragraph. Its first line names it and says how small `stress` must make its input.
//! Then come pairs of lines: `- text of main.rs` and `+ what replaces it`.

use crate::sandbox::{Sandbox, run, tutorials};

#[test]
#[ignore = "takes as long as all the other tests; .ci/run runs it"]
fn the_goldens_and_stress_each_catch_every_bug() {
    for problem in tutorials() {
        let sandbox = Sandbox::new();
        let (main_rs, testdata) =
            (format!("crates/{problem}/src/main.rs"), format!("testdata/{problem}"));
        sandbox.copy(&format!("crates/{problem}"));
        let source = sandbox.read(&main_rs);
        for bug in sandbox
            .read(&format!("crates/{problem}/stress/bugs.txt"))
            .replace('\r', "")
            .split("\n\n")
        {
            let lines: Vec<&str> = bug.lines().map(|line| &line[2..]).collect();
            sandbox.write(&main_rs, &source);
            lines[1..].chunks(2).for_each(|patch| sandbox.replace(&main_rs, patch[0], patch[1]));

            sandbox.xtask(&["stress", "--seed", "1", "--runs", "3000"]).exits(1).says("Saved");
            let input = sandbox.read(&format!("{testdata}/stress-1.in"));
            let (most, unit) = lines[0].rsplit_once(", in ").unwrap().1.split_once(' ').unwrap();
            let size = if unit == "lines" { input.lines().count() } else { input.len() };
            assert!(size <= most.parse().unwrap(), "{}: {input}", lines[0]);
            assert_eq!(sandbox.verify(&[]).json()["failed"], 1, "{}", lines[0]);
            std::fs::remove_dir_all(sandbox.path(&testdata)).unwrap();

            sandbox.copy(&testdata);
            // In CI nothing is proposed, which spares asking the slow reference.
            let json = run(sandbox.xtask_command(&["verify", "--json"]).env("CI", "true")).json();
            let mut verdicts =
                json["cases"].as_array().unwrap().iter().map(|case| &case["verdict"]);
            assert!(
                verdicts.any(|it| it == "WA" || it == "RE"),
                "no golden shows that {}",
                lines[0]
            );
            std::fs::remove_dir_all(sandbox.path(&testdata)).unwrap();
        }
    }
}
