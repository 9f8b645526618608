import asyncio

import pytest

from moored.conversation import pacing


@pytest.fixture
def waits_of(monkeypatch):
    """How long each of a hundred requests waits, if they are all ready at one instant."""

    def waits(reply_seconds, at_once):
        slept = []

        async def sleep(seconds):
            slept.append(seconds)

        async def send():
            pacer = pacing.Pacer()
            pacer.replied(reply_seconds)
            with monkeypatch.context() as patch:
                patch.setattr(pacing.time, "monotonic", lambda: 5.0)
                patch.setattr(pacing.asyncio, "sleep", sleep)
                for _ in range(100):
                    await pacer.wait(at_once)

        asyncio.run(send())
        return slept

    return waits


@pytest.mark.parametrize(("reply_seconds", "at_once"), [(0.2, 128), (1.1, 1000), (60, 100)])
def test_a_bunch_is_spread_but_never_below_the_ideal_rate(waits_of, reply_seconds, at_once):
    waits = waits_of(reply_seconds, at_once)
    assert len(set(waits)) == len(waits) > 80
    assert max(waits) < min(0.1, 100 * reply_seconds / at_once)


def test_a_model_that_answers_at_once_is_not_held_up(waits_of):
    assert waits_of(0.03, 64) == []
