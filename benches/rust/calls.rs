//! Times the plain Rust library on one thread: `npm run bench -- rust`.

use std::error::Error;
use std::time::Instant;

use ownface::image::{decode, decode_within};
use ownface::{Recognizer, Subject};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 15;

/// Prints a table's row with the median time.
fn time<T>(name: &str, mut call: impl FnMut() -> ownface::Result<T>) -> Result<()> {
    let mut times = Vec::new();
    for _ in 0..RUNS {
        let start = Instant::now();
        std::hint::black_box(call()?);
        times.push(start.elapsed());
    }
    times.sort();
    println!("| {name} | {:.1} ms |", 1000.0 * times[RUNS / 2].as_secs_f64());
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [assets, small, large] = &arguments[..] else {
        return Err("usage: native <model folder> <small photo> <large photo>".into());
    };
    let (small, large) = (std::fs::read(small)?, std::fs::read(large)?);
    let (mut faces, photo) =
        (Recognizer::from_folder(assets, Default::default())?, decode(&small)?);
    faces.enroll("Ada", [&photo])?;
    time("`from_folder`", || Recognizer::from_folder(assets, Default::default()))?;
    time("`verify`, a 0.5-megapixel JPEG", || faces.verify("Ada", &decode(&small)?))?;
    time("`identify`, the same", || faces.identify(&decode(&small)?))?;
    time("`identify`, its pixels, `min_face` 0.2", || {
        faces.identify(Subject::from(&photo).min_face(0.2))
    })?;
    time("`identify`, a 12-megapixel JPEG", || faces.identify(&decode_within(&large, 2560)?.image))
}
