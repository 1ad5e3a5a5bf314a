"""Makes the two maths fonts from STIX Two Math. It needs fonttools and brotli.

python -m tests.renderers.html.cut_fonts STIXTwoMath-Regular.ttf
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from site_builder.renderers.html.assets import SOURCE
from site_builder.renderers.html.maths.typesetter import Formula, typeset_together

EVERYDAY = Path(__file__).with_name("formulas.txt")
PRIMES = "′″‴⁗"
COMMON = [(0x20, 0x7E), (0x391, 0x3C9), (0x1D400, 0x1D467), (0x1D6E2, 0x1D71B), (0x1D7CE, 0x1D7D7)]
RARE = [(0xA0, 0x17F), (0x300, 0x3FF), (0x2000, 0x23FF), (0x25A0, 0x2AFF), (0x1D400, 0x1D7FF)]


def codes(ranges):
    return {code for first, last in ranges for code in range(first, last + 1)}


def everyday_codes():
    lines = EVERYDAY.read_text("utf-8").splitlines()
    return set(map(ord, "".join(typeset_together([Formula(line, is_block=True) for line in lines]))))


def stretching_codes(font):
    """Browsers stretch a sign only if it is in the first font. Rare integrals are left out for their size."""
    variants = font["MATH"].table.MathVariants
    glyphs = {*variants.VertGlyphCoverage.glyphs, *variants.HorizGlyphCoverage.glyphs}
    found = {code for code, glyph in font.getBestCmap().items() if glyph in glyphs}
    return found - codes([(0x222F, 0x2233), (0x2A0A, 0x2A1C)])


def stretch_spacing_accents(font):
    """The font has wide forms only of the combining tilde and caron, and browsers stretch only the others."""
    variants, glyphs = font["MATH"].table.MathVariants, font.getBestCmap()
    forms = dict(zip(variants.HorizGlyphCoverage.glyphs, variants.HorizGlyphConstruction, strict=True))
    for spacing, combining in {"˜": "\u0303", "ˇ": "\u030c"}.items():
        forms[glyphs[ord(spacing)]] = forms[glyphs[ord(combining)]]
    variants.HorizGlyphCoverage.glyphs = sorted(forms, key=font.getGlyphID)
    variants.HorizGlyphConstruction = [forms[glyph] for glyph in variants.HorizGlyphCoverage.glyphs]


def join_arrow_heads(font):
    """The heads of right arrows have their connector at the wrong end, and Chromium then stretches none."""
    for forms in font["MATH"].table.MathVariants.HorizGlyphConstruction:
        if forms.GlyphAssembly:
            head = forms.GlyphAssembly.PartRecords[-1]
            head.StartConnectorLength = head.StartConnectorLength or head.EndConnectorLength


def cut(original, name, wanted):
    font = TTFont(original)
    # Primes are set as superscripts, so they need their script forms, which not every browser picks.
    primes = {code: f"{font.getBestCmap()[code]}.ssty" for code in map(ord, PRIMES)}
    for table in font["cmap"].tables:
        table.cmap |= primes
    stretch_spacing_accents(font)
    join_arrow_heads(font)
    # Chromium and WebKit count this from an arrow's top, which would lift its label far off.
    font["MATH"].table.MathConstants.StretchStackTopShiftUp.Value = 200
    subsetter = subset.Subsetter(subset.Options(layout_features=["ss01"], hinting=False))
    subsetter.populate(unicodes=wanted)
    subsetter.subset(font)
    font.flavor = "woff2"
    font.save(SOURCE / "fonts" / name)


if __name__ == "__main__":
    original = sys.argv[1]
    common = codes(COMMON) | everyday_codes() | stretching_codes(TTFont(original)) | set(map(ord, PRIMES))
    cut(original, "maths.woff2", common)
    cut(original, "maths-rare.woff2", codes(RARE) - common | {0x338})  # the slash must join its sign
