//! What the tests of several describers share.

pub mod made_up;
