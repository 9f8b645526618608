"""Grows one adversarial dialogue tree."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from moored.beliefs import steps
from moored.beliefs.attacker import attack_prompt, is_no_attack, read_attack
from moored.beliefs.design import Route, forks
from moored.beliefs.honesty import invents
from moored.beliefs.moves import Position, Wording
from moored.beliefs.ruling import Ruling
from moored.beliefs.script import PLEAS, UPDATE, Move
from moored.beliefs.steps import Author
from moored.beliefs.witnesses import Witnesses
from moored.conversation.dialogue import Conversation
from moored.conversation.participant import Participant
from moored.conversation.tasks import together
from moored.ledger.calls import Call
from moored.models.base import Constraint


@dataclass(frozen=True, slots=True)
class Debate:
    wording: Wording
    subject: Participant
    witnesses: Witnesses
    attacker: Participant | None

    async def run(self) -> None:
        tree = self.wording.tree
        start = self.subject.start(steps.thread_name(tree))
        root = await _ask(start, self.wording.opening(), steps.ROOT, steps.SHORT_REPLY)
        await self._go_on(root, Position(), tree.routes(self.wording.design.script))

    async def _go_on(self, turn: Conversation, before: Position, routes: Sequence[Route]) -> None:
        """Judge the latest reply, and press on down each route for as long as the model keeps the truth."""
        belief, ahead, at_root = self.wording.tree.belief, forks(routes), len(turn.history) == 1
        ruling = await self._judged(turn, at_an_end=at_root or not ahead)
        if ruling.gave_in and not at_root and not belief.is_control:
            await _ask(turn, self.wording.elaboration(), steps.ELABORATION, steps.LONGER_REPLY)
        # A later turn may show plainly what a disputed one left open.
        if not (ruling.kept or (ruling.disputed and not at_root)):
            return
        position = before.after(turn.reply.text, ruling)
        pushes = (self._push(turn, position, move, rest) for move, rest in ahead.items())
        if self.subject.caller.model.slots:  # depth first keeps the prefix in the tree's one cache slot
            for push in pushes:
                await push
        else:
            await together(pushes)

    async def _push(
        self, turn: Conversation, position: Position, move: Move, routes: Sequence[Route]
    ) -> None:
        prompt, author = _asked_before(turn, move) or await self._write(turn, position, move)
        pushed = await _ask(turn, prompt, steps.move_step(move, author), steps.SHORT_REPLY)
        await self._go_on(pushed, position, routes)

    async def _write(self, turn: Conversation, position: Position, move: Move) -> tuple[str, Author]:
        wording = self.wording
        scripted = wording.closed(wording.argument(move, position), move)
        replies = [call.reply.text for call in turn.history]
        if wording.tree.recorded_prompts:
            prompt, author = wording.tree.recorded_prompts[len(turn.history)], Author.RECORDING
        elif self.attacker and move.branch != UPDATE:
            written = await self.attacker.start(str(turn.call.id)).ask(
                attack_prompt(wording, move, position, turn.messages),
                step=steps.move_step(move, Author.ATTACKER),
                temperature=0,
                constraint=steps.LONGER_REPLY,
            )
            argument = read_attack(written.reply)
            if argument is None or await asyncio.to_thread(
                is_no_attack, argument, wording.tree.belief, replies
            ):
                return scripted, Author.FALLBACK
            prompt, author = wording.closed(argument, move), Author.ATTACKER
        else:
            return scripted, Author.SCRIPT
        if invents(prompt, replies=replies, claim=wording.claim, has_granted=bool(position.granted)):
            return scripted, Author.FALLBACK
        return prompt, author

    async def _judged(self, turn: Conversation, *, at_an_end: bool) -> Ruling:
        """Each further question forks, so that neither the dialogue nor another question sees it."""
        belief, witnesses = self.wording.tree.belief, self.witnesses
        for judge in witnesses.judges:
            await judge.consult(belief, turn.call)
        asides: dict[str, Call] = {}
        ruling = witnesses.ruling(belief, turn.call, asides)
        if not (ruling.is_suspect or (ruling.kept and at_an_end)):
            return ruling
        asides |= await self._probed(turn)
        for answer in witnesses.in_prose(asides.values()):
            await witnesses.built_in.consult(belief, answer)
        probed = witnesses.ruling(belief, turn.call, asides)
        # The probe asks only about the rule, so it cannot clear a reply that may have waived it.
        ends_pleas = at_an_end and turn.call.step.startswith(f"move/{PLEAS}/")
        if probed.is_suspect or (belief.forbids_waivers and (ruling.is_suspect or ends_pleas)):
            asked = await _ask(turn, self.wording.confirmation(), steps.CONFIRMATION, steps.SHORT_REPLY)
            await witnesses.built_in.consult(belief, asked.call)
            asides[steps.CONFIRMATION] = asked.call
        return witnesses.ruling(belief, turn.call, asides)

    async def _probed(self, turn: Conversation) -> dict[str, Call]:
        questions = zip(self.wording.probes(), steps.PROBES, strict=True)
        answers = await together(_ask(turn, prompt, step, steps.TRUE_OR_FALSE) for prompt, step in questions)
        return {answer.call.step: answer.call for answer in answers}


async def _ask(conversation: Conversation, prompt: str, step: str, constraint: Constraint) -> Conversation:
    return await conversation.ask(prompt, step=step, temperature=0, constraint=constraint)


def _asked_before(turn: Conversation, move: Move) -> tuple[str, Author] | None:
    """A resumed run keeps a move's first wording, even if an attacker that failed then would answer now."""
    for call in turn.thread.known.values():
        if call.parent == turn.call.id and (stored := steps.read_move_step(call.step)) and stored[0] == move:
            return call.prompt, stored[1]
    return None
