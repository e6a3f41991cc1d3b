//! Polak-Ribière conjugate gradients, with a line search by parabolas.

use numeric::Result;

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Takes up to `steps` steps downhill from `point`, and returns the last cost. `evaluate` gives a
/// cost and its gradient. `step_size` carries the line search's scale from call to call.
pub(crate) fn minimize(
    point: &mut Vec<f64>,
    steps: usize,
    step_size: &mut f64,
    evaluate: impl Fn(&[f64]) -> Result<(f64, Vec<f64>)>,
) -> Result<f64> {
    let (mut cost, mut gradient) = evaluate(point)?;
    let mut direction: Vec<f64> = gradient.iter().map(|value| -value).collect();
    for _ in 0..steps {
        let slope = dot(&gradient, &direction);
        if slope >= 0.0 {
            break;
        }
        let mut accepted = None;
        for _ in 0..30 {
            let size = *step_size;
            let trial: Vec<f64> = point
                .iter()
                .zip(&direction)
                .map(|(value, direction)| value + size * direction)
                .collect();
            let (trial_cost, trial_gradient) = evaluate(&trial)?;
            // The parabola through the start and the trial has its lowest point here.
            let curvature = trial_cost - cost - slope * size;
            let best = if curvature > 0.0 {
                -slope * size * size / (2.0 * curvature)
            } else {
                f64::INFINITY
            };
            if trial_cost < cost + 0.1 * slope * size {
                *step_size = best.min(4.0 * size);
                accepted = Some((trial, trial_cost, trial_gradient));
                break;
            }
            *step_size = best.max(0.05 * size).min(0.6 * size);
        }
        let Some((trial, trial_cost, trial_gradient)) = accepted else { break };
        let memory = ((dot(&trial_gradient, &trial_gradient) - dot(&trial_gradient, &gradient))
            / dot(&gradient, &gradient))
        .max(0.0);
        (*point, cost, gradient) = (trial, trial_cost, trial_gradient);
        let still_downhill = memory * dot(&gradient, &direction) < 0.9 * dot(&gradient, &gradient);
        let memory = if still_downhill { memory } else { 0.0 };
        direction
            .iter_mut()
            .zip(&gradient)
            .for_each(|(direction, gradient)| *direction = memory * *direction - gradient);
    }
    Ok(cost)
}
