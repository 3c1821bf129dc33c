use super::*;
use std::cell::RefCell;
use std::fmt::Debug;
use std::io::{self, Read, Result, Write};
use std::rc::Rc;
use std::str::FromStr;

/// A reader that limits the bytes of each read, as a pipe may.
struct ChunkedReader<'a>(&'a [u8], usize);

impl Read for ChunkedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let len = self.1.min(buffer.len());
        self.0.read(&mut buffer[..len])
    }
}

/// A terminal at which nothing more has been typed. Reading it fails the test.
struct IdleTerminal;

impl Read for IdleTerminal {
    fn read(&mut self, _: &mut [u8]) -> Result<usize> {
        panic!("it waited for more input");
    }
}

/// Returns the message for the first token that is not an `i8`.
fn first_error(reader: impl Read) -> String {
    let mut input = Scanner::new(reader);
    std::iter::repeat_with(|| input.int::<i8>("a byte")).find_map(Result::err).unwrap().to_string()
}

fn assert_reads_like_std<T>(token: &str)
where
    T: FromStr + TryFrom<i64> + PartialEq + Debug,
{
    let text = format!("0 {token}\n{:30}", "");
    let mut input = Scanner::new(text.as_bytes());
    input.word("a zero").unwrap();
    assert_eq!(input.int::<T>("it").ok(), token.parse::<T>().ok(), "{token}");
}

#[test]
fn integers_of_every_width_read_as_std_reads_them() {
    let mut rng = fastrand::Rng::with_seed(1);
    let edges = (0..127).flat_map(|bit| [-1, 0, 1].map(|step| (1i128 << bit) + step));
    let mut tokens: Vec<String> = edges.flat_map(|n| [n, -n]).map(|n| n.to_string()).collect();
    tokens.extend([u128::MAX.to_string(), i128::MIN.to_string(), "9".repeat(40)]);
    tokens.extend(["-", "+7", "-0", "-00", "-07", "--1", "007", "1-", "1.0"].map(String::from));
    for _ in 0..20_000 {
        let mut token: String = (0..rng.usize(1..22)).map(|_| rng.digit(10)).collect();
        token.insert(
            rng.usize(..=token.len()),
            rng.choice(['0', '9', '-', '/', ':', '?', '@', 'é']).unwrap(),
        );
        tokens.push(token);
    }
    for token in &tokens {
        assert_reads_like_std::<i8>(token);
        assert_reads_like_std::<u16>(token);
        assert_reads_like_std::<i32>(token);
        assert_reads_like_std::<i64>(token);
        assert_reads_like_std::<u64>(token);
        assert_reads_like_std::<i128>(token);
        assert_reads_like_std::<u128>(token);
    }
}

/// Returns numbers of every length between all kinds of blanks. Some hold one character of `junk`.
fn random_text(rng: &mut fastrand::Rng, junk: &str) -> String {
    let blanks = [" ", " ", "\n", "\r\n", "\t", "   ", "\x0b", "\x1a", "\u{a0}", "\u{feff}"];
    let mut text = String::new();
    for _ in 0..60 {
        let mut token = rng.choice(["", "", "-", "0"]).unwrap().to_string();
        let most = rng.choice([3, 10, 21, 41]).unwrap();
        token.extend((0..rng.usize(1..most)).map(|_| rng.digit(10)));
        if rng.u8(..4) == 0 {
            let junk: Vec<char> = junk.chars().collect();
            token.insert(rng.usize(..=token.len()), rng.choice(junk).unwrap());
        }
        text += &(token + rng.choice(blanks).unwrap());
    }
    text
}

fn chunked(rng: &mut fastrand::Rng, text: &str) -> ChunkedReader<'static> {
    ChunkedReader(
        text.as_bytes().to_vec().leak(),
        rng.choice([1, 3, 8, 25, 61, 200, 9999]).unwrap(),
    )
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_blank).filter(|token| !token.is_empty())
}

/// Checks `Scanner` and `Io` against `str::parse`, on text that arrives in chunks of a random size.
fn assert_streams_like_std<T>(seed: u64)
where
    T: Readable + FromStr + TryFrom<i64> + PartialEq + Debug,
{
    let rng = &mut fastrand::Rng::with_seed(seed);
    let text = random_text(rng, "-+./:e!~\0\x1f\x7f°中");
    let mut input = Scanner::new(chunked(rng, &text));
    for token in tokens(&text) {
        assert_eq!(input.int::<T>("it").ok(), token.parse().ok(), "{token:?} in {text:?}");
    }
    assert!(input.at_end().unwrap());

    let good: Vec<&str> = tokens(&text).filter(|token| token.parse::<T>().is_ok()).collect();
    let mut io = Io::over(Box::new(chunked(rng, &good.join("\r\n"))), Box::new(io::sink()));
    for token in good {
        assert_eq!(Some(io.read::<T>()), token.parse().ok(), "{token:?} in {text:?}");
    }
    assert!(io.at_end());
}

#[test]
fn integers_read_as_std_reads_them_however_the_input_is_split() {
    for seed in 0..200 {
        assert_streams_like_std::<u8>(seed);
        assert_streams_like_std::<i32>(seed);
        assert_streams_like_std::<i64>(seed);
        assert_streams_like_std::<u64>(seed);
        assert_streams_like_std::<i128>(seed);
        assert_streams_like_std::<u128>(seed);
    }
}

#[test]
fn words_and_floats_read_as_std_reads_them_however_the_input_is_split() {
    let rng = &mut fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let text = random_text(rng, "...ex!~\0\x1f\x7f°中");
        let mut input = Scanner::new(chunked(rng, &text));
        for token in tokens(&text) {
            match rng.bool() {
                true => assert_eq!(input.word("it").unwrap(), token, "{text:?}"),
                false => assert_eq!(input.parse::<f64>("it").ok(), token.parse().ok(), "{text:?}"),
            }
        }
        assert!(input.at_end().unwrap());
    }
}

/// A writer whose bytes the test can read after giving it to an `Io`.
#[derive(Clone, Default)]
struct SharedOutput(Rc<RefCell<Vec<u8>>>);

impl Write for SharedOutput {
    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }
}

impl SharedOutput {
    fn io(&self) -> Io {
        Io::over(Box::new(io::empty()), Box::new(self.clone()))
    }

    fn text(&self) -> String {
        String::from_utf8(self.0.borrow().clone()).unwrap()
    }
}

#[test]
fn integers_print_as_std_prints_them() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut magnitudes: Vec<u64> = (0..50_000).map(|_| rng.u64(..) >> rng.u32(..64)).collect();
    magnitudes.extend((0..20).flat_map(|zeros| [10u64.pow(zeros) - 1, 10u64.pow(zeros)]));
    magnitudes.extend([u64::MAX, 1 << 63]);
    let output = SharedOutput::default();
    let mut io = output.io();
    let mut expected = String::new();
    for n in magnitudes {
        let negative = (n as i64).wrapping_neg();
        let narrow = n as i8;
        let wide = -i128::from(n);
        io.print((n, negative, narrow, wide));
        expected += &format!("{n} {negative} {narrow} {wide}\n");
    }
    drop(io);
    output.text().lines().zip(expected.lines()).for_each(|(line, want)| assert_eq!(line, want));
    assert_eq!(output.text().len(), expected.len());
}

#[test]
fn iterators_print_as_one_line_as_many_lines_or_as_a_grid() {
    let output = SharedOutput::default();
    let mut io = output.io();
    let matrix = vec![vec![1, 2], vec![], vec![3]];
    io.print_all((1..4).map(|x| x * x));
    io.print_all(&matrix);
    io.print_all(0..0);
    io.print_each(&matrix);
    io.print_each(["a", "b"].into_iter().zip(1..));
    io.print_each(0..0);
    io.print_grid(&[b".#".to_vec(), Vec::new(), vec![0xe4, 0xb8, 0xad]]);
    io.print_grid([*b"ab", *b"cd"]);
    drop(io);
    assert_eq!(output.text(), "1 4 9\n1 2 3\n\n1 2\n\n3\na 1\nb 2\n.#\n\n中\nab\ncd\n");
}

#[test]
fn a_long_line_is_not_held_in_memory() {
    let output = SharedOutput::default();
    let mut io = output.io();
    io.print(vec![7; 1_000_000]);
    assert!(output.text().len() > 1_900_000);
}

#[test]
fn each_io_prints_to_its_own_output() {
    let outputs = [SharedOutput::default(), SharedOutput::default()];
    let mut first = outputs[0].io();
    let mut second = outputs[1].io();
    first.print(1);
    second.print(2);
    drop((first, second));
    assert_eq!(outputs.map(|output| output.text()), ["1\n", "2\n"]);
}

#[test]
fn a_users_type_is_given_only_what_was_read() {
    struct Natural(u32);
    impl From<i64> for Natural {
        fn from(n: i64) -> Self {
            Self(n.try_into().unwrap())
        }
    }
    impl FromStr for Natural {
        type Err = std::num::ParseIntError;
        fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
            text.parse().map(Self)
        }
    }
    let text = format!("4 5{:30}", "");
    let mut input = Scanner::new(text.as_bytes());
    assert_eq!([(); 2].map(|()| input.int::<Natural>("it").unwrap().0), [4, 5]);
}

#[test]
fn minus_zero_is_no_number_for_a_users_unsigned_type() {
    #[derive(Debug, PartialEq)]
    struct Count(u32);
    impl TryFrom<i64> for Count {
        type Error = std::num::TryFromIntError;
        fn try_from(n: i64) -> std::result::Result<Self, Self::Error> {
            n.try_into().map(Self)
        }
    }
    impl FromStr for Count {
        type Err = std::num::ParseIntError;
        fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
            text.parse().map(Self)
        }
    }
    for token in ["0", "7", "-0", "-000", "-7"] {
        assert_reads_like_std::<Count>(token);
    }
}

#[test]
fn a_gap_of_several_blanks_holds_no_integer() {
    let text = format!("1  2 \n3\n\n-4\r\n5{:30}", "");
    let mut input = Scanner::new(text.as_bytes());
    let values: Vec<i32> = std::iter::from_fn(|| input.int("it").ok()).collect();
    assert_eq!(values, [1, 2, 3, -4, 5]);
}

#[test]
fn places_are_right_however_the_input_is_split() {
    let blanks = [" ", " ", "\n", "\n", "\r\n", "\r", "\t", "\u{a0}", "\u{3000}", "\x1a", " \n\n "];
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let mut before = String::new();
        for _ in 0..rng.usize(..40) {
            before += &format!("{}{}", rng.i8(..), rng.choice(blanks).unwrap());
        }
        let plain = before.replace("\r\n", "\n").replace('\r', "\n");
        let (line, last) = plain.split('\n').enumerate().last().unwrap();
        let place = format!("line {}, column {}", line + 1, last.chars().count() + 1);
        let bad = rng.choice(["300", "-123456789", "中"]).unwrap();
        let text = format!("{}{before}{bad}{:30}", ["", "\u{feff}"][rng.usize(..2)], "");
        let reader = ChunkedReader(text.as_bytes(), rng.choice([1, 2, 7, 50, 9999]).unwrap());
        assert_eq!(
            first_error(reader),
            format!("{place}: expected a byte, found {bad:?}"),
            "{text:?}"
        );
    }
}

#[test]
fn it_reads_no_further_than_it_must() {
    let mut input = Scanner::new("1 two\nthe rest\r".as_bytes().chain(IdleTerminal));
    assert_eq!(input.int::<u8>("a number").unwrap(), 1);
    assert_eq!(input.word("a word").unwrap(), "two");
    assert_eq!(input.line("a line").unwrap(), "the rest");

    struct EndsOnce(bool);
    impl Read for EndsOnce {
        fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
            if std::mem::replace(&mut self.0, true) { IdleTerminal.read(buffer) } else { Ok(0) }
        }
    }
    let mut input = Scanner::new(EndsOnce(false));
    assert!(input.at_end().unwrap() && input.word("a word").is_err());
}

/// A reader that fails once with this kind of error, and is then empty.
struct FailsOnce(Option<io::ErrorKind>);

impl Read for FailsOnce {
    fn read(&mut self, _: &mut [u8]) -> Result<usize> {
        match self.0.take() {
            Some(kind) => Err(kind.into()),
            None => Ok(0),
        }
    }
}

#[test]
fn an_interrupted_read_is_retried_at_any_byte() {
    let text = "12\r\n中文 x".as_bytes();
    for at in 0..=text.len() {
        let interruption = FailsOnce(Some(io::ErrorKind::Interrupted));
        let mut input = Scanner::new(text[..at].chain(interruption).chain(&text[at..]));
        assert_eq!(input.int::<u8>("a number").unwrap(), 12);
        assert_eq!(input.word("a word").unwrap(), "中文");
        let error = input.int::<u8>("a number").unwrap_err();
        assert_eq!(error.to_string(), r#"line 2, column 4: expected a number, found "x""#);
    }
}

#[test]
fn any_other_read_error_is_returned() {
    let mut input = Scanner::new(FailsOnce(Some(io::ErrorKind::BrokenPipe)));
    assert_eq!(input.word("a word").unwrap_err().kind(), io::ErrorKind::BrokenPipe);
}

#[test]
fn a_scanners_token_may_take_64_mib_and_no_more() {
    let token = |len| {
        Scanner::new(" ".as_bytes().chain(io::repeat(b'x').take(len))).word("it").map(str::len)
    };
    assert_eq!(token(64 << 20).unwrap(), 64 << 20);
    assert!(token((64 << 20) + 1).is_err());
}

#[test]
fn io_reads_a_longer_token_than_a_scanner_does() {
    let text = io::repeat(b'x').take(70_000_000).chain(" 7".as_bytes());
    let mut io = Io::over(Box::new(text), Box::new(io::sink()));
    assert_eq!((io.bytes().len(), io.read()), (70_000_000, 7));
}

#[test]
fn error_messages() {
    let inputs: [&[u8]; 10] = [
        b"",
        b"1 2\n",
        b"1\n  128",
        b"1 \x1b[31m",
        "一二三四五六七八九十一二三四五六七八九十一二三四五六".as_bytes(),
        b"\xff\xfe1\0",
        b"\xfe\xff\x001",
        b"1\0 \x002\0",
        b"1 2\xb2\xbc 3",
        b"1 \xe4\xb8",
    ];
    let mut messages = inputs.map(first_error).to_vec();
    messages.extend([b'7', b'\n'].map(|byte| first_error(io::repeat(byte))));
    messages.push(first_error(b"1 \xff...".chain(IdleTerminal)));
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn no_bytes_cause_a_panic_or_a_second_line() {
    let pieces =
        "1|-|12345678| |\n|\r|\0|中|\u{feff}|\u{85}|\u{2028}".split('|').collect::<Vec<_>>();
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..20_000 {
        let mut bytes = Vec::new();
        for _ in 0..rng.usize(..30) {
            bytes.extend(rng.choice(&pieces).unwrap().bytes());
            bytes.extend((rng.u8(..20) == 0).then(|| rng.u8(..)));
        }
        let mut input = Scanner::new(ChunkedReader(&bytes, rng.usize(1..80)));
        for _ in 0..12 {
            let error = match rng.u8(..6) {
                0 => input.int::<u32>("it").err(),
                1 => input.int_in(0..=9, "it").err(),
                2 => input.parse::<f64>("it").err(),
                3 => input.line("it").err(),
                4 => input.at_end().err(),
                _ => Some(input.reject_at(rng.usize(..5), "it")),
            };
            assert!(!error.map_or(false, |it| it.to_string().contains(['\n', '\r'])), "{bytes:?}");
        }
    }
}
