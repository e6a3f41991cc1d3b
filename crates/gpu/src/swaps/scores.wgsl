// Z = X·Bᵀ for one chunk of rows and one slab of neurons. A thread has a row and four neurons.

struct Parameters {
    first: u32,
    end: u32,
    first_row: u32,
    // Both in fours.
    columns: u32,
    neurons: u32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
@group(0) @binding(1) var<storage> data: array<vec4f>;
// Four neurons down and four columns across, with all neurons before the next columns.
@group(0) @binding(2) var<storage> coefficients: array<mat4x4f>;
@group(0) @binding(3) var<storage, read_write> scores: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = given.first + id.x;
    if own >= given.end {
        return;
    }
    let row = own / given.neurons;
    let neuron = own % given.neurons;
    var sum = vec4f();
    for (var column = 0u; column < given.columns; column++) {
        sum += coefficients[column * given.neurons + neuron] * data[row * given.columns + column];
    }
    scores[given.first_row * given.neurons + own] = sum;
}
