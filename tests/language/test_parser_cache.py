import pytest

from diagrammar.grammar import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "user_cache_path", lambda name: tmp_path / "home" / name)
    return tmp_path / "home" / "diagrammar"


def flipped(content, bit):
    damaged = bytearray(content)
    damaged[bit // 8] ^= 1 << bit % 8
    return bytes(damaged)


def test_a_saved_parser_is_loaded(folder):
    built = cache.load_parser()
    (path,) = folder.iterdir()
    written = path.stat()
    loaded = cache.load_parser()
    assert loaded.parse_interactive().accepts() == built.parse_interactive().accepts()
    assert (path.stat().st_ino, path.stat().st_mtime_ns) == (written.st_ino, written.st_mtime_ns)


def test_a_damaged_cache_is_rebuilt_and_never_unpickled(folder, monkeypatch):
    parser = cache.load_parser()
    (path,) = folder.iterdir()
    whole = path.read_bytes()
    monkeypatch.setattr(cache, "_build", lambda grammar: parser)
    monkeypatch.setattr(cache.lark.Lark, "load", lambda file: pytest.fail("it was unpickled"))
    bits = [0, 8 * whole.index(b"\n"), *range(999, 8 * len(whole), 99_991), 8 * len(whole) - 1]
    for damaged in [*(flipped(whole, bit) for bit in bits), whole[:-1], whole + b".", b""]:
        path.write_bytes(damaged)
        assert cache.load_parser() is parser
        assert path.read_bytes() == whole


def test_a_folder_that_cannot_be_made_is_harmless(folder):
    folder.parent.write_text("a file stands where the folder would")
    assert "CHECK" in cache.load_parser().parse_interactive().accepts()


def test_a_folder_that_cannot_be_written_is_harmless(folder, monkeypatch):
    def refuse(path, content):  # Permissions would not stop a test that root runs.
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(type(folder), "write_bytes", refuse)
    assert "CHECK" in cache.load_parser().parse_interactive().accepts()
    assert not [*folder.iterdir()]
