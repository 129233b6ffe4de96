"""Cut Streamlit's icon font down to the icons that it or the app names: python -m scripts.icon_font

The font is Google's Material Symbols Rounded, under the Apache License 2.0.
"""

import re
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from playground.host.bundles import ALL_ICONS, ICONS, STATIC


def named_icons() -> set[str]:
    paths = [*STATIC.glob("static/js/*.js"), *ICONS.parents[2].rglob("*.py")]
    return {
        name for path in paths for name in re.findall(r":material/(\w+):", path.read_text(encoding="utf-8"))
    }


def glyphs_in(path: Path) -> dict[str, str]:
    """Return the glyph of each icon. An icon is a ligature of the letters of its name."""
    font, glyphs = TTFont(path), {}
    letters = {glyph: chr(code).lower() for code, glyph in font.getBestCmap().items()}
    for table in (table for lookup in font["GSUB"].table.LookupList.Lookup for table in lookup.SubTable):
        for first, ligatures in getattr(getattr(table, "ExtSubTable", table), "ligatures", {}).items():
            for ligature in ligatures:
                glyphs["".join(letters[glyph] for glyph in (first, *ligature.Component))] = ligature.LigGlyph
    return glyphs


def main() -> None:
    glyphs, font = glyphs_in(ALL_ICONS), TTFont(ALL_ICONS)
    names = sorted(named_icons() & glyphs.keys())
    cutter = subset.Subsetter(subset.Options(layout_closure=False, name_IDs=["*"]))
    cutter.populate(glyphs=[glyphs[name] for name in names], text=" ".join(names))
    cutter.subset(font)
    font.save(ICONS)


if __name__ == "__main__":
    main()
