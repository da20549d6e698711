use super::*;

fn picture(
    width: usize,
    height: usize,
    channels: usize,
    level: impl Fn(usize, usize, usize) -> f32,
) -> Image {
    let at = |i: usize| level(i / channels % width, i / channels / width, i % channels) as u8;
    Image::new((0..width * height * channels).map(at).collect(), width, height).unwrap()
}

fn window(scale: f32, angle: f32, centre: Point, width: usize, height: usize) -> Window {
    let middle = Point::new(width as f32, height as f32) * 0.5;
    let to_image = Similarity::new(scale, angle, middle, centre);
    Window { to_image, width, height, border: Border::Repeat }
}

fn rgb(window: &Window, image: &Image) -> Vec<f32> {
    let mut out = vec![f32::NAN; 3 * window.width * window.height];
    window.write_rgb(image, 1.0, 0.0, &mut out);
    out
}

/// The mean under a triangle of `radius` pixels, which at radius 1 is bilinear sampling.
fn naive(image: &Image, at: Point, radius: f32, color: usize) -> f32 {
    let (width, height, channels) = (image.width(), image.height(), image.channels());
    let weight = |pixel: usize, centre: f32, length: usize| {
        (radius - (pixel as f32 + 0.5 - centre.clamp(0.5, length as f32 - 0.5)).abs()).max(0.0)
    };
    let (mut sum, mut total) = (0.0, 0.0);
    for i in 0..width * height {
        let weight = weight(i % width, at.x, width) * weight(i / width, at.y, height);
        sum += weight * f32::from(image.data()[i * channels + color.min(channels - 1)]);
        total += weight;
    }
    sum / total
}

fn assert_matches_naive(window: &Window, image: &Image, radius: f32, tolerance: f32) {
    for (i, level) in rgb(window, image).into_iter().enumerate() {
        let (x, y) = (i / 3 % window.width, i / 3 / window.width);
        let at = window.to_image.apply(Point::new(x as f32 + 0.5, y as f32 + 0.5));
        let expected = naive(image, at, radius, i % 3);
        assert!((level - expected).abs() <= tolerance, "{window:?}: {level}, not {expected}");
    }
}

fn noise(x: usize, y: usize, color: usize) -> f32 {
    ((x * x * 31 + y * y * 57 + x * y * 11 + color * 83) % 256) as f32
}

#[crate::portable_test]
fn sampling_is_bilinear_on_awkward_shapes() {
    for channels in [1, 3, 4] {
        for (width, height) in [(1, 1), (1, 6), (7, 1), (2, 2), (13, 9)] {
            let image = picture(width, height, channels, noise);
            for (scale, angle) in [(1.0, 0.0), (0.3, 0.7), (1.25, -2.4)] {
                let window = window(scale, angle, Point::new(4.2, 3.1), 11, 14);
                assert_matches_naive(&window, &image, 1.0, 0.01);
            }
        }
    }
}

#[crate::portable_test]
fn shrinking_is_a_triangle_filter() {
    for channels in [1, 3, 4] {
        let image = picture(37, 29, channels, noise);
        for (scale, width, height) in [(1.4, 26, 20), (2.0, 18, 14), (3.7, 10, 7), (28.0, 1, 1)] {
            let window = window(scale, 0.0, Point::new(18.5, 14.5), width, height);
            assert_matches_naive(&window, &image, scale, 2.5);
        }
    }
}

#[crate::portable_test]
fn fine_stripes_do_not_alias_and_a_ramp_keeps_its_place() {
    let stripes = picture(400, 400, 1, |x, _, _| if x % 3 == 0 { 255.0 } else { 0.0 });
    let ramp = picture(400, 400, 3, |x, y, _| ((x + y) as f32 * 0.25).round());
    for (scale, angle) in [(2.9, 0.0), (3.1, 0.5), (5.0, -1.2), (11.3, 2.5)] {
        let window = window(scale, angle, Point::new(200.0, 190.0), 20, 20);
        assert!(window.grey(&stripes).iter().all(|level| (level - 85.0).abs() < 8.0), "{scale}");
        let at = window.to_image.apply(Point::new(5.5, 3.5));
        assert!((window.grey(&ramp)[65] - (at.x + at.y - 1.0) * 0.25).abs() < 1.0, "{scale}");
    }
}

#[crate::portable_test]
fn outside_is_black_or_the_edge() {
    let image = picture(40, 20, 4, |_, _, _| 200.0);
    for scale in [1.0, 5.0] {
        let side = (40.0 / scale) as usize;
        let repeated = window(scale, 0.0, Point::new(20.0, 10.0), side, side);
        assert!(repeated.image(&image).data().iter().all(|&level| level == 200));
        let letterbox = Window { border: Border::Black, ..repeated }.grey(&image);
        let lit = side * side / 4..side * side * 3 / 4;
        for (i, &level) in letterbox.iter().enumerate() {
            assert_eq!(level, if lit.contains(&i) { 200.0 } else { 0.0 });
        }
    }
}

#[crate::portable_test]
fn no_transform_panics() {
    let image = picture(9, 7, 3, noise);
    let wild = [0.0, 3.0, -1e9, 1e9, 1e18, 1e30, f32::INFINITY, f32::NAN];
    for scale in wild {
        for shift in wild {
            assert_eq!(window(scale, 1.0, Point::new(shift, 2.0), 5, 3).grey(&image).len(), 15);
        }
    }
}
