"""Starting the table at log-in, and again after a crash."""

import multiprocessing
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from app.workshop import end_with_parent
from config.errors import InUseError, UserError, in_words
from config.files import replacing

RUN_KEY, NAME = r"Software\Microsoft\Windows\CurrentVersion\Run", "Tablecoach"
FIRST_PAUSE_S, LONGEST_PAUSE_S = 0.5, 30
SECOND_COPY = 75
# A desktop entry is unescaped twice: as a string, and then as a command.
DESKTOP_ESCAPES = str.maketrans({"%": "%%", "\\": "\\" * 4} | {each: rf"\\{each}" for each in '"`$'})


def keep_running(data: Path | None, fullscreen: bool | None) -> int:
    """Until someone closes the table. One that keeps failing is started less and less often. Returns its status."""
    pause_s, status = FIRST_PAUSE_S / 2, 0
    while True:
        began_s = time.monotonic()
        table = multiprocessing.get_context("spawn").Process(target=_open_unattended, args=[data, fullscreen, status])
        table.start()
        table.join()
        if (status := table.exitcode or 0) in (0, SECOND_COPY):
            return status
        has_worked = time.monotonic() - began_s > 2 * LONGEST_PAUSE_S
        pause_s = FIRST_PAUSE_S if has_worked else min(2 * pause_s, LONGEST_PAUSE_S)
        time.sleep(pause_s)


def _open_unattended(data: Path | None, fullscreen: bool | None, last_exit: int) -> None:
    from app.ui.launch import open_table, show_failure

    end_with_parent()
    try:
        open_table(data, fullscreen=fullscreen, last_exit=last_exit)
    except (UserError, OSError) as error:
        print("tablecoach:", in_words(error), file=sys.stderr)
        if isinstance(error, InUseError) and not last_exit:
            sys.exit(SECOND_COPY)
        show_failure(in_words(error))
        sys.exit(1)


def set_autostart(data: Path | None, *, on: bool) -> str:
    """For this user. Returns where that is noted."""
    arguments = ["-P", "-m", "app", "--keep-running", *(["--data", str(data.resolve())] if data else [])]
    if sys.platform == "win32":
        import winreg

        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, RUN_KEY) as key, suppress(FileNotFoundError):
            if on:
                command = subprocess.list2cmdline([Path(sys.executable).with_name("pythonw.exe"), *arguments])
                winreg.SetValueEx(key, NAME, 0, winreg.REG_SZ, command)
            else:
                winreg.DeleteValue(key, NAME)
        return rf"HKEY_CURRENT_USER\{RUN_KEY}"
    else:  # noqa: RET505
        path = platformdirs.user_config_path("autostart") / "tablecoach.desktop"
        if on:
            command = " ".join(f'"{each.translate(DESKTOP_ESCAPES)}"' for each in (sys.executable, *arguments))
            with replacing(path) as draft:
                draft.write_text(f"[Desktop Entry]\nType=Application\nName={NAME}\nExec={command}\n", encoding="utf-8")
        else:
            path.unlink(missing_ok=True)
        return str(path)
