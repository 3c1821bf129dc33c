//! Guesses many rules, and keeps those that hold in every sample.
//!
//! A wrong guess costs little, since it is dropped at the first sample that refutes it. A rule that
//! holds by chance only keeps an input from shrinking further.

use super::grid::{Position, Token, TokenGrid, WidthUnit};
use super::line_formula::LineFormula;
use super::measure::{Counter, Measure, Property, Size, Span};
use super::region::{Boundary, Field, Region};
use super::rules::{Rule, SMALL, Terms};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

/// More distinct words than this are no vocabulary.
const MAX_VOCABULARY: usize = 16;
const MAX_ALPHABET: usize = 8;
const MAX_WIDTHS: usize = 3;
/// A line with more tokens than this is a list.
const MAX_RECORD: i128 = 8;
/// By how much a size may differ from its count: `n - 1` edges of three tokens, and `n`, make -2.
const OFFSETS: RangeInclusive<i128> = -2..=SMALL;
/// The least gap of `a <= b` or `a < b`. A wider one is chance.
const TIGHT: RangeInclusive<i128> = 0..=1;

struct Learner<'a> {
    samples: &'a [TokenGrid],
    /// The numbers of the header that may count something.
    counts: Vec<Position>,
    rules: Vec<Rule>,
}

/// There is at least one sample. The rules of size come first, because they are cheap and refuse most edits.
pub fn learn(samples: &[TokenGrid]) -> Vec<Rule> {
    let mut learner = Learner { samples, counts: counts(samples), rules: Vec::new() };
    learner.totals();
    let regions = learner.regions();
    for region in &regions {
        learner.widths(region);
    }
    learner.words();
    for region in &regions {
        learner.terms(region);
        learner.values(region);
        learner.graph(region);
    }
    for region in learner.kinds_of_query() {
        learner.values(&region);
    }
    learner.rules
}

/// A number that is always the same, and small, is a constant of the format. Below the first line,
/// one on a line of varying width is an entry of a list.
fn counts(samples: &[TokenGrid]) -> Vec<Position> {
    let is_count = |place: &Position| {
        let values: Option<BTreeSet<i64>> = samples.iter().map(|it| it.number(*place)).collect();
        values.is_some_and(|all| all.len() > 1 || all.iter().any(|&it| i128::from(it) > SMALL))
    };
    let is_entry = |place: &Position| {
        let width = |sample: &TokenGrid| sample.lines[place.line].len();
        place.line > 0 && samples.iter().any(|sample| width(sample) != width(&samples[0]))
    };
    samples[0].header().into_iter().filter(|place| is_count(place) && !is_entry(place)).collect()
}

/// Where to look.
impl Learner<'_> {
    /// Each of the first lines alone, and the lists that may follow them.
    fn regions(&self) -> Vec<Region> {
        let mut regions: Vec<Region> = (0..5).map(Region::line).collect();
        for start in (1..4).map(Boundary::Top) {
            regions.extend((1..4).map(|step| Region { step, ..Region::below(start) }));
            regions.push(Region::between(start, Boundary::Bottom(1)));
            regions.extend(self.seams().into_iter().map(|seam| Region::between(start, seam)));
        }
        regions.extend(self.seams().into_iter().map(Region::below));
        regions.retain(|region| self.samples.iter().any(|it| region.lines(it).next().is_some()));
        regions
    }

    /// Where one list of lines may end and another begin: a count's lines on, if that is never
    /// past the end, and no count explains all the lines alone.
    fn seams(&self) -> Vec<Boundary> {
        let mut seams = Vec::new();
        for &count in self.counts.iter().filter(|count| count.line == 0) {
            let rest = Measure::Total { size: Size::Lines, less: vec![count] };
            let Some(rest) = self.span(&rest, |span| span.least >= 0) else { continue };
            if rest.least == rest.most && rest.least <= SMALL {
                return Vec::new();
            }
            let extras = 0..=rest.least.min(3) as usize;
            seams.extend(extras.map(|extra| Boundary::Counted { count, extra }));
        }
        seams
    }

    /// Whether its lines are like edges or queries: neither lists nor all lone tokens.
    fn holds_records(&self, region: &Region) -> bool {
        let width = Measure::Width(region.clone(), WidthUnit::Token);
        !region.is_one_line()
            && self.span(&width, |span| span.most <= MAX_RECORD).is_some_and(|span| span.most > 1)
    }

    /// Each kind of query has bounds of its own.
    fn kinds_of_query(&self) -> Vec<Region> {
        let mut starts = (1..5).map(Boundary::Top).chain(self.seams());
        starts.find_map(|start| self.tagged(Region::below(start))).unwrap_or_default()
    }

    /// The region, parted by the first token of its lines. Nothing, if that takes many values.
    fn tagged(&self, region: Region) -> Option<Vec<Region>> {
        let mut tags = BTreeSet::new();
        for sample in self.samples {
            tags.extend(region.lines(sample).filter_map(|line| sample.lines[line].first()));
            if tags.len() > MAX_ALPHABET {
                return None;
            }
        }
        Some(tags.iter().map(|&tag| Region { tag: Some(tag.clone()), ..region.clone() }).collect())
    }
}

/// What to guess.
impl Learner<'_> {
    /// How the whole grid is counted.
    fn totals(&mut self) {
        // Sums such as n, 2n and n + m.
        let mut sums = Vec::new();
        for (index, &a) in self.counts.iter().enumerate() {
            sums.extend([vec![a], vec![a, a], vec![a, a, a]]);
            for &b in &self.counts[..index] {
                sums.extend([vec![a, b], vec![a, a, b], vec![a, b, b]]);
            }
        }
        let mut try_total = |size: Size| {
            let total = |less| Measure::Total { size: size.clone(), less };
            self.try_size(total(Vec::new()), sums.iter().cloned().map(total).collect())
        };
        try_total(Size::Tokens);
        if !try_total(Size::Lines) {
            self.blocks();
        }
        self.try_exactly(Measure::Asymmetry, 0..=0);
        self.try_constant(Measure::Diagonal);
        for count in self.counts.clone() {
            // A count that never varies shows nothing by being even.
            if self.samples.iter().any(|it| it.number(count) != self.samples[0].number(count)) {
                self.try_constant(Measure::Parity(count));
            }
        }
    }

    /// Sections that bring their own counts: once, or as often as the first line says.
    fn blocks(&mut self) {
        let layouts = LineFormula::guesses();
        let fitting = layouts.iter().find(|layout| self.samples.iter().all(|it| layout.fits(it)));
        if let Some(layout) = fitting {
            self.rules.push(Rule::Fits(layout.clone()));
            return;
        }
        for count in self.counts.clone().into_iter().filter(|count| count.line == 0) {
            for layout in layouts.iter().cloned() {
                let size = Size::Blocks { layout, start: 1 };
                self.try_exactly(Measure::Total { size, less: vec![count] }, 0..=0);
            }
        }
    }

    /// A line's count stands in the header, or a few lines above it.
    fn widths(&mut self, region: &Region) {
        let mut counters: Vec<Counter> = self.counts.iter().copied().map(Counter::Header).collect();
        for lines in 0..3 {
            counters.extend((0..2).map(|column| Counter::Above { lines, column }));
        }
        for unit in [WidthUnit::Token, WidthUnit::Character] {
            let overhangs =
                counters.iter().map(|&it| Measure::WidthMinusCount(region.clone(), unit, it));
            self.try_size(Measure::Width(region.clone(), unit), overhangs.collect());
        }
        self.try_floor(Measure::Width(region.clone(), WidthUnit::Token), 1..=1);
    }

    /// The vocabulary, and the characters that must occur, such as the start of a maze.
    fn words(&mut self) {
        self.try_among(Terms::Words, MAX_VOCABULARY);
        self.try_among(Terms::LastToken, 1);
        let words = self.samples[0].cells().filter_map(Token::word);
        let characters: BTreeSet<char> = words.flat_map(str::chars).collect();
        if characters.contains(&'(') {
            self.try_exactly(Measure::UnmatchedBrackets, 0..=0);
        }
        for measure in characters.into_iter().map(Measure::Character) {
            // A common character is in every sample too, but is seldom there just once.
            let is_once = |it: &&TokenGrid| measure.read(it).is_some_and(|span| span.least == 1);
            if !self.try_exactly(measure.clone(), 1..=2)
                && self.span(&measure, |span| span.least >= 1).is_some()
                && self.samples.iter().filter(is_once).count() > self.samples.len() / 10
            {
                self.rules.push(Rule::AtLeast(measure, 1));
            }
        }
    }

    /// What some lines are made of.
    fn terms(&mut self, region: &Region) {
        if self.holds_records(region) {
            self.try_among(Terms::Queries(region.clone()), MAX_VOCABULARY);
            self.try_among(Terms::Widths(region.clone()), MAX_WIDTHS);
        }
        if region.start != Boundary::Top(0) {
            self.try_among(Terms::Characters(region.clone()), MAX_ALPHABET);
        }
    }

    /// Bounds, order and distinctness in some lines.
    fn values(&mut self, region: &Region) {
        for column in [None, Some(0), Some(1), Some(2), Some(3)] {
            self.bounds(region.field(column));
            if column.is_none() || !region.is_one_line() {
                self.sequence(region.field(column));
            }
        }
        // A range, as in `l r x` or `2 l r`, or a limit, as in `n k`.
        for (from, to) in [(0, 1), (1, 2), (2, 3), (0, 2), (1, 3)] {
            self.try_order(Measure::Rise { region: region.clone(), from, to });
        }
        self.try_constant(Measure::RepeatsInLine(region.clone(), 2));
        if !region.is_one_line() {
            self.try_constant(Measure::RepeatsInLine(region.clone(), usize::MAX));
            self.try_constant(Measure::RepeatedLines(region.clone()));
        }
    }

    fn bounds(&mut self, field: Field) {
        // Shrinking moves a number towards zero, so only a bound on that side matters.
        self.try_floor(Measure::Value(field.clone()), 1..=i128::MAX);
        self.try_ceiling(Measure::Value(field.clone()), i128::MIN..=-1);
        for count in self.counts.clone() {
            self.try_floor(Measure::CountMinusValue(field.clone(), count), TIGHT);
        }
    }

    fn sequence(&mut self, field: Field) {
        self.try_order(Measure::Step(field.clone()));
        self.try_floor(Measure::Lag(field.clone()), -2..=1);
        self.try_constant(Measure::RepeatedTokens(field.clone()));
        // The parent of a root, or the start in a grid of numbers.
        for marker in -1..=2 {
            self.try_exactly(Measure::Occurrences(field.clone(), marker), 1..=1);
        }
    }

    fn graph(&mut self, region: &Region) {
        let measure = |property| Measure::Graph(region.clone(), property);
        if region.step == 1 && self.holds_records(region) {
            self.try_exactly(measure(Property::Components), 1..=1);
            if !self.try_exactly(measure(Property::Cycles), 0..=0) {
                self.try_exactly(measure(Property::ParallelEdges), 0..=0);
            }
        }
    }
}

/// Which guesses to keep.
impl Learner<'_> {
    /// A size is fixed, or follows a count. If a large one does both, the generator is just
    /// keeping the count fixed. Tells whether it does either.
    fn try_size(&mut self, size: Measure, less_each_count: Vec<Measure>) -> bool {
        if self.try_exactly(size.clone(), 0..=SMALL) {
            return true;
        }
        let mut is_counted = false;
        for measure in less_each_count {
            is_counted |= self.try_exactly(measure, OFFSETS);
        }
        is_counted || self.try_exactly(size, 0..=i128::MAX)
    }

    fn try_constant(&mut self, measure: Measure) {
        self.try_exactly(measure, i128::MIN..=i128::MAX);
    }

    /// Keeps the measure if it has one value, which is `plausible`. Tells whether it did.
    fn try_exactly(&mut self, measure: Measure, plausible: RangeInclusive<i128>) -> bool {
        let span = self.span(&measure, |it| it.least == it.most && plausible.contains(&it.least));
        self.rules.extend(span.map(|span| Rule::Exactly(measure, span.least)));
        span.is_some()
    }

    /// Keeps a difference that is never negative, or never positive.
    fn try_order(&mut self, difference: Measure) {
        self.try_floor(difference.clone(), TIGHT);
        self.try_ceiling(difference, -1..=0);
    }

    fn try_floor(&mut self, measure: Measure, plausible: RangeInclusive<i128>) {
        let span = self.span(&measure, |span| span.least >= *plausible.start());
        if let Some(span) = span.filter(|span| plausible.contains(&span.least)) {
            self.rules.push(Rule::AtLeast(measure, span.least));
        }
    }

    fn try_ceiling(&mut self, measure: Measure, plausible: RangeInclusive<i128>) {
        let span = self.span(&measure, |span| span.most <= *plausible.end());
        if let Some(span) = span.filter(|span| plausible.contains(&span.most)) {
            self.rules.push(Rule::AtMost(measure, span.most));
        }
    }

    /// Keeps the terms if there are at most so many.
    fn try_among(&mut self, terms: Terms, most: usize) {
        let mut known = BTreeSet::new();
        for sample in self.samples {
            known.extend(terms.read(sample));
            if known.len() > most {
                return;
            }
        }
        self.rules.push(Rule::Among(terms, known));
    }

    /// Over all the samples. Nothing, if none has a value, or as soon as `holds` fails.
    fn span(&self, measure: &Measure, holds: impl Fn(Span) -> bool) -> Option<Span> {
        let mut span = Span::EMPTY;
        for sample in self.samples {
            span = span.join(measure.read(sample)?);
            if !span.is_empty() && !holds(span) {
                return None;
            }
        }
        (!span.is_empty()).then_some(span)
    }
}
