//! Measures methods on labelled samples, and turns measured distances into thresholds.
//!
//! A [`Plan`] draws the splits once. An [`Assessment`] takes one [`Contender`] through them, and
//! never shows it a test image while it is being fitted.
//!
//! ```
//! use ownface::evaluate::{Assessment, Descriptors, Plan, Protocol};
//! use ownface::math::Matrix;
//!
//! let labels = ["Ada", "Ada", "Grace", "Grace"].map(String::from);
//! let plan = Plan::new(&labels, &[0, 1, 2, 3], &Protocol::default())?;
//! let vectors = Matrix::new(2, vec![1.0, 0.1, 1.0, 0.2, 0.1, 1.0, 0.2, 1.0]);
//! let contender = Box::new(Descriptors::new(vectors, 0.0)?);
//! assert_eq!(Assessment::new(&plan, contender, || 0.0).finish()?.accuracy, 1.0);
//! # Ok::<(), ownface::Error>(())
//! ```

mod assessment;
mod calibrate;
mod classic;
mod contender;
mod descriptors;
mod duplicates;
mod outcome;
mod plan;
mod protocol;
mod rates;
mod splits;
mod tally;

pub use assessment::Assessment;
pub use calibrate::{
    Calibration, Clusters, Impostors, LookAlike, SetReport, Spoil, calibrate, check_people,
};
pub use classic::Classic;
pub use contender::{Clock, Contender, Fitted};
pub use descriptors::Descriptors;
pub use duplicates::duplicates;
pub use outcome::{Confusion, Mistake, Outcome, SweepPoint};
pub use plan::{Overview, Plan};
pub use protocol::Protocol;
pub use rates::{OperatingPoint, Rates, interval};

#[cfg(test)]
mod tests;
