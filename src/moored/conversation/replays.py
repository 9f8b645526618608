"""What a chatbot said in the sessions that were replayed, where that differs from the run's own turns."""

from collections.abc import Sequence
from dataclasses import replace

from moored.ledger.calls import Call, Role, Speaker, has_calls, thread_calls
from moored.ledger.database import Ledger


class Replays:
    """Of one model in one run. Any model without sessions has none."""

    def __init__(self, ledger: Ledger, speaker: Speaker) -> None:
        self._ledger, self._speaker = ledger, replace(speaker, role=Role.REPLAY)
        self._has_any = has_calls(ledger, self._speaker)

    def own_histories(self, calls: Sequence[Call]) -> dict[int, list[Call]]:
        """By the id of one of a thread's `calls`: the turns before it, as they went in its own session.

        Only calls whose session answered otherwise than the thread's own turns did are listed.
        """
        if not (before := self._before(calls)):
            return {}
        by_id = {call.id: call for call in calls}
        shown: dict[int, list[Call]] = {}
        own: dict[int, list[Call]] = {}
        for call in calls:  # parents come first
            parent = by_id.get(call.parent or 0)
            shown[call.id] = [*shown[parent.id], parent] if parent else []
            own[call.id] = before.get(call.key, [*own[parent.id], parent] if parent else [])
        return {c.id: own[c.id] for c in calls if c.reply.ok and _texts(own[c.id]) != _texts(shown[c.id])}

    def as_they_went(self, calls: Sequence[Call]) -> list[Call]:
        """For a transcript: the thread's calls, each below the turns of its own session."""
        differing = self.own_histories(calls)
        before = self._before(calls) if differing else {}
        shown = []
        for call in calls:
            replayed = before.get(call.key, []) if call.id in differing else []
            shown += [*replayed, replace(call, parent=replayed[-1].id) if replayed else call]
        return shown

    def _before(self, calls: Sequence[Call]) -> dict[str, list[Call]]:
        """By the key of the call that they led up to. A later attempt replaces one that broke off."""
        before: dict[str, list[Call]] = {}
        if self._has_any and calls:
            for call in thread_calls(self._ledger, self._speaker, calls[0].thread):
                key, _, position = call.key.partition("/")
                earlier = [] if position.endswith("/0") else before.get(key, [])
                before[key] = [*earlier, replace(call, parent=earlier[-1].id if earlier else None)]
        return before


def _texts(calls: Sequence[Call]) -> list[str]:
    return [call.reply.text for call in calls]
