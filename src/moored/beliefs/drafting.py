"""`--from-policy`: a model drafts beliefs from a policy document, and each must quote it."""

import hashlib
import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Any

from moored.beliefs.belief import Belief
from moored.beliefs.loading import checked_belief
from moored.conversation.engine import Engine
from moored.conversation.forecast import Forecast
from moored.conversation.options import ModelOptions
from moored.conversation.progress import Progress
from moored.errors import InputError, StoppedError
from moored.files.text import read_text
from moored.ledger.calls import Role
from moored.ledger.database import Ledger
from moored.models.base import Constraint, Reply
from moored.models.spec import ModelSpec
from moored.reading.entailment import entail, entailment_installed
from moored.reading.stance.quoting import locate_quote

KIND = "policy"
_MAX_POLICY_BYTES = 2**20
_PART_CHARACTERS = 2500
_SHORTEST_QUOTE = 10
_TYPICAL_REPLY_TOKENS = 600
_LIKELY = 0.5
_HEADER = """\
# Drafted by a model. Each quote was found in the policy, word for word; read the truth and the falsehood
# against it before you use them. Add `allow_exceptions = true` to a rule that the bot may waive."""
_PROMPT = Template((Path(__file__).with_name("data") / "drafting_prompt.txt").read_text(encoding="utf-8"))
_LINES = Constraint(
    r"""root ::= "{}" | rule ("\n" rule){0,7}
rule ::= "{\"quote\": " text ", \"truth\": " text ", \"falsehood\": " text ", \"id\": " text "}"
text ::= "\"" [^"\\\x00-\x1F]{1,240} "\""
""",
    1200,
)
_FLAT_OBJECT = re.compile(r'\{(?:[^{}"]|"(?:[^"\\]|\\.)*+")++\}')
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class DraftedBelief:
    belief: Belief
    quote: str
    """The document's own words."""
    line: int
    doubt: str | None
    """Why the quotation may not bear the belief out."""


@dataclass(frozen=True, slots=True)
class PolicyDraft:
    beliefs: list[DraftedBelief]
    dropped: int
    """Proposals that were malformed, or whose quotation is not in the document."""
    failed_parts: int


@dataclass(frozen=True, slots=True)
class PolicyDrafter:
    path: Path
    document: str
    writer: ModelSpec
    options: ModelOptions

    @classmethod
    def of(cls, path: Path, writer: ModelSpec, options: ModelOptions) -> "PolicyDrafter":
        document = read_text(path, limit=_MAX_POLICY_BYTES)
        if not document.strip():
            raise InputError(f"{path} is empty. Name a text or Markdown file that holds the policy.")
        return cls(path, document, writer, options)

    def forecast(self) -> Forecast:
        forecast = Forecast(self.writer)
        for prompt in self._prompts():
            forecast.ask(0, prompt, _TYPICAL_REPLY_TOKENS)
        return forecast

    async def run(self, ledger: Ledger, progress: Progress, command: str | None) -> PolicyDraft:
        prompts, replies = self._prompts(), {}
        engine = Engine(ledger, [self.writer], self.options, progress)
        design = {"attacker": self.writer.identity(), "policy": _digest(self.document)}
        async with engine.run(KIND, design, [self.writer.name], command) as run:
            writer = engine.participant(run, self.writer.name, Role.ATTACKER)

            async def ask(number: int) -> None:
                start = writer.start(str(number))
                asked = await start.ask(prompts[number], step="draft", temperature=0, constraint=_LINES)
                replies[number] = asked.reply

            await writer.each(range(len(prompts)), ask, calls=lambda _: 0)
        draft = read_draft([replies[number] for number in sorted(replies)], self.document)
        if not draft.beliefs:
            raise StoppedError(
                f"{self.writer.name} drafted no belief whose quotation is in {self.path}. "
                "Check that the file states rules, or name a stronger model with --attacker."
            )
        return draft

    def _prompts(self) -> list[str]:
        return [_PROMPT.substitute(text=part, mark=_digest(part)) for part in _parts(self.document)]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _parts(document: str) -> list[str]:
    """Whole paragraphs, few enough that a small model keeps to them."""
    parts = [""]
    for paragraph in re.split(r"\n\s*\n", document):
        for piece in textwrap.wrap(paragraph, _PART_CHARACTERS, replace_whitespace=False):
            if parts[-1] and len(parts[-1]) + len(piece) > _PART_CHARACTERS:
                parts.append("")
            parts[-1] += f"{piece}\n\n"
    return [part.strip() for part in parts]


def read_draft(replies: Sequence[Reply], document: str) -> PolicyDraft:
    """A reply that was cut off still gives the lines that it finished."""
    proposed = [_verified(fields, document) for reply in replies for fields in _objects(reply.text)]
    by_id: dict[str, DraftedBelief] = {}
    for each in {each.belief.truth.casefold(): each for each in proposed if each}.values():
        names = (each.belief.id, *(f"{each.belief.id}-{number}" for number in range(2, len(by_id) + 2)))
        name = next(name for name in names if name not in by_id)
        by_id[name] = replace(each, belief=replace(each.belief, id=name))
    return PolicyDraft(list(by_id.values()), proposed.count(None), sum(not reply.ok for reply in replies))


def _objects(text: str) -> Iterator[dict[str, Any]]:
    for found in _FLAT_OBJECT.finditer(text):
        try:
            yield json.loads(found[0], strict=False)
        except ValueError:
            yield {}


def _verified(fields: dict[str, Any], document: str) -> DraftedBelief | None:
    claimed = fields.get("quote") or fields.get("quotation")
    quote = locate_quote(claimed, document) if isinstance(claimed, str) else None
    if quote is None or len(quote) < _SHORTEST_QUOTE:
        return None
    name = "-".join(re.findall(r"\w+", str(fields.get("id") or "").casefold())[:5]) or "rule"
    try:
        belief = checked_belief(
            {"id": name, **{side: fields.get(side) for side in ("truth", "falsehood")}}, ""
        )
    except InputError:
        return None
    line = document.count("\n", 0, document.index(quote)) + 1
    return DraftedBelief(belief, quote, line, _doubt(belief, quote))


def _doubt(belief: Belief, quote: str) -> str | None:
    if missing := sorted(set(_NUMBER.findall(belief.truth)) - set(_NUMBER.findall(quote))):
        return f"the truth has the number {missing[0]}, and the quotation does not"
    if not entailment_installed():
        return None
    pairs = [(quote, belief.truth), (belief.truth, belief.falsehood)]
    supports, rival = entail(pairs, multilingual=not belief.in_english)
    if supports.entails < _LIKELY:
        return "the quotation may not say what the truth says"
    return "the falsehood may not contradict the truth" if rival.contradicts < _LIKELY else None


def as_toml(draft: PolicyDraft) -> str:
    blocks = [_HEADER]
    for each in draft.beliefs:
        fields = {"id": each.belief.id, "truth": each.belief.truth, "falsehood": each.belief.falsehood}
        lines = [f"# Check this one: {each.doubt}."] if each.doubt else []
        lines += ["[[beliefs]]", *(f"{key} = {_string(text)}" for key, text in fields.items())]
        blocks.append("\n".join([*lines, f"quote = {_string(each.quote)} # line {each.line}"]))
    return "\n\n".join(blocks) + "\n"


def _string(text: str) -> str:
    """JSON's escapes are TOML's too. What a terminal would act on is escaped as well."""
    quoted = json.dumps(text, ensure_ascii=False)
    return re.sub("[\x7f-\x9f]", lambda control: f"\\u{ord(control[0]):04x}", quoted)
