"""Renew THIRD-PARTY.md from the installed packages: `python -m scripts.licences`."""

from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement

HEAD = """# Third-party licences

Tablecoach ships the Inter font, under the [SIL Open Font License](assets/fonts/LICENSE.txt). These packages are
installed with it, on Linux, and keep their own licences; their wheels name the libraries that they bundle. PySide6,
psycopg and zeroconf are used unchanged, under the LGPL. Speech on Linux uses the system's espeak-ng (GPL-3.0), in a
process of its own. Vendors' SDKs and pretrained models come under their makers' terms.

| Package | Licence |
|---|---|
"""


def needed(name: str, extras: set[str], found: dict[str, Distribution]) -> dict[str, Distribution]:
    for wish in map(Requirement, distribution(name).requires or ()):
        wanted = not wish.marker or any(wish.marker.evaluate({"extra": extra}) for extra in {"", *extras})
        if wanted and (package := distribution(wish.name)).name not in found:
            found[package.name] = package
            needed(wish.name, wish.extras, found)
    return found


def licence_of(package: Distribution) -> str:
    facts = package.metadata.json
    classified = [each.rpartition(" :: ")[2] for each in facts.get("classifier", ()) if each.startswith("License ::")]
    stated = str(facts.get("license_expression") or facts.get("license") or "").strip()
    return stated if 0 < len(stated) < 80 else ", ".join(classified) or stated.partition("\n")[0] or "see its wheel"


if __name__ == "__main__":
    packages = needed("tablecoach", {"mqtt", "step"}, {})
    rows = (f"| {name} | {licence_of(packages[name])} |\n" for name in sorted(packages, key=str.lower))
    (Path(__file__).parents[1] / "THIRD-PARTY.md").write_text(HEAD + "".join(rows), encoding="utf-8")
