from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from nimbus_model.board.heap import Heap


@given(st.lists(st.integers(1, 3000), max_size=30), st.randoms(use_true_random=False))
def test_blocks_never_overlap_and_freeing_all_restores_the_heap(sizes, random):
    heap = Heap(20_000)
    whole = heap.largest_block
    blocks = sorted(filter(None, map(heap.allocate, sizes)))
    assert all(a.start + a.size <= b.start for a, b in pairwise(blocks))
    assert heap.lowest_free == heap.total - sum(block.size for block in blocks)
    random.shuffle(blocks)
    for block in blocks:
        heap.release(block)
    assert (heap.free, heap.largest_block) == (heap.total, whole)


def test_fragmentation_refuses_what_the_total_would_allow():
    heap = Heap(4096)
    blocks = [heap.allocate(1016) for _ in range(4)]
    heap.release(blocks[0])
    heap.release(blocks[2])
    assert (heap.free, heap.largest_block, heap.allocate(1500)) == (2048, 1016, None)
