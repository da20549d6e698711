//! The bindings of `ownface/classic`.
#![no_main]

mod convert;
