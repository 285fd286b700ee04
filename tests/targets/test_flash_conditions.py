import pytest

from tests.support import booted


@pytest.mark.parametrize(("flash", "facts"), [("blank", 0), ("corrupt", 0), ("full", 1)])
def test_only_a_full_flash_keeps_what_was_stored(cli, scenario, tmp_path, backend, flash, facts):
    with booted(backend, tmp_path / "used", sd=False) as device:
        device.remember("The kettle is teal")
    path = scenario(f"""
        device: {{state: used, sd: false, flash: {flash}}}
        steps: [{{http: {{get: /api/mem/stats, expect: {{json: {{vectors: {facts}}}}}}}}}]
    """)
    result = cli("run", path, "--target", backend.name)
    assert result.exit_code == 0, result.output


def test_seeding_a_flash_that_is_then_destroyed_is_refused(cli, scenario):
    result = cli("run", scenario("device: {sd: false, memories: 3, flash: corrupt}\nsteps: []"))
    assert result.exit_code == 2
    assert "would destroy the seeded data" in result.output
