// Each run of rows' share of B = Qᵀ·X. A thread has a run, four columns and four neurons.

struct Parameters {
    first: u32,
    end: u32,
    first_row: u32,
    // Both in fours.
    columns: u32,
    neurons: u32,
    // Of this chunk, of one run, and of all chunks.
    rows: u32,
    run: u32,
    all_rows: u32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
@group(0) @binding(1) var<storage> data: array<vec4f>;
@group(0) @binding(2) var<storage> basis: array<vec4f>;
// The row at each point, and then the point of each row.
@group(0) @binding(3) var<storage> arrangement: array<u32>;
@group(0) @binding(4) var<storage, read_write> shares: array<mat4x4f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = given.first + id.x;
    if own >= given.end {
        return;
    }
    let neuron = own % given.neurons;
    let column = own / given.neurons % given.columns;
    let start = own / given.neurons / given.columns * given.run;
    var sums = mat4x4f();
    for (var row = start; row < min(start + given.run, given.rows); row++) {
        let weights = basis[arrangement[given.all_rows + given.first_row + row] * given.neurons + neuron];
        let values = data[row * given.columns + column];
        sums += mat4x4f(weights * values.x, weights * values.y, weights * values.z, weights * values.w);
    }
    shares[own] = sums;
}
