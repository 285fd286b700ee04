"""Gives the internal heap the size and shape that it has on a busy device."""

from nimbus_model.board.board import Board
from nimbus_model.board.heap import Block, Heap
from nimbus_model.firmware.store.options import Options

_PIN_BYTES = 248


def _carve_holes(heap: Heap, largest: int, wanted: int) -> list[Block]:
    holes: list[Block] = []
    while sum(hole.size for hole in holes) < wanted and heap.largest_block:
        hole = heap.allocate(min(largest, heap.largest_block))
        assert hole
        holes.append(hole)
        heap.allocate(_PIN_BYTES)
    return holes


def reserve_ballast(board: Board, options: Options) -> None:
    if options.free_heap is None:
        board.internal.withhold(options.ballast)


def shape_heap(board: Board, options: Options) -> None:
    heap = board.internal
    if options.free_heap is None and options.largest_block is None:
        return
    wanted = heap.free if options.free_heap is None else options.free_heap
    if options.largest_block is not None:
        holes = _carve_holes(heap, options.largest_block // 16 * 16 - 8, wanted)
        heap.withhold(heap.free)
        for hole in holes:
            heap.release(hole)
    heap.withhold(max(heap.free - wanted, 0))
    if options.free_heap is not None and heap.free < wanted:
        board.log("E", "ballast", f"free_heap {wanted} is out of reach: {heap.free} bytes are free")
    heap.restart_lowest_free()
