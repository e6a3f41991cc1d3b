// Sorts what the sieve has listed for a query, keeps the nearest, and lowers the limit to the last.

struct Parameters {
    first: u32,
    end: u32,
    stride: u32,
    kept: u32,
    capacity: u32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
@group(0) @binding(1) var<storage, read_write> limits: array<f32>;
// The rows that are listed, whether some found no room, and how many are sorted.
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> listed: array<vec2u>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let query = given.first + id.x;
    if query >= given.end {
        return;
    }
    let stride = given.stride;
    if counts[query] > given.capacity {
        counts[stride + query] = 1u;
    }
    let found = min(counts[query], given.capacity);
    for (var line = counts[2u * stride + query]; line < found; line++) {
        let entry = listed[line * stride + query];
        var place = min(line, given.kept);
        for (; place > 0u; place--) {
            let before = listed[(place - 1u) * stride + query];
            // Floats that are not negative sort as their bits do.
            if before.x < entry.x || (before.x == entry.x && before.y < entry.y) {
                break;
            }
            listed[place * stride + query] = before;
        }
        listed[place * stride + query] = entry;
    }
    let kept = min(found, given.kept);
    counts[query] = kept;
    counts[2u * stride + query] = kept;
    if kept == given.kept {
        limits[query] = bitcast<f32>(listed[(kept - 1u) * stride + query].x);
    }
}
