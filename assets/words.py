"""The table's language. English text is its own key; the translations are machine-made."""

import tomllib
from functools import cache
from pathlib import Path

from config.preferences import Language
from config.product import Product

TRANSLATIONS = Path(__file__).parent / "translations"

_language: Language = "en"


def use_language(language: Language) -> None:
    """For the whole process: one person stands at a table."""
    global _language
    _language = language


def language() -> Language:
    return _language


def tr(english: str, **fields: object) -> str:
    """Translated, with its {fields} filled in and a capital at the start."""
    return capital(translations(_language).get(english, english).format(**fields))


def own(product: Product, text: str) -> str:
    """A product's own text, which it translates itself."""
    return product.text.get(_language, {}).get(text, text)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


@cache
def translations(into: Language) -> dict[str, str]:
    return {} if into == "en" else tomllib.loads((TRANSLATIONS / f"{into}.toml").read_text(encoding="utf-8"))


def counted(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"
