from threading import Timer

from config.files import read_toml, replacing
from config.settings import Settings


def test_a_file_is_replaced_though_someone_is_reading_it_for_a_moment(tmp_path):
    (path := tmp_path / "settings.toml").write_text("old")
    (closer := Timer(0.1, path.open().close)).start()
    with replacing(path) as draft:
        draft.write_text("new")
    closer.join()
    assert [each.read_text() for each in tmp_path.iterdir()] == ["new"]


def test_a_choice_in_the_settings_is_read_in_any_letter_case(tmp_path):
    text = (
        "language = 'DE'\nscreen.mode = 'Window'\nheight.controller = 'Loctek'\ncoach = "
        "{ mode = 'Test', hints = 'LATER' }"
    )
    (typed := tmp_path / "typed.toml").write_text(text)
    (clean := tmp_path / "clean.toml").write_text(text.lower())
    assert read_toml(typed, Settings) == read_toml(clean, Settings) != Settings()
