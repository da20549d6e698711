//! Reads a FlatBuffer without generated code. Each field is verified at the moment it is read.

use flatbuffers::{
    Follow, ForwardsUOffset, InvalidFlatbuffer, Vector, Verifiable, Verifier, VerifierOptions,
};

use super::damaged;
use crate::error::Result;

/// A table whose header, but none of whose fields, has been verified.
#[derive(Clone, Copy)]
pub(super) struct Table<'a>(flatbuffers::Table<'a>);

pub(super) type List<'a, T> = Vector<'a, T>;
pub(super) type Tables<'a> = List<'a, ForwardsUOffset<Table<'a>>>;

impl<'a> Follow<'a> for Table<'a> {
    type Inner = Self;

    unsafe fn follow(buffer: &'a [u8], at: usize) -> Self {
        // SAFETY: the caller promises a table at this position.
        Self(unsafe { flatbuffers::Table::new(buffer, at) })
    }
}

impl Verifiable for Table<'_> {
    fn run_verifier(verifier: &mut Verifier, at: usize) -> Result<(), InvalidFlatbuffer> {
        verifier.visit_table(at)?.finish();
        Ok(())
    }
}

impl<'a> Table<'a> {
    pub fn root(bytes: &'a [u8]) -> Result<Self> {
        flatbuffers::root::<Table>(bytes).map_err(|_| damaged())
    }

    /// The field at this position in the schema, or `None` if the file leaves it at its default.
    #[inline(never)]
    pub fn get<T: Follow<'a> + Verifiable + 'a>(self, field: u16) -> Result<Option<T::Inner>> {
        let slot = flatbuffers::field_index_to_field_offset(field);
        let options = VerifierOptions::default();
        let mut verifier = Verifier::new(&options, self.0.buf());
        let header = verifier.visit_table(self.0.loc()).map_err(|_| damaged())?;
        header.visit_field::<T>("", slot, false).map_err(|_| damaged())?;
        // SAFETY: the line above verified that this slot is empty or holds a `T`.
        Ok(unsafe { self.0.get::<T>(slot, None) })
    }

    /// A number whose default is 0.
    #[inline(never)]
    pub fn number<T: Follow<'a, Inner = T> + Verifiable + Default + 'a>(
        self,
        field: u16,
    ) -> Result<T> {
        Ok(self.get::<T>(field)?.unwrap_or_default())
    }

    pub fn table(self, field: u16) -> Result<Self> {
        self.get::<ForwardsUOffset<Table>>(field)?.ok_or_else(damaged)
    }

    pub fn list<T: 'a>(self, field: u16) -> Result<List<'a, T>>
    where
        List<'a, T>: Follow<'a, Inner = List<'a, T>> + Verifiable,
    {
        Ok(self.get::<ForwardsUOffset<List<T>>>(field)?.unwrap_or_default())
    }
}

pub(super) fn item<'a, T: Follow<'a> + 'a>(list: List<'a, T>, index: usize) -> Result<T::Inner> {
    if index < list.len() { Ok(list.get(index)) } else { Err(damaged()) }
}
