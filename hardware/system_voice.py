"""The system's voice. Each sentence is spoken by a process of its own, so it can always be cut off."""

import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Lock

from config.settings import Speech
from hardware.utterance import PROBLEMS
from hardware.voice import Voice

DEADLINE_S = 40
PROGRAM = sys.executable, "-P", "-m", "hardware.utterance"


def installed_voices(language: str) -> list[str]:
    """Their names. This takes a moment."""
    done = subprocess.run([*PROGRAM, language], capture_output=True, timeout=DEADLINE_S, check=False)
    return [] if done.returncode else list(json.loads(done.stdout))


class SystemVoice(Voice):
    def __init__(self, cache: Path, speech: Speech) -> None:
        self._cache, self._speech = cache, speech
        self._thread = ThreadPoolExecutor(1, "voice")
        self._lock = Lock()
        self._turn = 0
        self._process: subprocess.Popen[bytes] | None = None
        self._problem: str | None = None
        self._closed = False

    def say(self, sentence: str, language: str = "en") -> None:
        self.hush()
        if not self._closed:
            self._thread.submit(self._speak, sentence, language, self._turn)

    def hush(self) -> None:
        with self._lock:
            self._turn += 1
            if self._process:
                self._process.kill()

    def wait(self) -> None:
        """Until the last sentence has been said."""
        self._thread.submit(int).result()

    def close(self) -> None:
        self._closed = True
        self.hush()
        self._thread.shutdown()

    @property
    def problem(self) -> str | None:
        return self._problem

    def _speak(self, sentence: str, language: str, turn: int) -> None:
        if turn != self._turn:
            return
        arguments = [
            self._speech.voice or "",
            str(self._speech.words_per_minute),
            str(self._speech.volume),
            language,
            sentence,
        ]
        name = hashlib.sha256(repr(arguments).encode()).hexdigest()[:32]
        command = [*PROGRAM, str(self._cache / f"{name}.wav"), *arguments]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            with self._lock:
                self._process = process
                if turn != self._turn:
                    process.kill()
            try:
                process.wait(DEADLINE_S)
            except subprocess.TimeoutExpired:
                process.kill()
        if turn == self._turn:
            self._problem = PROBLEMS.get(process.returncode, "The voice failed")
