"""One self-contained HTML page, made of sections that any product can supply.

The template `beliefs/tree.html` is the file `beliefs/views/templates/tree.html`, and may import the shared
`macros.html`. Scripts and styles are named in the same way, and live in `views/static/`. A script registers
itself under its own file name:

    moored.register("tree.js", (root, data) => {
        ...                          // `root` is the <section>, `data` is `Section.data`
        return (query) => { ... };   // optional: gets the URLSearchParams of each `link` to it
    });

`moored.element(tag, className, ...children)` builds DOM nodes in which strings stay text, and
`await moored.unpack(text)` reverses `pack`. `moored.remember(root, values)` puts what the
reader chose into the address, and the function above gets it back on a reload. The policy forbids
inline handlers and any request.
"""

import base64
import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from moored.errors import InputError
from moored.files.writing import write_text
from moored.pages import numbers
from moored.pages.plain import printable
from moored.plural import counted
from moored.version import __version__

_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, slots=True)
class Section:
    id: str
    """The anchor. Unique on a page, so begin it with the product's name."""
    title: str
    """The heading, and the entry in the navigation."""
    template: str
    context: Mapping[str, Any] = field(default_factory=dict)
    script: str | None = None
    style: str | None = None
    data: Any = None
    """Anything that JSON can hold, for the script."""


def link(section: str, **query: object) -> str:
    """An address on the page that scrolls to a section and hands its script the query."""
    given = urlencode({name: value for name, value in query.items() if value is not None}, errors="replace")
    return f"#{section}?{given}"


def pack(data: Any) -> str:
    """Large data, compressed for `Section.data`."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return _packed(text.encode(errors="replace"), level=4)


def write_page(path: Path, title: str, subtitle: str, sections: Sequence[Section]) -> None:
    write_text(path, render_page(title, subtitle, sections))


def render_page(title: str, subtitle: str, sections: Sequence[Section]) -> str:
    templates = _templates()
    bodies = [Markup(templates.get_template(s.template).render(s.context)) for s in sections]
    script = _joined(["page.js", "charts.js", *(section.script for section in sections)])
    has_charts = any('<figure class="chart' in body for body in bodies)
    plotly, plotly_hash = _plotly() if has_charts else ("", "")
    return templates.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        sections=list(zip(sections, bodies, strict=True)),
        style=Markup(_joined(["page.css", *(section.style for section in sections)])),
        script=Markup(script),
        allowed_scripts=Markup(f"{_hash(script.encode())} {plotly_hash}".strip()),
        plotly=Markup(plotly),
        version=__version__,
    )


def preload(product: str) -> None:
    """Does ahead of time what any page of this product needs."""
    for template in (_PACKAGE / product / "views" / "templates").iterdir():
        _templates().get_template(f"{product}/{template.name}")
    for shared in ("page.html", "macros.html"):
        _templates().get_template(shared)
    _plotly()


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FunctionLoader(partial(_asset, "templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    templates.globals.update(counted=counted, link=link, numbers=numbers)
    return templates


def _shown(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _joined(names: Sequence[str | None]) -> str:
    return "\n".join(_asset("static", name) for name in dict.fromkeys(names) if name)


def _asset(folder: str, name: str) -> str:
    product, _, file = name.rpartition("/")
    owner = _PACKAGE / product / "views" if product else _PACKAGE / "pages"
    return (owner / folder / file).read_text(encoding="utf-8")


@cache
def _plotly() -> tuple[str, str]:
    """Read as a file, since importing the package is slow."""
    package = find_spec("plotly")
    bundle = Path(package.origin or "" if package else "").parent / "package_data" / "plotly.min.js"
    if not bundle.is_file():
        raise InputError("The report's charts need Plotly, which is missing. Run: pip install plotly")
    source = bundle.read_bytes()
    return _packed(source, level=1), _hash(source)


def _packed(data: bytes, level: int) -> str:
    return base64.b64encode(gzip.compress(data, level, mtime=0)).decode()


def _hash(source: bytes) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source).digest()).decode()}'"
