"""The program that speaks one sentence: `python -m hardware.utterance WAV VOICE RATE VOLUME LANGUAGE SENTENCE`.

Given only a language, it lists that language's voices.

pyttsx3 cannot be interrupted, and on Windows speaks only once in a process. So it only renders the
sentence to a file, which is kept, and the file is played on whichever output is current.
"""

import json
import sys
import tempfile
import time
import wave
from pathlib import Path
from threading import Event
from typing import Any

NO_ENGINE, NO_OUTPUT = 3, 4
PROBLEMS = {0: None, NO_ENGINE: "No voice for this language", NO_OUTPUT: "No sound device"}


def voices_of(engine: Any, language: str) -> list[Any]:
    return [voice for voice in engine.getProperty("voices") if any(each[:2] == language for each in voice.languages)]


def render(path: Path, name: str, words_per_minute: int, volume: int, language: str, sentence: str) -> None:
    import pyttsx3

    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft, finished = Path(folder, path.name), Event()
        engine = pyttsx3.init()
        engine.connect("finished-utterance", lambda **_: finished.set())
        # The chosen voice, or the system's, if it speaks the language. With none this raises, and nothing is said.
        usual = engine.getProperty("voice")
        engine.setProperty(
            "voice", min(voices_of(engine, language), key=lambda voice: (voice.name != name, voice.id != usual)).id
        )
        engine.setProperty("volume", volume / 100)
        engine.setProperty("rate", words_per_minute)
        engine.save_to_file(sentence, str(draft))
        engine.runAndWait()
        # With espeak that returns before the file is written; with SAPI the file is complete by now.
        if sys.platform != "win32":
            finished.wait(10)
        draft.replace(path)


def is_playable(path: Path) -> bool:
    """Not if it is missing, damaged or cut short."""
    try:
        with wave.open(str(path)) as sound:
            frames = sound.getnframes()
            size: int = frames * sound.getsampwidth() * sound.getnchannels()
            return 0 < size == len(sound.readframes(frames))
    except (OSError, EOFError, wave.Error):
        return False


def play(path: Path) -> None:
    import miniaudio

    # Left to itself, miniaudio falls back to an output that discards the sound.
    outputs = [backend for backend in miniaudio.get_enabled_backends() if backend != miniaudio.Backend.NULL]
    outputs.sort(key=lambda backend: backend.value)
    with miniaudio.PlaybackDevice(backends=outputs, buffersize_msec=60) as device:
        device.start(miniaudio.stream_file(str(path)))
        while device.running:
            time.sleep(0.05)
        time.sleep(0.2)  # The end of the sentence is still in the device's buffer.


def list_voices(language: str) -> None:
    import pyttsx3

    print(json.dumps([voice.name for voice in voices_of(pyttsx3.init(), language)]))


def speak(wav: str, voice: str, words_per_minute: str, volume: str, language: str, sentence: str) -> int:
    path = Path(wav)
    try:
        if not is_playable(path):
            render(path, voice, int(words_per_minute), int(volume), language, sentence)
    except Exception:  # pyttsx3's drivers raise whatever their platform does.
        return NO_ENGINE
    try:
        play(path)
    except Exception:
        return NO_OUTPUT
    return 0


if __name__ == "__main__":
    if len(sys.argv) == 2:
        list_voices(sys.argv[1])
    else:
        sys.exit(speak(*sys.argv[1:]))
