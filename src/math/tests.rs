use super::*;
use crate::{portable_test, quiet};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

fn random(rows: usize, columns: usize) -> Matrix {
    let mut random = Xoshiro256PlusPlus::seed_from_u64((1000 * rows + columns) as u64);
    Matrix::from_fn(rows, columns, |_, _| random.random_range(-1.0..1.0))
}

/// Samples whose variance falls off from one hidden direction to the next, as that of faces does.
fn decaying(rows: usize, columns: usize) -> Matrix {
    let mut directions = random(60, columns);
    directions.scale_rows((1..).map(|rank| 1.0 / rank as f32));
    random(rows, 60).times(&directions)
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    let allowed = tolerance * vector::peak(expected).max(1e-6);
    for (index, (a, b)) in actual.iter().zip(expected).enumerate() {
        assert!((a - b).abs() <= allowed, "value {index} is {a}, not {b}");
    }
}

fn identity(size: usize) -> Matrix {
    Matrix::from_fn(size, size, |row, column| f32::from(row == column))
}

#[portable_test]
fn products_equal_the_naive_ones_on_awkward_shapes() {
    let naive = |a: &Matrix, b: &Matrix| {
        let sum = |i, j| (0..a.columns()).map(|k| a.row(i)[k] * b.row(k)[j]).sum();
        Matrix::from_fn(a.rows(), b.columns(), sum)
    };
    for (rows, inner, columns) in
        [(1, 1, 1), (3, 17, 9), (4, 256, 8), (5, 257, 7), (270, 33, 259), (9, 530, 1)]
    {
        let (a, b) = (random(rows, inner), random(inner, columns));
        let expected = naive(&a, &b);
        assert_close(a.times(&b).values(), expected.values(), 1e-5);
        assert_close(a.times_transposed(&b.transposed()).values(), expected.values(), 1e-5);
        assert_close(&b.transposed().times_vector(a.row(0)), expected.row(0), 1e-5);
        assert_close(a.gram().values(), naive(&a, &a.transposed()).values(), 1e-5);
        assert_close(b.scatter().values(), naive(&b.transposed(), &b).values(), 1e-5);
    }
}

#[portable_test]
fn packed_distances_equal_their_definitions() {
    let definition = |distance, a: &[f32], b: &[f32]| {
        let sum =
            |term: fn(f32, f32) -> f32| a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum::<f32>();
        match distance {
            Distance::ChiSquare => {
                2.0 * sum(|a, b| if a + b > 0.0 { (a - b).powi(2) / (a + b) } else { 0.0 })
            }
            Distance::Euclidean => sum(|a, b| (a - b).powi(2)).sqrt(),
            Distance::Absolute => sum(|a, b| (a - b).abs()),
            Distance::Intersection => 1.0 - sum(f32::min) / sum(|a, _| a).max(sum(|_, b| b)),
            Distance::Cosine => {
                1.0 - sum(|a, b| a * b) / (sum(|a, _| a * a) * sum(|_, b| b * b)).sqrt()
            }
        }
    };
    use Distance::*;
    for (count, columns) in [(2, 30), (16, 33), (37, 301)] {
        let signed = random(count, columns);
        let sparse =
            Matrix::new(columns, signed.values().iter().map(|value| value.max(0.0)).collect());
        let cases = [
            (&signed, &[Euclidean, Absolute, Cosine][..]),
            (&sparse, &[ChiSquare, Euclidean, Absolute, Intersection, Cosine]),
        ];
        for (rows, distances) in cases {
            let mut packed = PackedRows::new(columns);
            rows.iter().for_each(|row| packed.push(row));
            assert_close(&packed.row(1), rows.row(1), 1e-4);
            for &distance in distances {
                let expected: Vec<f32> =
                    rows.iter().map(|row| definition(distance, rows.row(1), row)).collect();
                let actual = packed.distances(rows.row(1), distance);
                assert_close(&actual, &expected, 2e-4);
                assert_eq!(actual[1], 0.0);
            }
            let reloaded: PackedRows =
                postcard::from_bytes(&postcard::to_stdvec(&packed).unwrap()).unwrap();
            assert_eq!(reloaded, packed);
        }
    }
}

#[portable_test]
fn pca_is_an_orthonormal_basis_that_decorrelates() {
    // Through the Gram matrix, the scatter matrix, and subspace iteration.
    for (rows, columns) in [(30, 100), (100, 30), (450, 420)] {
        let data = decaying(rows, columns);
        let pca = Pca::fit(data.clone(), Keep::Count(12), &mut quiet).unwrap();
        let (scores, variances) = (pca.scores.clone(), pca.variances.clone());
        let projection = pca.into_projection();
        assert_close(projection.basis().gram().values(), identity(12).values(), 1e-3);
        assert_close(projection.apply_to_rows(data.clone()).values(), scores.values(), 1e-3);
        let mut expected = identity(12);
        expected.scale_rows(variances.iter().map(|variance| variance * rows as f32));
        assert_close(scores.scatter().values(), expected.values(), 1e-3);

        let whole = Pca::fit(data, Keep::Count(usize::MAX), &mut quiet).unwrap();
        assert_close(&variances, &whole.variances[..12], 1e-3);
        assert_close(scores.transposed().row(3), whole.scores.transposed().row(3), 1e-2);
    }
}

#[portable_test]
fn all_components_restore_the_samples() {
    let data = random(10, 50);
    let projection = Pca::fit(data.clone(), Keep::Count(99), &mut quiet).unwrap().into_projection();
    assert_eq!(projection.basis().rows(), 9);
    assert_close(&projection.restore(&projection.apply(data.row(4).to_vec())), data.row(4), 1e-4);
}

#[portable_test]
fn pca_keeps_the_fewest_components_that_reach_a_share_of_variance() {
    for data in [decaying(40, 90), decaying(450, 420), random(640, 600)] {
        let pca = Pca::fit(data, Keep::Variance(0.4), &mut quiet).unwrap();
        let share = pca.variances.iter().sum::<f32>() / pca.total_variance;
        let last = pca.variances.last().unwrap() / pca.total_variance;
        assert!(share >= 0.4 && share - last < 0.4, "{share} with {last}");
    }
}

#[portable_test]
fn pca_refuses_equal_samples() {
    for data in
        [Matrix::from_fn(7, 20, |_, column| 0.1 * column as f32), Matrix::zeros(3, 5), random(1, 9)]
    {
        assert_eq!(Pca::fit(data, Keep::Count(2), &mut quiet).err().unwrap().code(), "bad-samples");
    }
}

#[portable_test]
fn lda_whitens_within_classes_and_diagonalises_between_them() {
    // Fewer classes than features, then more; the classes differ in size.
    for (classes, features) in [(4, 9), (12, 5)] {
        let labels: Vec<u32> = (0..150).map(|i: u32| (i % 17) % classes as u32).collect();
        let (centres, mut data) = (random(classes, features), random(150, features));
        for (row, &label) in data.iter_mut().zip(&labels) {
            vector::add_scaled(row, 2.0, centres.row(label as usize));
        }
        let lda = Lda::fit(&data, &labels, 0.0, usize::MAX).unwrap();
        let count = features.min(classes - 1);
        assert_eq!(lda.axes.rows(), count);
        assert!(lda.ratios.is_sorted_by(|a, b| a >= b));

        // Total scatter is within plus between: I + diag(ratios).
        let mut projected = data.times_transposed(&lda.axes);
        projected.center();
        let mut expected = identity(count);
        expected.scale_rows(lda.ratios.iter().map(|ratio| 150.0 * (1.0 + ratio)));
        assert_close(projected.scatter().values(), expected.values(), 1e-3);
    }
}

#[portable_test]
fn lda_survives_single_samples_and_refuses_equal_classes() {
    let lda = Lda::fit(&random(4, 3), &[0, 1, 2, 3], 0.0, 9).unwrap();
    assert!(lda.axes.rows() == 3 && lda.axes.values().iter().all(|value| value.is_finite()));
    let twice = Matrix::new(3, random(2, 3).values().repeat(2));
    assert_eq!(Lda::fit(&twice, &[0, 0, 1, 1], 0.5, 9).err().unwrap().code(), "bad-samples");
}

#[portable_test]
fn order_is_ascending_and_stable() {
    assert_eq!(vector::order([2.0, -1.5, f32::INFINITY, 2.0, 0.0, -7.0]), [5, 1, 4, 0, 3, 2]);
}
