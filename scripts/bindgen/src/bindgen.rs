//! `bindgen <input.wasm> <folder>`: writes the JavaScript glue and the final `.wasm`.

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [_, input, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("usage: bindgen <input.wasm> <folder>");
    };
    let keep_names = std::env::var_os("OWNFACE_PROFILE").is_some();
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(input)
        .out_name("bindings")
        .no_modules(true)?
        .typescript(true)
        .remove_name_section(!keep_names)
        .remove_producers_section(true)
        .generate(folder)
}
