//! Reads a protobuf message one level at a time, without generated code. Nothing is copied, and
//! a nested message costs nothing until it is asked for.

use prost::encoding::{WireType, decode_key, decode_varint};

use crate::error::Result;
use crate::net::{damaged, limits};

enum Field<'a> {
    Integer(i64),
    /// A string, a message, a packed list, or one number of fixed width.
    Bytes(&'a [u8]),
}

pub(super) struct Message<'a>(Vec<(u32, Field<'a>)>);

impl<'a> Message<'a> {
    pub fn new(mut rest: &'a [u8]) -> Result<Self> {
        let mut fields = Vec::new();
        while !rest.is_empty() {
            let (tag, kind) = decode_key(&mut rest).map_err(|_| damaged())?;
            let length = match kind {
                WireType::Varint => None,
                WireType::ThirtyTwoBit => Some(4),
                WireType::SixtyFourBit => Some(8),
                WireType::LengthDelimited => Some(varint(&mut rest)? as u64),
                WireType::StartGroup | WireType::EndGroup => return Err(damaged()),
            };
            let field = match length {
                None => Field::Integer(varint(&mut rest)?),
                Some(length) => {
                    let length = usize::try_from(length).unwrap_or(usize::MAX);
                    Field::Bytes(rest.split_off(..length).ok_or_else(damaged)?)
                }
            };
            fields.push((tag, field));
            limits::count(&[fields.len()], limits::FIELDS, "entries in one list")?;
        }
        Ok(Self(fields))
    }

    fn fields(&self, tag: u32) -> impl Iterator<Item = &Field<'a>> {
        self.0.iter().filter(move |field| field.0 == tag).map(|field| &field.1)
    }

    pub fn all_bytes(&self, tag: u32) -> impl Iterator<Item = &'a [u8]> {
        self.fields(tag).filter_map(|field| match field {
            Field::Bytes(bytes) => Some(*bytes),
            Field::Integer(_) => None,
        })
    }

    /// Empty if the field is missing.
    #[inline(never)]
    pub fn bytes(&self, tag: u32) -> &'a [u8] {
        self.all_bytes(tag).last().unwrap_or_default()
    }

    /// Empty if the field is missing.
    #[inline(never)]
    pub fn message(&self, tag: u32) -> Result<Self> {
        Self::new(self.bytes(tag))
    }

    pub fn messages(&self, tag: u32) -> impl Iterator<Item = Result<Self>> {
        self.all_bytes(tag).map(Self::new)
    }

    /// 0 if the field is missing.
    #[inline(never)]
    pub fn integer(&self, tag: u32) -> i64 {
        match self.fields(tag).last() {
            Some(&Field::Integer(value)) => value,
            _ => 0,
        }
    }

    /// Visits a list of integers, packed or not.
    pub fn each_integer(&self, tag: u32, visit: &mut dyn FnMut(i64) -> Result<()>) -> Result<()> {
        for field in self.fields(tag) {
            match field {
                Field::Integer(value) => visit(*value)?,
                Field::Bytes(bytes) => {
                    let mut rest = *bytes;
                    while !rest.is_empty() {
                        visit(varint(&mut rest)?)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// A list with an entry or two for each axis of a tensor.
    pub fn integers(&self, tag: u32) -> Result<Vec<i64>> {
        let mut values = Vec::new();
        self.each_integer(tag, &mut |value| {
            values.push(value);
            limits::count(&[values.len()], limits::AXES, "axes in one tensor").map(drop)
        })?;
        Ok(values)
    }
}

#[inline(never)]
fn varint(bytes: &mut &[u8]) -> Result<i64> {
    decode_varint(bytes).map(|value| value as i64).map_err(|_| damaged())
}

/// A name from the file, cut short and made safe to print.
#[inline(never)]
pub(super) fn quoted(name: &[u8]) -> String {
    let shown =
        name.iter().take(80).map(|&byte| if byte.is_ascii_graphic() { byte as char } else { '?' });
    shown.collect()
}
