//! Finds what may overtake or lose the output that io-util's `Io` still buffers. The samples may never
//! take that path, and then only the judge would notice.
//!
//! Each function is walked in the order that it runs, with one fact in hand: whether `Io` may hold
//! output. A call passes that fact in and out by the function's name, so all the functions are walked
//! again until nothing more is learnt. A write to `std::io::stdout()` is not seen.
//!
//! These are no hazards: code that the judge does not compile or that is behind a `false` constant, a
//! `println!` beside an `Io` that writes to a file, and an exit with a status that is plainly not 0.

use super::live_code::{live_tokens, value_of_constant};
use crate::lex::tokens::{
    Cursor, Token, contains, is_keyword, is_metavariable, is_word, words_after,
};
use crate::parse::paths::parse_path;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

const PRINTS: [&str; 4] = ["print", "print_all", "print_each", "print_grid"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hazard {
    Print,
    Println,
    Exit,
}

/// A read flushes the output if it has to wait.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Input {
    /// It may all have been taken in at the first read.
    #[default]
    File,
    /// A read after a print is taken to wait for the reply.
    Dialogue,
}

/// A function, a macro, or a closure that has a name.
#[derive(Clone, Copy, Debug)]
struct Function<'a> {
    name: &'a str,
    body: Cursor<'a>,
    end: Cursor<'a>,
}

#[derive(Debug, Default)]
struct Flow<'a> {
    functions: BTreeSet<&'a str>,
    /// The types and modules that the file defines.
    owners: BTreeSet<&'a str>,
    /// The variables and fields that hold an `Io`.
    ios: BTreeSet<&'a str>,
    writes_to_stdout: bool,
    input: Input,
    /// The functions after which `Io` may hold output.
    printers: BTreeSet<&'a str>,
    /// The functions that may be called while it does, each with the line of such a call.
    called_with_output: BTreeMap<&'a str, usize>,
    /// Whether `Io` may hold output at a `return` of the function that is being walked.
    held_at_return: bool,
    /// The last line that was passed outside the block.
    line: usize,
    hazards: BTreeSet<(usize, Hazard)>,
}

/// Lists the hazards of a file that is compiled with these flags, each with its line. One in the
/// block has the line of the call that leads there.
pub fn output_hazards(source: &str, flags: &[String], input: Input) -> BTreeSet<(usize, Hazard)> {
    // Every `test` comes here, and a file that never names the library need not be split into tokens.
    if !source.contains("io_util") {
        return BTreeSet::new();
    }
    let all = live_tokens(source, flags);
    // The code of `Io` itself is known to be right.
    let library = Cursor::each(&all).find(|at| at.starts_with(&["mod", "io_util", "{"]));
    let tokens = match library {
        Some(at) => [at.passed(), at.skip(2).skip_group().rest()].concat(),
        None => all,
    };
    if !contains(&tokens, "io_util") || !contains(&tokens, "Io") {
        return BTreeSet::new();
    }
    let functions: Vec<Function> = Cursor::each(&tokens).filter_map(Function::at).collect();
    let mut flow = Flow {
        functions: functions.iter().map(|function| function.name).collect(),
        owners: words_after(&tokens, &["enum", "mod", "struct", "trait", "type"])
            .into_iter()
            .collect(),
        ios: names_of_io(&tokens),
        writes_to_stdout: Cursor::each(&tokens).any(opens_stdout),
        input,
        ..Flow::default()
    };
    loop {
        let known = flow.printers.len() + flow.called_with_output.len();
        for &Function { name, body, end } in &functions {
            if flow.walk_function(body, end, false) {
                flow.printers.insert(name);
            }
            if let Some(&line) = flow.called_with_output.get(name) {
                flow.line = line;
                flow.walk_function(body, end, true);
            }
        }
        if known == flow.printers.len() + flow.called_with_output.len() {
            return flow.hazards;
        }
    }
}

impl<'a> Function<'a> {
    fn at(at: Cursor<'a>) -> Option<Self> {
        let name = match (at.text(), at.after(1)) {
            ("macro_rules", _) | ("let", "mut") => at.skip(2),
            ("fn" | "let", _) => at.skip(1),
            _ => return None,
        };
        if at.text() == "let" {
            let is_closure = name.after(1) == "=" && matches!(name.after(2), "|" | "move");
            let end = name.find(&[";", "}"]);
            return is_closure.then_some(Self { name: name.text(), body: name.skip(2), end });
        }
        let open = name.find(&["{", ";", "}"]);
        let has_body = is_word(name.text()) && open.text() == "{";
        has_body.then_some(Self { name: name.text(), body: open.skip(1), end: open.skip_group() })
    }
}

/// Each of its walks is told whether `Io` may hold output before some code, and tells whether it may
/// after.
impl<'a> Flow<'a> {
    fn walk_function(&mut self, body: Cursor<'a>, end: Cursor<'a>, held: bool) -> bool {
        let of_caller = mem::take(&mut self.held_at_return);
        let held_at_end = self.walk_block(body, end, held);
        mem::replace(&mut self.held_at_return, of_caller) || held_at_end
    }

    fn walk_block(&mut self, mut at: Cursor<'a>, end: Cursor<'a>, held_before: bool) -> bool {
        let held_at_earlier_return = self.held_at_return;
        let mut held = held_before;
        // A branch never sees what those before it have left.
        let mut held_by_earlier_ifs = false;
        let mut held_by_earlier_arms = false;
        let mut makes_io = false;
        let mut returns = false;
        while at.index < end.index {
            let mut next = at.skip(1);
            if let Some(function) = Function::at(at) {
                next = function.end;
            } else if at.text() == "{" {
                next = at.skip_group();
                held_by_earlier_ifs |= self.walk_block(at.skip(1), next, held);
                if next.text() != "else" {
                    held |= mem::take(&mut held_by_earlier_ifs);
                }
            } else if at.starts_with(&["=", ">"]) {
                held_by_earlier_arms |= mem::replace(&mut held, held_before);
            } else if matches!(at.text(), "for" | "while" | "loop") {
                next = at.find(&["{"]).skip_group();
                held = repeat(held, |held| self.walk_block(at.skip(1), next, held));
            } else if at.text() == "|" && matches!(at.before(1), "(" | "," | "move") {
                next = at.find(&[")", ";", "}"]);
                held = repeat(held, |held| self.walk_function(at.skip(1), next, held));
            } else {
                makes_io |= at.starts_with(&["Io", "::"]);
                returns |= at.text() == "return" && matches!(at.before(1), "{" | "}" | ";");
                held = self.step(at, held);
            }
            at = next;
        }
        // However the block is left, that drops its `Io`.
        if makes_io {
            self.held_at_return = held_at_earlier_return;
            return false;
        }
        if returns {
            self.held_at_return |= held;
            return false;
        }
        held || held_by_earlier_arms
    }

    /// Tells whether the name at the cursor calls one of the file's functions, or passes it on.
    fn is_call(&self, at: Cursor) -> bool {
        let owner = at.before(2);
        let is_foreign = at.before(1) == "::" && !self.owners.contains(owner) && !is_keyword(owner);
        let is_argument = matches!(at.before(1), "(" | ",") && at.after(1) == ")";
        self.functions.contains(at.text())
            && !is_foreign
            && (is_argument || matches!(at.after(1), "(" | "!" | "::"))
    }

    /// Passes one token.
    fn step(&mut self, at: Cursor<'a>, held: bool) -> bool {
        if at.line() > 0 {
            self.line = at.line();
        }
        let name = at.text();
        let is_on_io = at.before(1) == "." && self.ios.contains(at.before(2));
        let is_own_method = is_on_io && (PRINTS.contains(&name) || name == "exit");
        if !is_own_method && self.is_call(at) {
            if held {
                self.called_with_output.entry(name).or_insert(self.line);
            }
            return held || self.printers.contains(name);
        }
        let hazard = match (at.before(1), name, at.after(1)) {
            (".", _, "(") if PRINTS.contains(&name) => return true,
            (_, "write" | "writeln", "!") => {
                let target = at.skip(3).find(&[",", ")"]).before(1);
                return held || self.ios.contains(target) || is_metavariable(target);
            }
            (_, "drop", "(") => return held && !owns_io(at.after(2), at.passed()),
            (".", "exit", "(") => return held && !is_on_io,
            (".", _, "(" | "::") if is_on_io => return held && self.input == Input::File,
            (_, "print", "!") if self.writes_to_stdout => Hazard::Print,
            (_, "println", "!") if self.writes_to_stdout => Hazard::Println,
            (_, "exit", "(") if !is_failing_status(at.skip(2)) => Hazard::Exit,
            _ => return held,
        };
        if held {
            self.hazards.insert((self.line, hazard));
        }
        held
    }
}

/// Walks code that may run any number of times.
fn repeat(held: bool, mut walk: impl FnMut(bool) -> bool) -> bool {
    let held_after = walk(held);
    if held_after && !held {
        walk(true);
    }
    held || held_after
}

/// Lists the names that are declared as an `Io`, or as in `out = &mut io`. In a trait for `Io`, `self`
/// is one.
fn names_of_io(tokens: &[Token]) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for at in Cursor::each(tokens) {
        let borrows_io =
            at.skip(1).starts_with(&["=", "&", "mut"]) && names.contains(at.find(&[";"]).before(1));
        if borrows_io || declares_io(at) {
            names.insert(at.text());
        } else if at.starts_with(&["for", "Io", "{"]) {
            names.insert("self");
        }
    }
    names
}

/// Returns true at the `io` of `io = Io::new()` and of `io: &mut io_util::Io`.
fn declares_io(at: Cursor) -> bool {
    let mut after = at.skip(2);
    while matches!(after.text(), "&" | "mut") || after.text().starts_with('\'') {
        after = after.skip(1);
    }
    matches!(at.after(1), ":" | "=") && parse_path(after).iter().any(|segment| segment == "Io")
}

/// Tells whether the code last declared a name as an `Io`, and not as a reference to one.
fn owns_io(name: &str, code: &[Token]) -> bool {
    let declarations =
        Cursor::each(code).filter(|at| at.text() == name && matches!(at.after(1), ":" | "="));
    declarations.last().is_some_and(|at| declares_io(at) && at.after(2) != "&")
}

fn opens_stdout(at: Cursor) -> bool {
    at.starts_with(&["Io", "::", "new"])
        || at.starts_with(&["Io", "::", "files"])
            && at.skip(4).find(&[",", ")"]).after(1) == "\"-\""
}

/// Tells whether an argument of `exit` is known not to be 0, so that nobody reads the output.
fn is_failing_status(argument: Cursor) -> bool {
    let value = value_of_constant(argument);
    value.text() == "-" || value.text().parse::<i32>().is_ok_and(|status| status != 0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::HandWritten;

    fn hazards(main: &str, items: &str) -> Vec<Hazard> {
        let source = format!("use io_util::Io; fn main() {{ {main} }} {items}");
        let flags = ["--cfg".into(), "ONLINE_JUDGE".into()];
        output_hazards(&source, &flags, Input::File).into_iter().map(|(_, hazard)| hazard).collect()
    }

    fn with_io(body: &str, items: &str) -> Vec<Hazard> {
        hazards(&format!("let mut io = Io::new(); {body}"), items)
    }

    #[test]
    fn an_exit_loses_only_what_may_still_be_buffered() {
        for (body, items, loses) in [
            ("io.print(1); exit(0);", "", true),
            ("writeln!(io, \"1\"); std::process::exit(status);", "", true),
            ("io.print(1); drop(io); exit(0);", "", false),
            ("io.print(1); std::mem::drop(io); if a { exit(0) } exit(0);", "", false),
            ("io.print(1); let v = vec![1]; drop(v); exit(0);", "", true),
            ("io.print(1); exit(0); drop(io);", "", true),
            ("io.print(1); if a { drop(io); exit(0) } exit(0);", "", true),
            ("io.print(1); f(io);", "fn f(out: io_util::Io) { drop(out); exit(0) }", false),
            ("io.print(1); f(&mut io);", "fn f(io: &mut Io) { drop(io); exit(0) }", true),
            ("io.print(1); maze.exit(0); io.exit(0);", "", false),
            ("io.print(1); exit(2);", "fn exit(door: u8) {}", false),
            ("io.print(1); exit();", "fn exit() { process::exit(0) }", true),
            ("io.print(1); exit(3); exit(-1); exit(DECLINE);", "const DECLINE: i32 = 3;", false),
            ("io.print(1); exit(OK);", "const OK: i32 = 0;", true),
            ("let n: u8 = io.read(); if n == 0 { exit(0) } io.print(1);", "", false),
            ("for x in xs { if x { exit(0) } io.print(1); }", "", true),
            (
                "if f(&mut io) { exit(0) }",
                "fn f(io: &mut Io) -> bool { io.print(1); return a; }",
                true,
            ),
            ("let out = &mut io; writeln!(out); exit(0);", "", true),
            ("io.yes(); exit(0);", "impl Yes for Io { fn yes(&mut self) { write!(self) } }", true),
            ("out!(io); exit(0);", "macro_rules! out { ($w:expr) => { writeln!($w) } }", true),
            ("let quit = || exit(0); io.print(1); quit();", "", true),
        ] {
            let expected = if loses { vec![Hazard::Exit] } else { Vec::new() };
            assert_eq!(with_io(body, items), expected, "{body} {items}");
        }
        assert_eq!(hazards("{ let io = Io::new(); io.print(1); } exit(0);", ""), []);
        let solve = "fn solve() { let io = Io::new(); if a { io.print(1); return; } io.print(2) }";
        assert_eq!(hazards("solve(); exit(0);", solve), []);
        let to_file = "let io = Io::files(\"a.in\", \"a.out\"); io.print(1); println!(); exit(0);";
        assert_eq!(hazards(to_file, ""), [Hazard::Exit]);
    }

    #[test]
    fn a_println_overtakes_only_what_was_printed_before_it() {
        let solve = "fn solve(io: &mut Io) { io.print_all(0..2) }";
        for (body, items, overtakes) in [
            ("io.print(1); println!();", "", true),
            ("println!(); io.print(1);", "", false),
            ("let n: u8 = io.read(); println!(\"{n}\");", "", false),
            ("write!(text, \"1\"); println!();", "", false),
            ("writeln!(&mut io); if a { std::println!() }", "", true),
            ("if a { io.print(1) } else if b { io.print(2) } else { println!() }", "", false),
            ("if a { io.print(1) } else { io.print(2) } println!();", "", true),
            ("if a { io.print(1); return; } println!();", "", false),
            ("while a { if b { io.print(1) } else { println!() } }", "", true),
            ("xs.for_each(|x| { println!(); io.print(x) });", "", true),
            ("xs.for_each(|x| if x { println!() } else { io.print(x) });", "", true),
            ("for x in xs.map(|x| { x }) { println!(); io.print(x) }", "", true),
            ("for x in xs { if x { io.print(1); return; } } println!();", "", false),
            ("match x { Some(s) => io.print(s), None => println!() }", "", false),
            ("match x { Some(s) => { io.print(s) } None => {} } println!();", "", true),
            (
                "loop { f(&mut io) }",
                "fn f(io: &mut Io) { if a { io.print(1); return; } println!() }",
                true,
            ),
            (
                "f(&mut io);",
                "fn f(io: &mut Io) { if a { io.print(1); return; } println!() }",
                false,
            ),
            (
                "io.print(1); let ans = Vec::new();",
                "fn ans() { println!() } fn new() { ans() }",
                false,
            ),
            ("io.print(1); D::new();", "struct D; impl D { fn new() { println!() } }", true),
            ("io.print(1); xs.for_each(show);", "fn show(x: u8) { println!() }", true),
            ("io.print(1); if DEBUG { println!() }", "const DEBUG: bool = false;", false),
            ("io.print(1); if DEBUG { println!() }", "const DEBUG: bool = true;", true),
            ("io.print(1); if !cfg!(ONLINE_JUDGE) { println!() }", "", false),
            ("io.print(1); if cfg!(ONLINE_JUDGE) { } else { println!() }", "", false),
            ("io.print(1); if cfg!(debug_assertions) || a { println!() }", "", true),
            ("solve(&mut io); println!();", solve, true),
            ("loop { println!(); solve(&mut io); }", solve, true),
            ("println!(); solve(&mut io);", solve, false),
            ("io.print(1); say!();", "macro_rules! say { () => { println!() } }", true),
            ("io.print(1);", "fn unused() { println!() }", false),
            ("f(&mut io);", "fn f(o: &mut Io) { if a { f(o) } println!(); o.print(1) }", true),
            ("io.print(1); println!();", "macro_rules! println { () => {} }", false),
            (
                "board.print(); println!();",
                "impl Board { fn print(&self) { eprint!(\"\") } }",
                false,
            ),
            ("io.print(1); eprintln!(); /* println!() */ \"println!()\";", "", false),
            ("io.print(1); #[cfg(debug_assertions)] println!();", "", false),
            ("io.print(1); #[cfg(not(ONLINE_JUDGE))] if a < b { } else { println!() }", "", false),
            ("io.print(1); #[cfg(any(local, feature = \"x\"))] { println!() }", "", false),
            ("io.print(1); if cfg!(debug_assertions) { println!() }", "", false),
            ("io.print(1); #[cfg(test)] f(); #[cfg(ONLINE_JUDGE)] println!();", "", true),
            ("io.print(1); #[cfg(unix)] println!();", "", true),
        ] {
            let expected = if overtakes { vec![Hazard::Println] } else { Vec::new() };
            assert_eq!(with_io(body, items), expected, "{body} {items}");
        }
        let to_stdout = "let io = Io::files(\"a.in\", \"-\"); io.print(1); print!(\"\");";
        assert_eq!(hazards(to_stdout, ""), [Hazard::Print]);
        let own = "struct Io; fn main() { let io = Io::new(); io.print(1); println!(); }";
        assert!(output_hazards(own, &[], Input::File).is_empty());
    }

    #[test]
    fn only_in_a_dialogue_does_a_read_flush() {
        let source = "fn main() { let io = io_util::Io::new(); loop { io.print(1); if io.read() { exit(0) } } }";
        assert_eq!(output_hazards(source, &[], Input::File).len(), 1);
        assert!(output_hazards(source, &[], Input::Dialogue).is_empty());
    }

    #[test]
    fn a_hazard_in_a_library_is_placed_at_its_call() {
        let main = "fn main() {\n let io = io_util::Io::new(); io.print(1);\n lib::yes();\n}\n";
        let block = "mod io_util { fn print() { exit(0) } }\nmod lib { fn yes() { println!() } }\n";
        let source = HandWritten::of(main).unwrap().fill(block);
        assert_eq!(output_hazards(&source, &[], Input::File), [(3, Hazard::Println)].into());
    }
}
