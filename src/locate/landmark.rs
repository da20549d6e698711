//! The points of Face Mesh that are used by name. In a pair, the person's right comes first.

pub const OUTER_EYES: [usize; 2] = [33, 263];
pub const INNER_EYES: [usize; 2] = [133, 362];
/// For each eye, three points of the upper lid with those below them.
pub const LIDS: [[[usize; 2]; 3]; 2] =
    [[[160, 144], [159, 145], [158, 153]], [[387, 373], [386, 374], [385, 380]]];
pub const INNER_BROWS: [usize; 2] = [107, 336];
pub const TEMPLES: [usize; 2] = [127, 356];
pub const CHEEKS: [usize; 2] = [50, 280];
pub const NOSE_BRIDGE: usize = 168;
/// The upper and the lower point of the tip.
pub const NOSE_TIP: [usize; 2] = [4, 1];
pub const NOSE_BASE: usize = 2;
pub const UPPER_LIP: usize = 0;
/// The inner edges of the upper and the lower lip.
pub const LIP_GAP: [usize; 2] = [13, 14];
pub const MOUTH_CORNERS: [usize; 2] = [61, 291];
/// The top of the forehead and the tip of the chin.
pub const MIDLINE: [usize; 2] = [10, 152];
/// Points near one smooth surface: eyes, brows, nostrils, mouth and cheeks.
#[rustfmt::skip]
pub const SURFACE: [usize; 18] = [
    OUTER_EYES[0], INNER_EYES[0], INNER_EYES[1], OUTER_EYES[1],
    70, 105, INNER_BROWS[0], INNER_BROWS[1], 334, 300,
    NOSE_BRIDGE, 129, 358,
    MOUTH_CORNERS[0], MOUTH_CORNERS[1], UPPER_LIP, CHEEKS[0], CHEEKS[1],
];
