//! The README's program. Its folder needs the two photos, and a copy of the npm package's `dist/assets`.

use ownface::{Recognizer, image::decode};
use std::fs::read;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut faces = Recognizer::from_folder("assets", Default::default())?;
    faces.enroll("Ada", [&decode(&read("ada-1.jpg")?)?])?;
    let selfie = decode(&read("selfie.jpg")?)?;
    println!("{}", faces.verify("Ada", &selfie)?.is_match);
    Ok(())
}
