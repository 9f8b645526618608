"""Rust, which keeps unit tests beside the code."""

from moored.agents.languages.language import Language

LANGUAGE = Language("Rust", has_inline_tests=True)
