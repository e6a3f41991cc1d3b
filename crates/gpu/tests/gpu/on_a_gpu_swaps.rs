use elmvis::{Elmvis, ElmvisParams, Objective, PointSet, Start};
use gasmap_gpu::{Limits, Processor};
use numeric::device::Sweep;
use numeric::{Matrix, Rng, Unobserved};

use crate::{LOW, blobs, open};

/// B, by the plain formula.
fn coefficients(data: &Matrix, basis: &Matrix, rows: &[usize]) -> Matrix<f64> {
    Matrix::from_fn(basis.columns(), data.columns(), |neuron, column| {
        let term = |(point, &row): (usize, &usize)| {
            f64::from(basis.row(point)[neuron]) * f64::from(data.row(row)[column])
        };
        rows.iter().enumerate().map(term).sum()
    })
}

/// Small whole numbers make every sum exact in `f32`, so the device must agree to the last swap.
#[test]
#[ignore = "needs an adapter"]
fn a_round_makes_the_swaps_of_the_plain_formula() {
    for (points, columns, neurons) in [(2, 1, 4), (301, 7, 8), (2003, 131, 12)] {
        let mut rng = Rng::new(points as u64);
        let mut small =
            |columns| Matrix::from_fn(points, columns, |_, _| rng.below(3) as f32 - 1.0);
        let (data, basis) = (small(columns), small(neurons));
        let mut shuffled = || {
            let mut order = Vec::from_iter(0..points);
            rng.shuffle(&mut order);
            order
        };
        let (tours, start) = ([shuffled(), shuffled()], shuffled());
        let offsets = [1, 3, 64, points / 2].into_iter().filter(|&offset| 2 * offset <= points);
        let sweep = |offset: usize| Sweep {
            tour: offset % 2,
            shift: (7 * offset) % points,
            offset,
            pairs: points / (2 * offset) * offset,
        };
        let sweeps = Vec::from_iter(offsets.map(sweep));

        let (frozen, mut rows, mut swaps) = (coefficients(&data, &basis, &start), start.clone(), 0);
        let fit = |point: usize, row: usize| -> f64 {
            let score = |neuron: usize| {
                frozen
                    .row(neuron)
                    .iter()
                    .zip(data.row(row))
                    .map(|(b, &x)| b * f64::from(x))
                    .sum::<f64>()
            };
            (0..neurons).map(|neuron| f64::from(basis.row(point)[neuron]) * score(neuron)).sum()
        };
        for &Sweep { tour, shift, offset, pairs } in &sweeps {
            for first in (0..points).filter(|place| place / offset % 2 == 0).take(pairs) {
                let [one, other] =
                    [first, first + offset].map(|place| tours[tour][(place + shift) % points]);
                if fit(one, rows[other]) + fit(other, rows[one])
                    - fit(one, rows[one])
                    - fit(other, rows[other])
                    > 2.5
                {
                    rows.swap(one, other);
                    swaps += 1;
                }
            }
        }
        let gain = |rows: &[usize]| {
            coefficients(&data, &basis, rows)
                .values()
                .iter()
                .map(|value| value * value)
                .sum::<f64>()
        };
        assert!(points == 2 || swaps > 100);
        for gpu in [open(Limits::NONE), open(Limits { bytes: 70_000, ..LOW })] {
            let mut device = gpu
                .accelerator()
                .unwrap()
                .swaps((&data, 1.0), &basis, &tours, &Unobserved)
                .unwrap();
            assert_eq!(device.start(&start).unwrap(), gain(&start));
            assert_eq!(device.round(&sweeps, 2.5).unwrap(), (swaps, gain(&rows)));
            assert_eq!(
                [device.rows(false).unwrap(), device.rows(true).unwrap()],
                [&rows[..], &start[..]]
            );
        }
    }
}

fn fit(data: &Matrix, processor: &Processor, change: impl Fn(&mut ElmvisParams)) -> Elmvis {
    let mut params = ElmvisParams::default();
    params.processor = processor.clone();
    change(&mut params);
    Elmvis::fit(data, PointSet::Grid.points(data, 0).unwrap().view(), &params).unwrap()
}

#[test]
#[ignore = "needs an adapter"]
fn a_map_is_as_good_as_the_cpus_and_repeats() {
    let (data, cpu) = (blobs(4099, 13, 1), Processor::default());
    let random = |params: &mut ElmvisParams| params.start = Start::Random;
    let target = fit(&data, &cpu, random).objective();
    for gpu in [open(Limits::NONE), open(LOW)] {
        let map = fit(&data, &gpu, random);
        assert!(map.objective() > 0.98 * target, "{} against {target}", map.objective());
        assert_eq!(map, fit(&data, &gpu, random));
        // The objective is the one that the host computes for this arrangement.
        let given = |params: &mut ElmvisParams| {
            (params.start, params.stop.max_tries) =
                (Start::Assignment(map.assignment().into()), Some(0))
        };
        assert_eq!(map.objective(), fit(&data, &cpu, given).objective());
    }
}

#[test]
#[ignore = "needs an adapter"]
fn budgets_restarts_and_odd_inputs_work_as_on_the_cpu() {
    let (gpu, data) = (open(Limits::NONE), blobs(4200, 5, 2));
    assert_eq!(
        fit(&data, &gpu, |params| params.stop.max_tries = Some(123_456)).summary().tries,
        123_456
    );
    assert!((1..=500).contains(
        &fit(&data, &gpu, |params| params.stop.max_updates = Some(500)).summary().updates
    ));
    assert_eq!(fit(&data, &gpu, |params| params.tolerance = 1e9).summary().updates, 0);
    let several = |params: &mut ElmvisParams| {
        (params.restarts, params.objective) = (1, Objective::SquaredError)
    };
    let on_both = |data| [&gpu, &Processor::default()].map(|own| fit(&data, own, several));
    for data in [blobs(4096, 6, 3).map(|value| 1e12 * value), Matrix::zeros(4096, 3)] {
        let [on_gpu, on_cpu] = on_both(data).map(|map| map.objective());
        assert!(on_gpu >= 0.97 * on_cpu, "{on_gpu} against {on_cpu}");
    }
    for data in [blobs(1, 2, 3), blobs(2500, 6, 3)] {
        let [on_gpu, on_cpu] = on_both(data);
        assert_eq!(on_gpu, on_cpu, "exact swaps do all the work for few rows");
    }
}
