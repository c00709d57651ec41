from threading import Timer

from config.files import replacing


def test_a_file_is_replaced_though_someone_is_reading_it_for_a_moment(tmp_path):
    (path := tmp_path / "settings.toml").write_text("old")
    (closer := Timer(0.1, path.open().close)).start()
    with replacing(path) as draft:
        draft.write_text("new")
    closer.join()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]
