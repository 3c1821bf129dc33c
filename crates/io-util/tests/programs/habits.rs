//! What contestants do with an `Io`, chosen by the first argument. The tests of xtask bundle it.

use io_util::{Io, Output, Printable, Readable};
use std::{env, thread};

struct Point(i32, i32);

impl Readable for Point {
    fn read(io: &mut Io) -> Point {
        Point(io.read(), io.read())
    }
}

impl Printable for Point {
    fn print(&self, output: &mut Output) {
        format!("({},{})", self.0, self.1).print(output);
    }
}

fn main() {
    let args: Vec<String> = env::args().collect();
    match &args[1][..] {
        "echo" => echo(&mut Io::new()),
        "iterators" => iterators(&mut Io::new()),
        "double" => double(&mut Io::new()),
        "files" => double(&mut Io::files(&args[2], &args[3])),
        "thread" => {
            let builder = thread::Builder::new().stack_size(256 << 20);
            builder.spawn(|| double(&mut Io::new())).unwrap().join().unwrap();
        }
        _ => unreachable!(),
    }
}

fn echo(io: &mut Io) {
    let (word, other, letter, real): (String, String, char, f64) = io.read();
    io.print((&word, &other[1..], letter, real, real > 1.0));
    let mut nested: Vec<(u128, [i8; 2])> = io.vec(2);
    io.print(&mut nested);
    io.print((0, Vec::<u8>::new(), vec![vec![1], vec![], vec![2, 3]]));
    io.print(&nested[..0]);
    let (points, index, edges) = (io.vec::<Point>(2), io.index(), io.edges(1));
    io.print((points, index, edges));
    let (row, grid, line) = (io.bytes(), io.grid(2), io.line());
    write!(io, "Case #{}: ", 1);
    io.print((String::from_utf8_lossy(&row), &grid[1], line));
    writeln!(io);
}

fn iterators(io: &mut Io) {
    let rows = io.grid(2);
    io.print_all(rows.iter().map(Vec::len));
    io.print_each(&rows);
    io.print_grid(&rows);
}

/// Answers each number as it comes. Three of them end the program, each in its own way.
fn double(io: &mut Io) {
    while !io.at_end() {
        let n: i64 = io.read();
        io.print(2 * n);
        match n {
            0 => return,
            -1 => panic!("as asked"),
            -2 => drop(io.edges(usize::MAX)),
            _ => {}
        }
    }
}
