//! Changes to a tree that leave it a tree. It is a list of both ends of each edge, on the
//! vertices 0 to n - 1.

use std::ops::Range;

/// Merges the two ends of each of these edges, and closes the gaps in the numbering.
pub fn contract(ends: &mut Vec<u128>, edges: Range<usize>) {
    let mut leader: Vec<usize> = (0..=ends.len() / 2).collect();
    for edge in ends[2 * edges.start..2 * edges.end].chunks(2) {
        let [u, v] = [edge[0], edge[1]].map(|end| find(&mut leader, end as usize));
        leader[u.max(v)] = u.min(v);
    }
    let kept: Vec<usize> = (0..leader.len()).filter(|&vertex| leader[vertex] == vertex).collect();
    ends.drain(2 * edges.start..2 * edges.end);
    for end in ends {
        let own = find(&mut leader, *end as usize);
        *end = kept.partition_point(|&other| other < own) as u128;
    }
}

fn find(leader: &mut [usize], mut vertex: usize) -> usize {
    while leader[vertex] != vertex {
        leader[vertex] = leader[leader[vertex]];
        vertex = leader[vertex];
    }
    vertex
}

/// Each vertex but 0 after its parent, in the order of a breadth-first search from 0.
pub fn rooted(ends: &[u128]) -> Vec<(usize, usize)> {
    let mut neighbours = vec![Vec::new(); ends.len() / 2 + 1];
    for edge in ends.chunks(2) {
        neighbours[edge[0] as usize].push(edge[1] as usize);
        neighbours[edge[1] as usize].push(edge[0] as usize);
    }
    let (mut edges, mut next) = (vec![(0, 0)], 0);
    while let Some(&(parent, vertex)) = edges.get(next) {
        neighbours[vertex].sort_unstable();
        let children = neighbours[vertex].iter().filter(|&&child| child != parent);
        edges.extend(children.map(|&child| (vertex, child)));
        next += 1;
    }
    edges.split_off(1)
}

pub fn flat(edges: impl IntoIterator<Item = (usize, usize)>) -> Vec<u128> {
    edges.into_iter().flat_map(|(u, v)| [u as u128, v as u128]).collect()
}

/// The same shape, numbered in the order of [`rooted`].
pub fn renumbered(ends: &[u128]) -> Vec<u128> {
    let (edges, mut numbers) = (rooted(ends), vec![0; ends.len() / 2 + 1]);
    (1..).zip(&edges).for_each(|(number, &(_, child))| numbers[child] = number);
    flat(edges.iter().map(|&(parent, child)| (numbers[parent], numbers[child])))
}

/// Hangs the lower end of an edge from vertex 0, or else from its grandparent.
pub fn lifted(ends: &[u128], edge: usize, to_root: bool) -> Vec<u128> {
    let mut parents = vec![0; ends.len() / 2 + 1];
    rooted(ends).into_iter().for_each(|(parent, child)| parents[child] = parent);
    let upper = 2 * edge
        + usize::from(
            parents[ends[2 * edge] as usize] == ends[2 * edge + 1] as usize && ends[2 * edge] != 0,
        );
    let mut ends = ends.to_vec();
    ends[upper] = if to_root { 0 } else { parents[ends[upper] as usize] as u128 };
    ends
}
