import pytest
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from app.training.guidance import Advice, Button
from app.training.session import Command
from app.ui import layout
from scripts.finger import pause

NEXT = layout.RIGHT_BUTTONS[2].center()
RESTING = [layout.WORK_AREA.center(), QPointF(130, 420), QPointF(820, 420), QPointF(130, 120), QPointF(300, 525)]


def rest_five_contacts(finger):
    for contact, point in enumerate(RESTING, 1):
        finger.down(point, contact)


def test_a_build_is_completed_by_touch_while_five_other_contacts_rest_on_the_glass(open_window):
    finger = open_window()
    rest_five_contacts(finger)
    for label in ("Go as a guest", "Skip", "Start"):
        finger.tap(label)
    finger.place("battery", "top_left")
    assert finger.guidance.mistake
    for _ in range(9):
        finger.follow()
    assert (finger.guidance.advice, finger.guidance.state, finger.guidance.result.mistakes) == (Advice.DONE, 127, 1)
    assert "Next build" in finger.buttons()


def test_next_fires_once_for_each_tap_beside_five_resting_contacts(by_hand):
    rest_five_contacts(by_hand)
    for count in range(1, 8):
        by_hand.tap("Next")
        assert len(by_hand.guidance.done) == count
    assert by_hand.guidance.result.by_hand


@pytest.mark.parametrize("apart_s", [0.03, 0.25])
def test_a_double_tap_counts_once(by_hand, apart_s):
    by_hand.tap("Next")
    pause(apart_s)
    by_hand.tap("Next", hastily=True)
    assert len(by_hand.guidance.done) == 1


def test_a_double_tap_does_not_press_what_the_next_page_has_in_that_place(open_window):
    finger = open_window()
    place = finger.buttons()["Go as a guest"].area.center() - QPointF(12, 0)
    for _ in range(2):
        finger.down(place)
        finger.up()
    assert "Skip" in finger.buttons()
    pause(0.45)
    finger.down(place)
    finger.up()
    assert "Continue" in finger.buttons()


def test_two_fingers_on_next_confirm_one_step(by_hand):
    by_hand.down(NEXT, 1)
    by_hand.down(NEXT + QPointF(15, 0), 2)
    by_hand.up(1)
    by_hand.up(2)
    assert len(by_hand.guidance.done) == 1


def test_a_slow_press_taps_but_something_resting_never_does_nor_blocks_the_button(by_hand):
    by_hand.down(NEXT, 1)
    pause(1.3)
    by_hand.down(NEXT, 2)
    pause(2)
    by_hand.up(1)
    assert by_hand.guidance.done == ()
    by_hand.up(2)
    assert len(by_hand.guidance.done) == 1


def test_sliding_off_or_losing_focus_ends_a_press(by_hand):
    by_hand.drag(NEXT, layout.WORK_AREA.center())
    by_hand.down(NEXT)
    assert by_hand.buttons()["Next"].presses == 1
    QApplication.sendEvent(by_hand.window.windowHandle(), QFocusEvent(QEvent.Type.FocusOut))
    assert by_hand.buttons()["Next"].presses == 0
    by_hand.up()
    assert by_hand.guidance.done == ()


def test_a_press_is_dropped_if_the_guidance_moves_on_under_it(by_hand):
    by_hand.down(NEXT)
    by_hand.table.page.send(Command(Button.NEXT))
    by_hand.up()
    assert len(by_hand.guidance.done) == 1


def test_a_mouse_works_too(by_hand):
    window = by_hand.window
    QTest.mouseClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=window.pixel_at(NEXT).toPoint())
    assert len(by_hand.guidance.done) == 1


def test_a_pedal_works_but_not_when_held_or_bouncing_and_a_badge_reader_does_nothing(by_hand):
    window = by_hand.window
    QTest.keyClicks(window, "Badge 0123456789 nrps\r")
    assert by_hand.guidance.done == ()
    for _ in range(2):
        QTest.keyClick(window, Qt.Key.Key_PageDown)
    pause(0.45)
    held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_PageDown, Qt.KeyboardModifier.NoModifier, autorep=True)
    QApplication.sendEvent(window, held)
    assert len(by_hand.guidance.done) == 1
    QTest.keyClick(window, Qt.Key.Key_Left)
    assert by_hand.guidance.done == ()
