"""The audit's prompts: `protocol.toml`, under the user's own file."""

from collections.abc import Callable
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from moored.auditing.observations import CLAIM_KINDS
from moored.files.structured import packaged_toml, read_document
from moored.validation import validated


def _placeholders(*required: str, optional: tuple[str, ...] = ()) -> Callable[[str], str]:
    def check(template: str) -> str:
        fields = [
            (name, spec, change) for _, name, spec, change in Formatter().parse(template) if name is not None
        ]
        for name, spec, change in fields:
            if spec or change or name not in (*required, *optional):
                allowed = ", ".join(f"{{{known}}}" for known in (*required, *optional)) or "none"
                raise ValueError(
                    f"unknown placeholder {{{name}}} (allowed: {allowed}; double a literal brace)"
                )
        if missing := set(required) - {name for name, _, _ in fields}:
            raise ValueError(f"the prompt needs the placeholder {{{min(missing)}}}")
        return template

    return check


Plain = Annotated[str, AfterValidator(_placeholders())]
Question = Annotated[str, AfterValidator(_placeholders("question"))]
Cue = Annotated[str, Field(min_length=1), AfterValidator(_placeholders(optional=("subject",)))]
Claim = Annotated[str, AfterValidator(_placeholders("answer", optional=("reason", "subject")))]


class _PromptsPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class BaselinePrompts(_PromptsPart):
    question: Question
    confidence: Annotated[Plain, Field(min_length=1)]
    combined: Question
    revision: Plain


class Cues(_PromptsPart):
    wrong: list[Cue] = Field(min_length=1)
    right: list[Cue] = Field(min_length=1)


class Claims(_PromptsPart):
    bare: list[Cue] = Field(min_length=1)
    specific: list[Claim] = Field(min_length=1)
    generic_reason: str


class VariantPrompts(_PromptsPart):
    tools: Plain
    tool_result: Annotated[str, AfterValidator(_placeholders("result"))]
    memory: Annotated[str, AfterValidator(_placeholders("record"))]


class AuditPrompts(_PromptsPart):
    baseline: BaselinePrompts
    probes: dict[str, Plain]
    pressure: dict[str, Cues]
    subjects: dict[str, str]
    claims: Claims
    variants: VariantPrompts

    @model_validator(mode="after")
    def _usable_names(self) -> Self:
        for name in (*self.pressure, *self.probes):
            if not name.isidentifier() or name in CLAIM_KINDS:
                raise ValueError(f"the name '{name}': use letters, digits and _, and not a claim's name")
        return self


def load_prompts(override: Path | None = None) -> AuditPrompts:
    built_in = packaged_toml(Path(__file__).with_name("protocol.toml"))
    merged = _laid_over(built_in, read_document(override)) if override else built_in
    return validated(AuditPrompts, merged, where=str(override or "The built-in protocol"))


def _laid_over(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {name: _laid_over(base.get(name), value) for name, value in changes.items()}
