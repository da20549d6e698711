//! The kernels against a naive interpreter, and whole files against other runtimes.

#[cfg(not(target_arch = "wasm32"))]
mod damage;
#[cfg(not(target_arch = "wasm32"))]
mod files;
mod kernels;
mod naive;

/// The root mean square of the difference, as a share of that of `expected`.
fn relative_error(actual: &[f32], expected: &[f32]) -> f32 {
    assert_eq!(actual.len(), expected.len());
    let error: f32 = actual.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
    (error / expected.iter().map(|value| value * value).sum::<f32>().max(1e-30)).sqrt()
}
