//! The sort and the trees that any kind may use, on data that is not a world's.

use scenes::Random;
use testkit::device::gpu;
use vulkan_physics::SimdWidth;
use vulkan_physics::glam::Vec3;
use vulkan_physics::testing::spatial::{self, Corners};

#[test]
fn gpu_sort_is_stable_at_every_size() {
    let mut random = Random(1);
    // The last has enough tiles for the workgroup scan.
    for count in [1, 2, 63, 1024, 1025, 3072, 3073, 40_000] {
        // Few distinct keys, which differ in every digit.
        let mut key = || (random.word() as u32 % 500).wrapping_mul(0x9E37_79B9);
        let mut items: Vec<[u32; 2]> = (0..count).map(|value| [key(), value]).collect();
        let sorted = spatial::sort_on_gpu(&gpu(), &items).unwrap();
        items.sort_by_key(|[key, _]| *key);
        assert!(sorted == items, "{count} items");
    }
}

/// Corners lie on a grid of whole numbers plus `offset`, so that rounding decides no overlap.
fn random_boxes(random: &mut Random, count: usize, largest: u64, offset: f32) -> Vec<Corners> {
    let mut point = |range: u64| Vec3::from_array([(); 3].map(|()| (random.word() % range) as f32));
    (0..count)
        .map(|_| point(40) + offset)
        .collect::<Vec<_>>()
        .into_iter()
        .map(|low| [low, low + point(largest)])
        .collect()
}

#[test]
fn trees_find_the_overlaps_that_brute_force_does() {
    let mut random = Random(2);
    for count in [1, 2, 16, 17, 300, 5000] {
        let boxes = random_boxes(&mut random, count, 4, 0.0);
        let mut queries = random_boxes(&mut random, 50, 12, 0.5);
        queries.push([Vec3::splat(-1.0), Vec3::splat(100.0)]);
        let overlapping = |[low, high]: &Corners| {
            let overlaps =
                |[other_low, other_high]: &Corners| low.cmple(*other_high).all() && high.cmpge(*other_low).all();
            (0..).zip(&boxes).filter(|(_, corners)| overlaps(corners)).map(|(item, _)| item).collect()
        };
        let expected: Vec<Vec<u32>> = queries.iter().map(overlapping).collect();
        assert_eq!(expected[50].len(), count);

        let check = |mut found: Vec<Vec<u32>>, tree: &str| {
            found.iter_mut().for_each(|items| items.sort_unstable());
            assert!(found == expected, "{count} boxes in the tree of {tree}");
        };
        check(spatial::overlaps_on_gpu(&gpu(), &boxes, &queries).unwrap(), "the GPU");
        for width in SimdWidth::available() {
            check(spatial::overlaps_on_cpu(width, &boxes, &queries), &format!("{width:?}"));
        }
    }
}
