//! The bindings of `ownface`, for engines that have relaxed SIMD.
#![no_main]

#[path = "faces/mod.rs"]
mod bindings;
mod convert;
mod input;

fn kernels() -> ownface::net::Kernels {
    ownface::net::Kernels::relaxed()
}
