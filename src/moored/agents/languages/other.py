"""Any language that has no module of its own."""

from moored.agents.languages.language import Language

LANGUAGE = Language("other")
