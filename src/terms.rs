//! What messages call things that Rust and JavaScript spell differently.

const fn term(rust: &'static str, javascript: &'static str) -> &'static str {
    if cfg!(feature = "wasm") { javascript } else { rust }
}

pub const MIN_FACE: &str = term("`min_face`", "`minFace`");
pub const FALSE_MATCH_RATE: &str = term("`false_match_rate`", "`falseMatchRate`");
pub const KEEP_PICTURES: &str = term("`keep_pictures`", "`keepPictures`");
pub const CHOOSE_FACE: &str = term(
    "say which is meant with `Subject::face`",
    "pass { face } with \"largest\", \"central\" or one of the results of `detect`",
);
pub const FORCE: &str = term("use `enroll_anyway`", "pass { force: true }");
pub const OLD_SCALE: &str = term(
    "set `model.preset` to `ModelPreset::FisherLbp`",
    "add { model: { preset: \"fisher-lbp\" } }",
);
pub const NEW_SCALE: &str =
    term("set it to `ModelPreset::Compact`", "add { model: { preset: \"compact\" } }");
