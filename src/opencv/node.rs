//! The tree that OpenCV's `FileStorage` keeps, whichever syntax it came in.

use std::borrow::Cow;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::error::{Error, Result};

/// Model files nest five deep and have five nodes a sample. These bound the stack and the memory.
pub const MAX_DEPTH: usize = 16;
pub const MAX_NODES: usize = 2_000_000;

/// Long runs of numbers stay as text in the file's own buffer until they are asked for.
#[derive(Debug, PartialEq)]
pub enum Node<'a> {
    Text(Cow<'a, str>),
    Base64(&'a str),
    /// A map, or a list, whose keys mean nothing.
    Parent(Vec<(&'a str, Node<'a>)>),
}

/// The error for a file that cannot be read.
pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::BadModel(format!(
        "This is not a whole OpenCV face model: {cause}. Save it again with the recognizer's write()."
    ))
}

impl<'a> Node<'a> {
    pub fn children(&self) -> &[(&'a str, Node<'a>)] {
        match self {
            Self::Parent(children) => children,
            _ => &[],
        }
    }

    pub fn find(&self, key: &str) -> Option<&Self> {
        self.children().iter().find(|child| child.0 == key).map(|child| &child.1)
    }

    pub fn get(&self, key: &str) -> Result<&Self> {
        self.find(key).ok_or_else(|| damaged(format_args!("`{key}` is missing")))
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        match self.get(key)? {
            Self::Text(text) => Ok(text),
            _ => Err(damaged(format_args!("`{key}` is not a single value"))),
        }
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Result<T> {
        let text = self.text(key)?;
        text.parse().map_err(|_| damaged(format_args!("`{key}` cannot be {text:.40}")))
    }

    /// Appends this matrix's values, row by row, and gives its rows and columns.
    pub fn append_matrix<T: Element>(&self, values: &mut Vec<T>) -> Result<(usize, usize)> {
        let (rows, columns): (usize, usize) = match self.find("sizes") {
            None => (self.number("rows")?, self.number("cols")?),
            // OpenCV 5 has arrays of one dimension.
            Some(node) => {
                let mut sizes: Vec<i32> = Vec::new();
                node.append_numbers(&mut sizes)?;
                let [length @ (0..)] = sizes[..] else {
                    return Err(damaged("an array has an unexpected shape"));
                };
                (length as usize, 1)
            }
        };
        let before = values.len();
        self.get("data")?.append_numbers(values)?;
        let found = values.len() - before;
        if rows.checked_mul(columns) != Some(found) {
            return Err(damaged(format_args!("a {rows}x{columns} matrix has {found} values")));
        }
        Ok((rows, columns))
    }

    fn append_numbers<T: Element>(&self, values: &mut Vec<T>) -> Result<()> {
        match self {
            Self::Text(text) => append_text(text, values),
            Self::Base64(text) => append_base64(text, values),
            Self::Parent(_) => Err(damaged("a matrix has no list of numbers")),
        }
    }

    pub fn values<T: Element>(&self) -> Result<Vec<T>> {
        let mut values = Vec::new();
        self.append_matrix(&mut values)?;
        Ok(values)
    }
}

/// What a matrix is read as. Both refuse NaN and infinity.
pub trait Element: Sized {
    fn from_f64(value: f64) -> Option<Self>;
}

impl Element for f32 {
    fn from_f64(value: f64) -> Option<Self> {
        Some(value as f32).filter(|x| x.is_finite())
    }
}

impl Element for i32 {
    fn from_f64(value: f64) -> Option<Self> {
        Some(value as i32).filter(|&whole| f64::from(whole) == value)
    }
}

fn push<T: Element>(values: &mut Vec<T>, value: f64) -> Result<()> {
    let element =
        T::from_f64(value).ok_or_else(|| damaged(format_args!("a matrix holds {value:e}")))?;
    values
        .try_reserve(1)
        .map_err(|_| Error::TooLarge("The model does not fit in memory.".into()))?;
    values.push(element);
    Ok(())
}

fn append_text<T: Element>(text: &str, values: &mut Vec<T>) -> Result<()> {
    let is_gap = |byte: &u8| *byte <= b' ' || *byte == b',';
    let mut rest = text.as_bytes();
    while let Some(start) = rest.iter().position(|byte| !is_gap(byte)) {
        rest = &rest[start..];
        let parsed = match rest {
            // Most of a histogram is zero.
            [b'0', b'.', next, ..] if is_gap(next) => Some((0.0, 2)),
            _ => fast_float2::parse_partial(rest).ok(),
        };
        let Some((value, length)) = parsed.filter(|&(_, end)| rest.get(end).is_none_or(is_gap))
        else {
            let word = String::from_utf8_lossy(rest.split(is_gap).next().unwrap_or_default());
            return Err(damaged(format_args!("a matrix holds {word:.40}")));
        };
        push(values, value)?;
        rest = &rest[length..];
    }
    Ok(())
}

/// The bytes are a 24-byte header naming the type, such as `1f`, then little-endian values.
fn append_base64<T: Element>(text: &str, values: &mut Vec<T>) -> Result<()> {
    let compact: String = text.split_ascii_whitespace().collect();
    let bytes = BASE64_STANDARD.decode(compact).map_err(damaged)?;
    let (header, body) = bytes.split_at_checked(24).unwrap_or_default();
    let mut add = |value| push(values, value);
    match header.trim_ascii().last() {
        Some(b'd') => body.as_chunks().0.iter().try_for_each(|&b| add(f64::from_le_bytes(b))),
        Some(b'f') => {
            body.as_chunks().0.iter().try_for_each(|&b| add(f32::from_le_bytes(b).into()))
        }
        Some(b'i') => {
            body.as_chunks().0.iter().try_for_each(|&b| add(i32::from_le_bytes(b).into()))
        }
        _ => Err(damaged("a Base64 matrix is of an unknown type")),
    }
}
