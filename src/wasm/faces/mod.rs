//! What both recognizer binaries export. Each function converts, and forwards to the library.

mod described;
mod frame;
mod group;
mod models;
mod people;
mod recognizer;
mod unlock;
mod video;
