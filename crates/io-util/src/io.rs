//! The short way to read and print.

use super::{Output, Printable, Readable, Scanner, fail};
use std::fmt::Arguments;
use std::io::{Read, Result, Write, stdin, stdout};

/// A solution's input and output. Make one, on the thread that uses it, and pass `&mut Io` around.
///
/// A failed read or write ends the program with one line on stderr, and status 1:
///
/// ```text
/// error: line 2, column 3: expected usize, found "-1" (read at src/main.rs:6:30)
/// ```
///
/// Output is buffered. It is flushed before any read that may wait, so an interactive solution needs
/// no `flush`. It is also flushed at the end and on a panic. [`std::process::exit`] drops nothing, so
/// use [`exit`](Self::exit). `println!` bypasses the buffer, so its lines come out of order.
pub struct Io {
    input: Scanner<Streams>,
}

impl Io {
    /// Uses the standard streams.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Io {
        Io::over(Box::new(stdin()), Box::new(stdout()))
    }

    /// Uses named files. The name `-` stands for the standard stream.
    ///
    /// ```no_run
    /// let mut io = io_util::Io::files("paint.in", "paint.out");
    /// ```
    pub fn files(input: &str, output: &str) -> Io {
        use std::fs::File;

        let opened = |name: &str, file: Result<File>| {
            file.unwrap_or_else(|error| fail(format!("cannot open {name}: {error}")))
        };
        // The input comes first, so that a missing input leaves the old output file intact.
        let reader: Box<dyn Read> = match input {
            "-" => Box::new(stdin()),
            name => Box::new(opened(name, File::open(name))),
        };
        let writer: Box<dyn Write> = match output {
            "-" => Box::new(stdout()),
            name => Box::new(opened(name, File::create(name))),
        };
        Io::over(reader, writer)
    }

    pub(super) fn over(reader: Box<dyn Read>, writer: Box<dyn Write>) -> Io {
        let mut input = Scanner::new(Streams { reader, output: Output::new(writer) });
        // A token is copied as it is read, so a longer one fits in no judge's memory.
        input.mib = 1024;
        Io { input }
    }

    /// Reads an integer, a float, a `char` or a `String`, each from one whole token. Or reads an
    /// array, or a tuple of up to six, of any readable types.
    #[track_caller]
    #[inline]
    pub fn read<T: Readable>(&mut self) -> T {
        T::read(self)
    }

    /// Reads `len` values.
    #[track_caller]
    pub fn vec<T: Readable>(&mut self, len: usize) -> Vec<T> {
        let mut values = Vec::new();
        // An absurd length must not abort: the input runs out first, and that error says where.
        values.try_reserve(len).ok();
        for _ in 0..len {
            values.push(T::read(self));
        }
        values
    }

    /// Reads a token as bytes.
    #[track_caller]
    pub fn bytes(&mut self) -> Vec<u8> {
        self.read::<String>().into_bytes()
    }

    /// Reads `rows` tokens, each as a row of bytes.
    #[track_caller]
    pub fn grid(&mut self, rows: usize) -> Vec<Vec<u8>> {
        self.vec(rows).into_iter().map(String::into_bytes).collect()
    }

    /// Reads an index that the input counts from 1, and returns it counted from 0.
    #[track_caller]
    pub fn index(&mut self) -> usize {
        let index = self.read::<usize>().checked_sub(1);
        self.scan(|input| index.ok_or_else(|| input.reject("an index from 1")))
    }

    /// Reads `len` pairs of [indices](Self::index).
    #[track_caller]
    pub fn edges(&mut self, len: usize) -> Vec<(usize, usize)> {
        let mut edges = Vec::new();
        for _ in 0..len {
            edges.push((self.index(), self.index()));
        }
        edges
    }

    /// Skips blanks, blank lines included, and reads to the end of the line. Blanks at its end are
    /// left out.
    #[track_caller]
    pub fn line(&mut self) -> String {
        self.scan(|input| input.line("a line").map(String::from))
    }

    /// Skips blanks, and tells whether that was all the input.
    #[track_caller]
    pub fn at_end(&mut self) -> bool {
        self.scan(Scanner::at_end)
    }

    /// Prints a line: a number, a `bool`, a `char`, text, or a tuple, slice, array or vector of them,
    /// however nested. Single spaces separate the values.
    pub fn print(&mut self, value: impl Printable) {
        let output = &mut self.input.reader.output;
        output.is_mid_line = false;
        value.print(output);
        output.text().push(b'\n');
    }

    /// Prints the values of any iterator on one line, with single spaces.
    pub fn print_all(&mut self, values: impl IntoIterator<Item = impl Printable>) {
        let output = &mut self.input.reader.output;
        output.is_mid_line = false;
        values.into_iter().for_each(|value| value.print(output));
        output.text().push(b'\n');
    }

    /// Prints each item of any iterator on a line of its own, as [`print`](Self::print) does.
    pub fn print_each(&mut self, items: impl IntoIterator<Item = impl Printable>) {
        items.into_iter().for_each(|item| self.print(item));
    }

    /// Prints each row of bytes as a line of text.
    pub fn print_grid(&mut self, rows: impl IntoIterator<Item = impl AsRef<[u8]>>) {
        for row in rows {
            let text = self.input.reader.output.text();
            text.extend(row.as_ref());
            text.push(b'\n');
        }
    }

    /// Prints formatted text. `write!` and `writeln!` call this.
    pub fn write_fmt(&mut self, text: Arguments) {
        self.input.reader.output.text().write_fmt(text).unwrap();
    }

    /// Flushes the output, and ends the program with this status.
    pub fn exit(&mut self, status: i32) -> ! {
        self.input.reader.output.flush();
        std::process::exit(status)
    }

    /// Reads with the scanner. An error ends the program, and names the solution's call.
    #[track_caller]
    #[inline]
    pub(super) fn scan<T>(&mut self, read: impl FnOnce(&mut Scanner<Streams>) -> Result<T>) -> T {
        let caller = std::panic::Location::caller();
        read(&mut self.input).unwrap_or_else(|error| {
            self.input.reader.output.flush();
            fail(format!("{error} (read at {caller})"))
        })
    }
}

/// A reader that flushes the output before each read, because a read may block.
pub struct Streams {
    reader: Box<dyn Read>,
    output: Output,
}

impl Read for Streams {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.output.flush();
        self.reader.read(buffer)
    }
}
