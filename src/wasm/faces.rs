//! The bindings of `ownface`, in plain SIMD128.
#![no_main]

#[path = "faces/mod.rs"]
mod bindings;
mod convert;
mod input;

fn kernels() -> ownface::net::Kernels {
    ownface::net::Kernels::portable()
}
