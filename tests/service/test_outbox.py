"""Each step is told to its channel once, whatever becomes of the writes around it."""

import pytest

from bot.service.outbox import Outbox

ENCOUNTER = 7
STEP = 3


def test_a_posted_step_needs_no_posting_while_its_mark_is_being_written():
    outbox = Outbox()
    outbox.mark_posted((ENCOUNTER, STEP))
    with outbox.take_marks():
        assert outbox.handled_steps(ENCOUNTER) == {STEP}


def test_a_mark_whose_write_fails_goes_with_the_next_write():
    outbox = Outbox()
    outbox.mark_posted((ENCOUNTER, STEP))
    with pytest.raises(OSError, match="full"), outbox.take_marks():
        raise OSError("The disk is full.")
    with outbox.take_marks() as marks:
        assert marks == {(ENCOUNTER, STEP)}
