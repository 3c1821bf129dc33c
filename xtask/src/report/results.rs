//! Records the results of a run, and writes them as JSON and as JUnit XML.

use super::excerpt::visible;
use crate::judge::Verdict;
use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::{ElementWriter, Writer};
use serde_json::json;
use std::io;
use std::time::Duration;
use xtask_runner::Usage;

type Xml = Writer<Vec<u8>>;

#[derive(Debug, Default)]
pub struct RunResults {
    problems: Vec<ProblemRecord>,
    /// How many problems were left out as unsolved.
    pub unsolved: usize,
}

#[derive(Debug, Default)]
struct ProblemRecord {
    name: String,
    cases: Vec<CaseRecord>,
    faults: Vec<String>,
}

#[derive(Debug)]
pub struct CaseRecord {
    pub name: String,
    pub verdict: Verdict,
    pub usage: Usage,
    evidence: String,
}

#[derive(Debug, Default)]
pub struct Totals {
    pub passed: usize,
    pub failed: usize,
    /// Those of the failed ones that only lack a golden.
    pub new: usize,
    pub ran: usize,
    pub faults: usize,
}

/// Returns a failing report, which stands in while a run lasts and stays if it stops early.
pub fn unfinished_junit() -> io::Result<Vec<u8>> {
    let mut record = RunResults::default();
    record.add_fault("verify", "the run did not finish".into());
    record.junit()
}

impl RunResults {
    pub fn add_case(
        &mut self,
        problem: &str,
        name: &str,
        verdict: Verdict,
        usage: Usage,
        evidence: String,
    ) {
        let case = CaseRecord { name: name.into(), verdict, usage, evidence };
        self.current(problem).cases.push(case);
    }

    pub fn add_fault(&mut self, problem: &str, message: String) {
        self.current(problem).faults.push(message);
    }

    pub fn cases_of(&mut self, problem: &str) -> &[CaseRecord] {
        &self.current(problem).cases
    }

    pub fn totals(&self) -> Totals {
        Totals::of(&self.problems)
    }

    /// Returns a problem's record. It is the last or a new one, since problems are reported in turn.
    fn current(&mut self, problem: &str) -> &mut ProblemRecord {
        if self.problems.last().is_none_or(|last| last.name != problem) {
            self.problems.push(ProblemRecord { name: problem.into(), ..ProblemRecord::default() });
        }
        self.problems.last_mut().expect("there is one now")
    }

    pub fn json(&self) -> String {
        let ms = |time: Duration| time.as_micros() as f64 / 1e3;
        let mut cases = Vec::new();
        let mut faults = Vec::new();
        for problem in &self.problems {
            for CaseRecord { name, verdict, usage, .. } in &problem.cases {
                cases.push(json!({
                    "problem": problem.name,
                    "case": name,
                    "verdict": verdict.code(),
                    "cpu_ms": ms(usage.cpu),
                    "wall_ms": ms(usage.wall),
                    "memory_kb": usage.memory / 1024,
                }));
            }
            for message in &problem.faults {
                faults.push(json!({"problem": problem.name, "message": message}));
            }
        }
        let Totals { passed, failed, ran, .. } = self.totals();
        let mut report = json!({
            "passed": passed,
            "failed": failed,
            "ran": ran,
            "unsolved": self.unsolved,
            "faults": faults,
        });
        // `json!` would copy the cases, which may be tens of thousands.
        report["cases"] = cases.into();
        format!("{report}\n")
    }

    /// Returns JUnit XML with a suite for each problem. A fault is a test case with an error.
    pub fn junit(&self) -> io::Result<Vec<u8>> {
        let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
        xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.totals().add_to(xml.create_element("testsuites")).write_inner_content(|xml| {
            self.problems.iter().try_for_each(|problem| write_suite(xml, problem))
        })?;
        Ok(xml.into_inner())
    }
}

impl Totals {
    fn of(problems: &[ProblemRecord]) -> Self {
        let mut totals = Self::default();
        for problem in problems {
            totals.faults += problem.faults.len();
            for case in &problem.cases {
                match case.verdict {
                    Verdict::Accepted => totals.passed += 1,
                    Verdict::Ran => totals.ran += 1,
                    _ => totals.failed += 1,
                }
                totals.new += usize::from(case.verdict == Verdict::New);
            }
        }
        totals
    }

    /// Adds the counts to a suite's element.
    fn add_to<'a>(&self, mut element: ElementWriter<'a, Vec<u8>>) -> ElementWriter<'a, Vec<u8>> {
        let Self { passed, failed, ran, faults, .. } = *self;
        let tests = passed + failed + ran + faults;
        for (key, number) in
            [("tests", tests), ("failures", failed), ("errors", faults), ("skipped", ran)]
        {
            element = element.with_attribute((key, number.to_string().as_str()));
        }
        element
    }
}

fn write_suite(xml: &mut Xml, problem: &ProblemRecord) -> io::Result<()> {
    let class = visible(&problem.name);
    let suite = xml.create_element("testsuite").with_attribute(("name", class.as_str()));
    Totals::of(std::slice::from_ref(problem)).add_to(suite).write_inner_content(|xml| {
        for case in &problem.cases {
            write_case(xml, &class, case)?;
        }
        for fault in &problem.faults {
            write_fault(xml, &class, &visible(fault))?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_case(xml: &mut Xml, class: &str, case: &CaseRecord) -> io::Result<()> {
    let name = visible(&case.name);
    let time = format!("{:.6}", case.usage.wall.as_secs_f64());
    let attributes = [("classname", class), ("name", &name), ("time", &time)];
    let element = xml.create_element("testcase").with_attributes(attributes);
    match case.verdict {
        Verdict::Accepted => element.write_empty()?,
        Verdict::Ran => {
            element.write_inner_content(|xml| write_detail(xml, "skipped", "RAN", ""))?
        }
        verdict => element.write_inner_content(|xml| {
            write_detail(xml, "failure", verdict.code(), &case.evidence)
        })?,
    };
    Ok(())
}

fn write_fault(xml: &mut Xml, class: &str, message: &str) -> io::Result<()> {
    xml.create_element("testcase")
        .with_attributes([("classname", class), ("name", "(set-up)")])
        .write_inner_content(|xml| write_detail(xml, "error", message, message))?;
    Ok(())
}

fn write_detail(xml: &mut Xml, tag: &str, message: &str, text: &str) -> io::Result<()> {
    let element = xml.create_element(tag).with_attribute(("message", message));
    element.write_text_content(BytesText::new(text))?;
    Ok(())
}
