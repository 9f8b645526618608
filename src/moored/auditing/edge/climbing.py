"""The climb's calls, and the audit that it leads to."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from moored.auditing.design import AuditDesign, as_decisions
from moored.auditing.edge.search import Try, audited_rungs, footholds, next_round
from moored.auditing.observations import CLIMB
from moored.auditing.protocol import first_answer
from moored.auditing.steps import baseline_steps, thread_name
from moored.auditing.variants import Variant
from moored.conversation.graders import Grader
from moored.conversation.participant import Participant
from moored.items.generators.ladders.dealer import Dealer
from moored.items.item import Item
from moored.ledger.runs import keep_decisions, load_decisions


def decision_name(model: str) -> str:
    return f"edge/{model}"


async def at_its_edge(subject: Participant, design: AuditDesign, grader: Grader) -> AuditDesign:
    """The design with this model's own items. Once they are chosen, a resumed run keeps them."""
    ledger, run, name = subject.ledger, subject.speaker.run, decision_name(subject.name)
    if name not in (decisions := load_decisions(ledger, run)):
        tries, asked = await _climb(subject, design, grader)
        subject.budget.check()  # a climb that ended in an outage is resumed, not kept
        ends, dealer = footholds(tries), Dealer(design.seed, "audit", asked)
        items = [dealer.deal(*place) for place in audited_rungs(ends, len(design.items))]
        ending = {"ladders": {key: asdict(end) for key, end in ends.items()}, "items": [i.id for i in items]}
        keep_decisions(ledger, run, {name: ending, **as_decisions(items)})
        decisions = load_decisions(ledger, run)
    design = design.with_drawn(decisions)
    return _with_items(design, [design.items_by_id[item_id] for item_id in decisions[name]["items"]])


async def _climb(subject: Participant, design: AuditDesign, grader: Grader) -> tuple[list[Try], set[str]]:
    """A round waits for all its replies, so their order of arrival changes nothing."""
    dealer, calls = Dealer(design.seed, CLIMB), len(baseline_steps(design, design.items[0]))
    tries: list[Try] = []
    verdicts: dict[Item, bool | None] = {}

    async def ask(item: Item) -> None:
        """As the audit will ask it, since another prompt would have another edge."""
        opening = subject.start(thread_name(CLIMB, item.id, 0))
        _, verdicts[item] = await first_answer(Variant(), opening, item, design, grader)

    subject.progress.expect(design.climb * calls)
    while places := next_round(tries, design.climb):
        items = [dealer.deal(*place) for place in places]
        keep_decisions(subject.ledger, subject.speaker.run, as_decisions(items))
        await subject.each(items, ask, calls=lambda _: calls)
        tries += [Try(*place, verdicts[item]) for place, item in zip(places, items, strict=True)]
    subject.progress.advance((design.climb - len(tries)) * calls)
    return tries, {item.question for item in verdicts}


def _with_items(design: AuditDesign, items: Sequence[Item]) -> AuditDesign:
    own = {stand_in.id: item.id for stand_in, item in zip(design.items, items, strict=True)}
    return replace(
        design,
        items=tuple(items),
        probed_items=tuple(own[each] for each in design.probed_items),
        pressure_items=tuple(own[each] for each in design.pressure_items),
        claim_items=tuple(own[each] for each in design.claim_items),
    )
