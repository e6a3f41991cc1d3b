//! A k-d tree over moving points. Its boxes follow them, so it need not be sorted for each step.

use numeric::parallel;

/// The points of a leaf, which are worked on at once.
pub(crate) const LEAF: usize = 16;
/// A subtree with fewer leaves is not worth a second thread.
const PARALLEL_LEAVES: usize = 256;

/// Coordinates, axis by axis. The last leaf is filled up with copies of its first point.
pub(crate) type Leaf<const AXES: usize> = [[f32; LEAF]; AXES];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<const AXES: usize> {
    pub(crate) center: [f32; AXES],
    pub(crate) count: f32,
    /// The mean squared distance of its points from the centre.
    pub(crate) variance: f32,
    pub(crate) low: [f32; AXES],
    pub(crate) high: [f32; AXES],
    pub(crate) first_leaf: u32,
    pub(crate) leaves: u32,
}

pub(crate) struct Tree<const AXES: usize> {
    /// Each is followed by its first child's subtree, and then by its second's.
    pub(crate) nodes: Vec<Node<AXES>>,
    pub(crate) leaves: Vec<Leaf<AXES>>,
    /// The points leaf by leaf, in the low halves. Sorting keeps a coordinate in the high ones.
    order: Vec<u64>,
    /// Each point's place in that order.
    pub(crate) slots: Vec<u32>,
}

impl<const AXES: usize> Tree<AXES> {
    /// For one or more points. It is empty until it is sorted and fitted.
    pub(crate) fn new(points: usize) -> Self {
        let (zeros, leaves) = ([0.0; AXES], points.div_ceil(LEAF));
        let blank = Node {
            center: zeros,
            count: 0.0,
            variance: 0.0,
            low: zeros,
            high: zeros,
            first_leaf: 0,
            leaves: 0,
        };
        Self {
            nodes: vec![blank; 2 * leaves - 1],
            leaves: vec![[[0.0; LEAF]; AXES]; leaves],
            order: Vec::from_iter(0..points as u64),
            slots: vec![0; points],
        }
    }

    pub(crate) fn children(&self, node: u32) -> [u32; 2] {
        [node + 1, node + 2 * (self.nodes[node as usize].leaves / 2)]
    }

    /// Deals the points into leaves afresh.
    pub(crate) fn sort(&mut self, positions: &[[f32; AXES]]) {
        sort(&mut self.order, positions);
        (0..).zip(&self.order).for_each(|(slot, &key)| self.slots[key as u32 as usize] = slot);
    }

    /// Brings the leaves and the nodes up to date.
    pub(crate) fn fit(&mut self, positions: &[[f32; AXES]]) {
        fit(&mut self.nodes, (&mut self.leaves, 0), &self.order, positions);
    }
}

fn both(leaves: usize, first: impl FnOnce() + Send, second: impl FnOnce() + Send) {
    if leaves >= PARALLEL_LEAVES {
        parallel::both(first, second);
    } else {
        first();
        second();
    }
}

fn sort<const AXES: usize>(order: &mut [u64], positions: &[[f32; AXES]]) {
    let leaves = order.len().div_ceil(LEAF);
    if leaves == 1 {
        // Sums run in this order, so it must not be left to how the selection works.
        return order.sort_unstable();
    }
    let (mut low, mut high) = ([f32::MAX; AXES], [f32::MIN; AXES]);
    for position in order.iter().map(|&key| positions[key as u32 as usize]) {
        for axis in 0..AXES {
            low[axis] = if position[axis] < low[axis] { position[axis] } else { low[axis] };
            high[axis] = if position[axis] > high[axis] { position[axis] } else { high[axis] };
        }
    }
    let side = |axis: &usize| high[*axis] - low[*axis];
    let axis = (0..AXES).max_by(|a, b| side(a).total_cmp(&side(b))).unwrap_or(0);
    for key in order.iter_mut() {
        // The bits of a float of at least 0 rise with it.
        let along = (positions[*key as u32 as usize][axis] - low[axis]).abs();
        *key = u64::from(along.to_bits()) << 32 | u64::from(*key as u32);
    }
    order.select_nth_unstable(leaves / 2 * LEAF);
    let (first, second) = order.split_at_mut(leaves / 2 * LEAF);
    both(leaves, || sort(first, positions), || sort(second, positions));
}

fn fit<const AXES: usize>(
    nodes: &mut [Node<AXES>],
    (leaves, first_leaf): (&mut [Leaf<AXES>], usize),
    order: &[u64],
    positions: &[[f32; AXES]],
) {
    let (count, half) = (leaves.len(), leaves.len() / 2);
    let (node, below) = nodes.split_first_mut().expect("a subtree has a root");
    (node.first_leaf, node.leaves, node.count) =
        (first_leaf as u32, count as u32, order.len() as f32);
    if let [leaf] = leaves {
        for lane in 0..LEAF {
            let position = positions[*order.get(lane).unwrap_or(&order[0]) as u32 as usize];
            (0..AXES).for_each(|axis| leaf[axis][lane] = position[axis]);
        }
        return fit_leaf(node, leaf);
    }
    let (nodes, leaves) = (below.split_at_mut(2 * half - 1), leaves.split_at_mut(half));
    let order = order.split_at(half * LEAF);
    both(
        count,
        || fit(nodes.0, (leaves.0, first_leaf), order.0, positions),
        || fit(nodes.1, (leaves.1, first_leaf + half), order.1, positions),
    );
    let (a, b) = (nodes.0[0], nodes.1[0]);
    let share = b.count / node.count;
    node.variance = a.variance + share * (b.variance - a.variance);
    for axis in 0..AXES {
        let gap = b.center[axis] - a.center[axis];
        node.center[axis] = a.center[axis] + share * gap;
        node.variance += share * (1.0 - share) * gap * gap;
        node.low[axis] = a.low[axis].min(b.low[axis]);
        node.high[axis] = a.high[axis].max(b.high[axis]);
    }
}

/// Halves the lanes again and again, which vectorises.
#[inline(always)]
fn fold(lanes: [f32; LEAF], join: impl Fn(f32, f32) -> f32) -> f32 {
    let [a, b, c, d] = std::array::from_fn(|lane| {
        join(join(lanes[lane], lanes[lane + 8]), join(lanes[lane + 4], lanes[lane + 12]))
    });
    join(join(a, c), join(b, d))
}

fn fit_leaf<const AXES: usize>(node: &mut Node<AXES>, leaf: &Leaf<AXES>) {
    node.variance = 0.0;
    for (axis, &values) in leaf.iter().enumerate() {
        // From the first point, whose copies then add nothing.
        let offsets = values.map(|value| value - values[0]);
        let mean = fold(offsets, |a, b| a + b) / node.count;
        let square = fold(offsets.map(|offset| offset * offset), |a, b| a + b) / node.count;
        node.center[axis] = values[0] + mean;
        node.variance += (square - mean * mean).max(0.0);
        node.low[axis] = fold(values, |a, b| if a < b { a } else { b });
        node.high[axis] = fold(values, |a, b| if a > b { a } else { b });
    }
}
