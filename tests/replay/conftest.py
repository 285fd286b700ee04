import json

import pytest


@pytest.fixture
def export(tmp_path):
    def write(data, encoding="utf-8", name="result.json"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(data if isinstance(data, str) else json.dumps(data, indent=1), encoding)
        return path

    return write
