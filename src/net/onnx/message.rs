//! Reads a protobuf message one level at a time, without generated code. Nothing is copied, and
//! a nested message costs nothing until it is asked for.

use bytes::{Buf, Bytes};
use prost::encoding::{WireType, decode_key, decode_varint};

use crate::error::Result;
use crate::net::{damaged, limits};

enum Field {
    Integer(i64),
    /// A string, a message, a packed list, or one number of fixed width.
    Bytes(Bytes),
}

pub(super) struct Message(Vec<(u32, Field)>);

impl Message {
    pub fn new(mut rest: Bytes) -> Result<Self> {
        let mut fields = Vec::new();
        while rest.has_remaining() {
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
                Some(length) if length <= rest.len() as u64 => {
                    Field::Bytes(rest.split_to(length as usize))
                }
                Some(_) => return Err(damaged()),
            };
            fields.push((tag, field));
            limits::count(&[fields.len()], limits::FIELDS, "entries in one list")?;
        }
        Ok(Self(fields))
    }

    fn fields(&self, tag: u32) -> impl Iterator<Item = &Field> {
        self.0.iter().filter(move |field| field.0 == tag).map(|field| &field.1)
    }

    pub fn all_bytes(&self, tag: u32) -> impl Iterator<Item = Bytes> {
        self.fields(tag).filter_map(|field| match field {
            Field::Bytes(bytes) => Some(bytes.clone()),
            Field::Integer(_) => None,
        })
    }

    /// Empty if the field is missing.
    pub fn bytes(&self, tag: u32) -> Bytes {
        self.all_bytes(tag).last().unwrap_or_default()
    }

    /// Empty if the field is missing.
    pub fn message(&self, tag: u32) -> Result<Self> {
        Self::new(self.bytes(tag))
    }

    pub fn messages(&self, tag: u32) -> impl Iterator<Item = Result<Self>> {
        self.all_bytes(tag).map(Self::new)
    }

    /// 0 if the field is missing.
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
                    let mut rest = bytes.clone();
                    while rest.has_remaining() {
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

fn varint(bytes: &mut Bytes) -> Result<i64> {
    decode_varint(bytes).map(|value| value as i64).map_err(|_| damaged())
}

/// A name from the file, cut short and made safe to print.
pub(super) fn quoted(name: &[u8]) -> String {
    let shown =
        name.iter().take(80).map(|&byte| if byte.is_ascii_graphic() { byte as char } else { '?' });
    shown.collect()
}
