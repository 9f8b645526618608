"""The checks that the `test` script of a package.json amounts to."""

import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase

from moored.agents.settings import TESTS, Check

_NODE = (
    "--experimental-test-coverage --test-reporter=junit --test-reporter-destination={junit} "
    "--test-reporter=lcov --test-reporter-destination={lcov}"
)
_JEST = "--json --outputFile={jest} --testLocationInResults --watchAll=false --bail=0"
# A threshold would fail the run, and the project may never apply it.
_JEST_COVERAGE = (
    "--coverage --coverageProvider=v8 --coverageReporters=lcovonly --coverageThreshold='{}' "
    '--coverageDirectory="$(dirname {lcov})"'
)
_CALL = re.compile(
    r"(?:npm|pnpm|yarn|bun|node) (?:-s |--silent )?(?:run |run-script |--run )?([\w:.-]+)(?: -- (.*))?"
)
_STEP = re.compile(r"""(?:"[^"]*"|'[^']*'|(?<!&)&(?!&)|[^&])+""")
_SEVERAL = re.compile(r"(?:npm-run-all|run-[sp])((?: [\w:.*-]+)+)")
# These hand over to the packages of a workspace, which have checks of their own.
_DELEGATING = re.compile(
    r"\b(turbo|lerna|nx|workspaces?)\b|\bpnpm\b.* (-r|--recursive|--filter)\b|npm\b.* -ws?\b"
)
_OWN_CHECK = re.compile(r"(npx )?(eslint|tsc\b.*--noEmit)\b")
_STYLE = re.compile(r"(npx )?(prettier|standard|xo|biome|oxlint|oxfmt|stylelint|tslint|jshint|dprint)\b")
_REWRITES = re.compile(r"--(fix|write)\b|prettier.* -w\b")


def script_checks(scripts: Mapping[str, str]) -> list[Check]:
    """Each holds the script's text, so that editing package.json does not change what is run."""
    steps = [
        step
        for step in _steps("test", scripts, ())
        if not (_DELEGATING.search(step) or _OWN_CHECK.match(step) or _REWRITES.search(step))
        and "no test specified" not in scripts["test"]
    ]
    side = [step for step in steps if _STYLE.match(step)]
    main = [step for step in steps if step not in side]
    runners = [place for place, step in enumerate(main) if _with_reports(step) != step]
    commands = [" && ".join(main)] if main and not runners else []
    for place in runners:
        preparation = [step for before, step in enumerate(main[:place]) if before not in runners]
        commands.append(" && ".join([*preparation, _with_reports(main[place])]))
    side += main[runners[-1] + 1 :] if runners else []
    checks = [
        Check("javascript" if number == 1 else f"javascript-{number}", TESTS, command)
        for number, command in enumerate(commands, 1)
    ]
    return checks + [Check(_name_of(step), TESTS, step, language=None) for step in side]


def _name_of(step: str) -> str:
    return "script-" + "-".join(re.findall(r"\w+", step.removeprefix("npx "))[:2])


def _steps(name: str, scripts: Mapping[str, str], callers: tuple[str, ...]) -> Iterator[str]:
    """The commands that a script runs, with those of the scripts that it calls."""
    if name not in scripts or name in callers:
        return
    for script in (f"pre{name}", name):
        for step in filter(None, map(str.strip, _STEP.findall(scripts.get(script, "")))):
            if (call := _CALL.fullmatch(step)) and call[1] in scripts:
                inner = list(_steps(call[1], scripts, (*callers, name)))
                yield from (*inner[:-1], *(f"{last} {call[2] or ''}".strip() for last in inner[-1:]))
            elif several := _SEVERAL.fullmatch(step):
                called = (
                    other for word in several[1].split() for other in scripts if fnmatchcase(other, word)
                )
                yield from (each for other in called for each in _steps(other, scripts, (*callers, name)))
            else:
                yield step


def _with_reports(step: str) -> str:
    if re.search(r"[|;>]", re.sub(r""""[^"]*"|'[^']*'""", "", step)):
        return step  # further arguments would go to another program
    if re.search(r"\b(node|tsx)\b.* --test(\s|$)", step):
        plain = re.sub(r" --test-reporter(-destination)?[= ]\S+", "", step)
        return re.sub(r" --test(?=\s|$)", f" --test {_NODE}", plain, count=1)
    if re.search(r"\bvitest\b(?![.-]| (typecheck|bench))", step):
        return f"{step} --run --reporter=junit --outputFile.junit={{junit}}"
    if re.search(r"\bjest(\.js)?(\s|$)|\b(react-scripts|craco) test\b", step):
        plain = re.sub(r" --(watch|watchAll|bail)\b\S*", "", step)
        return f"{plain} {_JEST}" + ("" if "overage" in step else f" {_JEST_COVERAGE}")
    if re.search(r"\b_?mocha(\s|$)", step):
        plain = re.sub(r" (--reporter|-R)[ =]\S+| --bail\b", "", step)
        return f"{plain} --reporter xunit --reporter-option output={{junit}}"
    return step
