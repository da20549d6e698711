//! Enrols a person from some photos, and says whether another photo is of them.
//!
//! ```sh
//! npm run build   # writes the model files to dist/assets
//! cargo run --release --example verify -- dist/assets selfie.jpg ada-1.jpg ada-2.jpg
//! ```

use ownface::{Image, Recognizer};
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn open(path: &str) -> Result<Image> {
    let file = std::fs::read(path).map_err(|error| format!("{path}: {error}"))?;
    Ok(ownface::image::decode(&file).map_err(|error| format!("{path}: {error}"))?)
}

fn verify() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [models, probe, photos @ ..] = &arguments[..] else {
        return Err("usage: verify <model folder> <photo to check> <photo to enrol>...".into());
    };
    let mut faces = Recognizer::from_folder(models, Default::default())?;
    let photos: Vec<Image> = photos.iter().map(|path| open(path)).collect::<Result<_>>()?;
    faces.enroll("Ada", &photos)?;

    let verdict = faces.verify("Ada", &open(probe)?)?;
    let answer = if verdict.is_match { "match" } else { "no match" };
    println!("{answer}: distance {:.3}, threshold {:.3}", verdict.distance, verdict.threshold);
    Ok(())
}

fn main() -> ExitCode {
    verify()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
