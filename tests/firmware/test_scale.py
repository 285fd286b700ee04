import pytest

from tests.support import booted

BLOCK = 4096


def test_paging_reaches_the_oldest_of_50000_rows_and_keeps_the_heap_floor(backend):
    history = {"days": 25, "messages_per_day": 2000}
    with booted(backend, memories=5000, history=history) as device:
        pages = [{"olderExists": True, "nextBefore": ""}]
        while pages[-1]["olderExists"]:
            pages.append(
                device.get(f"/api/mem/episodic?text=%231.&before={pages[-1]['nextBefore']}")
            )
        assert [row["id"] for page in pages[1:] for row in page["messages"]] == [1]
        assert max(page["coldBytes"] for page in pages[1:]) < 280_000
        assert device.get("/api/state")["heapMin"] > 52_000


@pytest.mark.parametrize("sd", [True, False])
def test_pages_neither_repeat_nor_skip_a_row(backend, sd):
    with booted(backend, sd=sd, history={"days": 3, "messages_per_day": 150}) as device:
        ids, cursor = [], None
        while cursor != "":
            page = device.get(f"/api/mem/episodic?limit=37&before={cursor or ''}")
            ids, cursor = ids + [row["id"] for row in page["messages"]], page["nextBefore"]
    assert ids == list(range(450, 0, -1))


def blocks_changed_by_one_fact(backend, folder, **device):
    def blocks():
        files = (path for path in folder.rglob("*") if path.is_file())
        contents = {path: path.read_bytes() for path in files}
        return {
            (path, at): hash(data[at : at + BLOCK])
            for path, data in contents.items()
            for at in range(0, len(data), BLOCK)
        }

    with booted(backend, folder, **device) as session:
        session.remember("The first write after a boot also creates files")
        before, started = blocks(), session.bench.timeline.now_us
        session.remember("One more")
        return len(blocks().items() - before.items()), session.bench.timeline.now_us - started


@pytest.mark.parametrize(("sd", "large"), [(True, 4990), (False, 390)])
def test_one_new_fact_costs_the_same_in_a_large_store(backend, tmp_path, sd, large):
    few, few_us = blocks_changed_by_one_fact(backend, tmp_path / "few", sd=sd, memories=10)
    many, many_us = blocks_changed_by_one_fact(backend, tmp_path / "many", sd=sd, memories=large)
    # A line may or may not cross into a new block.
    assert 0 < many <= few + 1
    # Every byte written is charged as device time, also one that changes nothing.
    assert many_us < few_us + 60_000
