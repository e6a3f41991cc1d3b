// The squared distances from 64 queries to 64 rows, four by four in each thread. None is stored:
// each is dropped, counted or listed, by where it falls among its query's edges.
//
// They are sums of squared differences. That costs twice as much as a product, but its error is a
// share of the distance itself, however far the rows lie from the origin.

struct Parameters {
    columns: u32,
    // Within the buffer of rows.
    first_tile: u32,
    // The number of that buffer's first row, and of all rows.
    first_row: u32,
    rows: u32,
    // The length of a line of `edges`, `counts` and `listed`, which has a value for each query.
    stride: u32,
    edges: u32,
    capacity: u32,
}

@group(0) @binding(0) var<uniform> given: Parameters;
// Tile after tile, and in a tile column after column.
@group(0) @binding(1) var<storage> queries: array<vec4f>;
@group(0) @binding(2) var<storage> rows: array<vec4f>;
// The limit from which distances are dropped, and then the rising starts and ends of the intervals.
@group(0) @binding(3) var<storage> edges: array<f32>;
// The rows within an interval, and then those in the gap before each interval.
@group(0) @binding(4) var<storage, read_write> counts: array<atomic<u32>>;
// The distance's bits and the row, for those within an interval.
@group(0) @binding(5) var<storage, read_write> listed: array<vec2u>;

var<workgroup> query_tile: array<vec4f, 256>;
var<workgroup> row_tile: array<vec4f, 256>;

fn add_column(sums: mat4x4f, column: u32, lane: vec2u) -> mat4x4f {
    let own = query_tile[16u * column + lane.y];
    let others = row_tile[16u * column + lane.x];
    let a = others - own.x;
    let b = others - own.y;
    let c = others - own.z;
    let d = others - own.w;
    return mat4x4f(fma(a, a, sums[0]), fma(b, b, sums[1]), fma(c, c, sums[2]), fma(d, d, sums[3]));
}

fn offer(query: u32, row: u32, squared: f32) {
    var passed = 0u;
    var end = given.edges;
    while passed < end {
        let middle = (passed + end) / 2u;
        if edges[(1u + middle) * given.stride + query] <= squared {
            passed = middle + 1u;
        } else {
            end = middle;
        }
    }
    if passed % 2u == 0u {
        atomicAdd(&counts[(1u + passed / 2u) * given.stride + query], 1u);
        return;
    }
    let line = atomicAdd(&counts[query], 1u);
    if line < given.capacity {
        listed[line * given.stride + query] = vec2u(bitcast<u32>(squared), row);
    }
}

fn sift(query: u32, row: u32, squared: vec4f) {
    let limit = edges[query];
    if any(squared < vec4f(limit)) {
        for (var place = 0u; place < 4u; place++) {
            if squared[place] < limit && row + place < given.rows {
                offer(query, row + place, squared[place]);
            }
        }
    }
}

@compute @workgroup_size(16, 16)
fn main(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_id) lane: vec3u,
    @builtin(local_invocation_index) own: u32,
) {
    let tile = given.first_tile + group.x;
    var sums = mat4x4f();
    for (var first = 0u; first < given.columns; first += 16u) {
        let width = min(16u, given.columns - first);
        if own < 16u * width {
            query_tile[own] = queries[16u * (group.y * given.columns + first) + own];
            row_tile[own] = rows[16u * (tile * given.columns + first) + own];
        }
        workgroupBarrier();
        for (var column = 0u; column < width; column += 4u) {
            sums = add_column(add_column(sums, column, lane.xy), column + 1u, lane.xy);
            sums = add_column(add_column(sums, column + 2u, lane.xy), column + 3u, lane.xy);
        }
        workgroupBarrier();
    }
    let query = 64u * group.y + 4u * lane.y;
    let row = given.first_row + 64u * tile + 4u * lane.x;
    sift(query, row, sums[0]);
    sift(query + 1u, row, sums[1]);
    sift(query + 2u, row, sums[2]);
    sift(query + 3u, row, sums[3]);
}
