//! What both recognizer binaries export. Each function converts, and forwards to the library.

mod batch;
mod frame;
mod models;
mod recognizer;
mod unlock;
