// Tries one pair of points in each thread. No two pairs share a point, so none can disturb another.
// A pair's gain is summed over the slabs of neurons, and the last slab decides.

struct Parameters {
    first: u32,
    end: u32,
    points: u32,
    shift: u32,
    offset: u32,
    // In fours.
    neurons: u32,
    is_first_slab: u32,
    is_last_slab: u32,
    least: f32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
@group(0) @binding(1) var<storage> tour: array<u32>;
@group(0) @binding(2) var<storage> basis: array<vec4f>;
@group(0) @binding(3) var<storage> scores: array<vec4f>;
// The row at each point, and then the point of each row.
@group(0) @binding(4) var<storage, read_write> arrangement: array<u32>;
@group(0) @binding(5) var<storage, read_write> gains: array<f32>;
@group(0) @binding(6) var<storage, read_write> swaps: atomic<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pair = given.first + id.x;
    if pair >= given.end {
        return;
    }
    let place = given.shift + pair + pair / given.offset * given.offset;
    let one = tour[place % given.points];
    let other = tour[(place + given.offset) % given.points];
    let row = arrangement[one];
    let other_row = arrangement[other];
    let width = given.neurons;
    var gain = 0.0;
    if given.is_first_slab == 0u {
        gain = gains[pair];
    }
    for (var neuron = 0u; neuron < width; neuron++) {
        let shift = basis[one * width + neuron] - basis[other * width + neuron];
        gain += dot(shift, scores[other_row * width + neuron] - scores[row * width + neuron]);
    }
    if given.is_last_slab == 0u {
        gains[pair] = gain;
    } else if gain > given.least {
        arrangement[one] = other_row;
        arrangement[other] = row;
        arrangement[given.points + other_row] = one;
        arrangement[given.points + row] = other;
        atomicAdd(&swaps, 1u);
    }
}
