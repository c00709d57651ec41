"""The real speech engine, playing into ALSA's file device instead of a loudspeaker."""

import ctypes.util
import os
import select
import sys
import time
from contextlib import closing

import numpy as np
import psutil
import pytest

from config.settings import Speech
from hardware.system_voice import SystemVoice

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not all(map(ctypes.util.find_library, ["asound", "espeak-ng"])),
    reason="needs ALSA and espeak-ng",
)


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def speaking():
    children = [child.as_dict(["cmdline"])["cmdline"] or [] for child in psutil.Process().children()]
    return [command[-1] for command in children if "hardware.utterance" in command]


@pytest.fixture
def sound(tmp_path, monkeypatch):
    """ALSA's configuration, which starts with no device. No sound server is within reach."""
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path / 'absent'}")
    monkeypatch.setenv("JACK_DEFAULT_SERVER", "absent")
    (tmp_path / "alsa.conf").write_text("")
    return tmp_path / "alsa.conf"


@pytest.fixture
def loudspeaker(tmp_path, sound):
    """A pipe. A sentence lasts until the test has read it all."""
    os.mkfifo(tmp_path / "pipe")
    sound.write_text(f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{tmp_path / "pipe"}" }}')
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDWR), "rb", buffering=0) as pipe:
        yield pipe


@pytest.fixture
def voice(tmp_path):
    with closing(SystemVoice(tmp_path / "speech", Speech())) as voice:
        yield voice
    assert speaking() == []


def hear(voice, loudspeaker, sentence):
    """Its loudest sample."""
    voice.say(sentence)
    wait_until(speaking)
    loudest = 0
    while speaking() or select.select([loudspeaker], [], [], 0)[0]:
        if select.select([loudspeaker], [], [], 0.05)[0]:
            loudest = max(loudest, np.frombuffer(loudspeaker.read(1 << 16), np.int16).max())
    return loudest


def test_three_sentences_in_a_row_are_all_heard(voice, loudspeaker):
    for sentence in ("Take the speaker.", "-- Turn it over.", "Take the speaker."):
        assert hear(voice, loudspeaker, sentence) > 3000
        assert voice.problem is None


@pytest.mark.parametrize("kept", [0, 20, 100])
def test_a_sentence_whose_cached_file_is_damaged_is_rendered_again(voice, loudspeaker, tmp_path, kept):
    hear(voice, loudspeaker, "Take the speaker.")
    (cached,) = (tmp_path / "speech").glob("*.wav")
    cached.write_bytes(cached.read_bytes()[:kept])
    assert hear(voice, loudspeaker, "Take the speaker.") > 3000


def test_a_new_sentence_cuts_the_old_one_off(voice, loudspeaker):
    voice.say("This sentence would go on for as long as nobody listens to it.")
    assert select.select([loudspeaker], [], [], 20)[0]
    voice.say("The next one.")
    wait_until(lambda: speaking() == ["The next one."])
    voice.hush()
    wait_until(lambda: speaking() == [])


def test_with_no_sound_device_it_says_so_and_carries_on(voice, sound):
    voice.say("Can anyone hear this?")
    wait_until(lambda: voice.problem)
    assert voice.problem == "No sound device"


def test_sound_that_goes_in_the_middle_of_a_sentence_hinders_nothing(voice, loudspeaker, sound):
    voice.say("The loudspeaker is unplugged while this sentence is still being spoken.")
    assert select.select([loudspeaker], [], [], 20)[0]
    sound.write_text("")
    loudspeaker.close()
    voice.say("The next one.")
    wait_until(lambda: voice.problem == "No sound device")
    assert speaking() == []
