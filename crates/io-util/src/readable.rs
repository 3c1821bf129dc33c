//! The types that [`Io::read`] reads.

use super::Io;

/// A type that [`Io::read`] and [`Io::vec`] can read.
///
/// ```
/// use io_util::{Io, Readable};
///
/// struct Point {
///     x: i64,
///     y: i64,
/// }
///
/// impl Readable for Point {
///     fn read(io: &mut Io) -> Point {
///         Point { x: io.read(), y: io.read() }
///     }
/// }
/// ```
pub trait Readable {
    /// Reads one value. An error names the call of [`Io::read`] or [`Io::vec`] that led here.
    #[track_caller]
    fn read(io: &mut Io) -> Self;
}

macro_rules! scalars {
    ($method:ident: $($T:ty)*) => {$(
        impl Readable for $T {
            #[inline]
            fn read(io: &mut Io) -> $T {
                io.scan(|input| input.$method(stringify!($T)))
            }
        }
    )*};
}

scalars!(primitive: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
scalars!(parse: f32 f64 char String);

macro_rules! tuples {
    ($(($($T:ident)*))*) => {$(
        impl<$($T: Readable),*> Readable for ($($T,)*) {
            fn read(io: &mut Io) -> Self {
                ($($T::read(io),)*)
            }
        }
    )*};
}

tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F));

impl<T: Readable, const N: usize> Readable for [T; N] {
    fn read(io: &mut Io) -> Self {
        std::array::from_fn(|_| T::read(io))
    }
}
