// Adds the runs' shares to B, in their order, so that one seed always gives the same.

struct Parameters {
    first: u32,
    end: u32,
    length: u32,
    runs: u32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
@group(0) @binding(1) var<storage> shares: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> coefficients: array<vec4f>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let own = given.first + id.x;
    if own >= given.end {
        return;
    }
    var sum = vec4f();
    for (var run = 0u; run < given.runs; run++) {
        sum += shares[run * given.length + own];
    }
    coefficients[own] += sum;
}
