import pytest

from spatialkg.errors import InputError
from spatialkg.extract.readers import ReadOptions, read


@pytest.fixture
def read_file(tmp_path, monkeypatch):
    """Saves a file and reads it: each item is a reading, or the message of an error."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [
            str(item) if isinstance(item, InputError) else item
            for item in read([name], ReadOptions(**options))
        ]

    return save_and_read
