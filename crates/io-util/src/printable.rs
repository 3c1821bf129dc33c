//! The types that [`Io::print`](super::Io::print) prints.

use super::Output;
use std::borrow::Cow;
use std::io::Write;

/// A type that [`Io::print`](super::Io::print) can print. An implementation prints its parts,
/// and the spaces between them are added for it.
///
/// ```
/// use io_util::{Output, Printable};
///
/// struct Point {
///     x: i64,
///     y: f64,
/// }
///
/// impl Printable for Point {
///     fn print(&self, output: &mut Output) {
///         (self.x, format!("{:.3}", self.y)).print(output);
///     }
/// }
/// ```
pub trait Printable {
    /// Adds its values to the line.
    fn print(&self, output: &mut Output);
}

macro_rules! integers {
    ($($T:ty)*) => {$(
        impl Printable for $T {
            fn print(&self, output: &mut Output) {
                output.integer(*self as i128);
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! displayed {
    ($($T:ty)*) => {$(
        impl Printable for $T {
            fn print(&self, output: &mut Output) {
                write!(output.value(), "{self}").unwrap();
            }
        }
    )*};
}

displayed!(i128 u128 f32 f64 bool char str String Cow<'_, str>);

macro_rules! tuples {
    ($(($($T:ident)*))*) => {$(
        impl<$($T: Printable),*> Printable for ($($T,)*) {
            #[allow(non_snake_case)]
            fn print(&self, output: &mut Output) {
                let ($($T,)*) = self;
                $($T.print(output);)*
            }
        }
    )*};
}

tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

impl<T: Printable> Printable for [T] {
    fn print(&self, output: &mut Output) {
        self.iter().for_each(|value| value.print(output));
    }
}

impl<T: Printable, const N: usize> Printable for [T; N] {
    fn print(&self, output: &mut Output) {
        self[..].print(output);
    }
}

impl<T: Printable> Printable for Vec<T> {
    fn print(&self, output: &mut Output) {
        self[..].print(output);
    }
}

impl<T: Printable + ?Sized> Printable for &T {
    fn print(&self, output: &mut Output) {
        T::print(self, output);
    }
}

impl<T: Printable + ?Sized> Printable for &mut T {
    fn print(&self, output: &mut Output) {
        T::print(self, output);
    }
}
