"""SVG shapes. Colours and type come from classes in `site/css/drawing.css`."""

import base64
import re
import struct
import zlib

import numpy as np
from numpy.typing import NDArray

from instruments.model import Array, Token
from instruments.model.tokenizer import START

from .markup import Attributes, Child, Markup, plain, tag
from .words import columns, label

HALF = 380  # the width of a picture that fills a phone, or half of a wide figure
NARROW, WIDE = 340, 860  # the two widths of a picture that always fills the figure
LETTER = 0.6  # the width of a letter in the token font, over its size


def svg(width: float, height: float, description: str, *children: Child) -> Markup:
    box = f"0 0 {plain(width)} {plain(height)}"
    return tag("svg", children, viewBox=box, role="group", aria_label=description)


def group(*children: "Child | Attributes", **attributes: object) -> Markup:
    return tag("g", *children, **attributes)


def rect(
    x: float, y: float, width: float, height: float, kind: str | None = None, *more: Attributes
) -> Markup:
    corner = min(4, width / 5, height / 5)
    return tag("rect", *more, x=x, y=y, width=width, height=height, rx=corner, class_=kind)


def text(
    x: float, y: float, content: Child, kind: str | None = None, size: float = 0, turn: int = 0
) -> Markup:
    """Text whose middle height is at y. It starts at x, unless `kind` holds "middle" or "end"."""
    turned = f"rotate({turn} {plain(x)} {plain(y)})" if turn else None
    return tag("text", content, x=x, y=y, class_=kind, font_size=size or None, transform=turned)


def token_text(
    x: float, y: float, token: Token, room: float, kind: str = "", size: float = 12, turn: int = 0
) -> Markup:
    """A token's label, cut short to fit `room`. With "spaced" in `kind` its leading space shows."""
    longest = 24
    while columns(shown := label(token, "spaced" in kind, longest)) * LETTER * size > room and longest > 2:
        longest = min(longest, len(shown)) - 1
    return text(x, y, shown, f"mono {kind}{' start' if token == START else ''}", size, turn)


def path(*steps: str | float, kind: str, thickness: float | None = None) -> Markup:
    """`path("M", 0, 0, "L", 10, 10, kind="rule")`"""
    return tag("path", d=" ".join(map(plain, steps)), class_=kind, stroke_width=thickness)


def shape(steps: list[str | float], **attributes: object) -> Markup:
    """A path in as few characters as possible, for a picture that has hundreds."""
    written = " ".join(step if isinstance(step, str) else f"{round(step, 1):zg}" for step in steps)
    return tag("path", d=re.sub(r" (?=[-A-Za-z])|(?<=[A-Za-z]) |\b0(?=\.)", "", written), **attributes)


def dot(x: float, y: float, radius: float, kind: str = "bar") -> Markup:
    return tag("circle", cx=x, cy=y, r=radius, class_=kind)


def shade(share: float) -> Attributes:
    """For a group of class "cell": fills its rect by a share from 0 to 1, and keeps its text legible."""
    return {"style": f"--v:{100 * share:.1f}"}


def _png(indices: NDArray[np.uint8], palette: bytes, opacities: bytes = b"\xff") -> Attributes:
    """For an image whose pixels [row, column] are places in a palette of red, green and blue bytes."""

    def chunk(name: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    png = (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">II5B", indices.shape[1], indices.shape[0], 8, 3, 0, 0, 0))
        + chunk(b"PLTE", palette)
        + chunk(b"tRNS", opacities)
        + chunk(b"IDAT", zlib.compress(np.pad(indices, ((0, 0), (1, 0))).tobytes(), level=9))
        + chunk(b"IEND", b"")
    )
    return {"preserveAspectRatio": "none", "href": "data:image/png;base64," + base64.b64encode(png).decode()}


def pixels(x: float, y: float, width: float, height: float, shares: Array, colour: str = "2c3a8f") -> Markup:
    """A grid [row, column] of shares from 0 to 1, too large for a rect each, as one picture in one colour."""
    levels = np.rint(np.clip(shares, 0, 1) * 31).astype(np.uint8)
    png = _png(levels, bytes.fromhex(colour) * 32, bytes(level * 255 // 31 for level in range(32)))
    return tag("image", {"x": x, "y": y, "width": width, "height": height}, png)


def photo(x: float, y: float, width: float, height: float, picture: NDArray[np.uint8]) -> Markup:
    """A picture [row, column, RGB] of 64 pixels or more, in 64 colours to keep it small."""
    colours = picture.reshape(-1, 3)
    boxes = [np.arange(len(colours))]
    for _ in range(6):  # median cut: halve each box of pixels across the channel that varies most
        ranked = [colours[box, np.ptp(colours[box], axis=0).argmax()].argsort(kind="stable") for box in boxes]
        boxes = [
            half for box, order in zip(boxes, ranked, strict=True) for half in np.array_split(box[order], 2)
        ]
    palette = np.array([colours[box].mean(axis=0).round() for box in boxes], np.int32)  # [colour, RGB]
    nearest = [((row[:, None] - palette) ** 2).sum(axis=2).argmin(axis=1) for row in picture]
    png = _png(np.array(nearest, np.uint8), palette.astype(np.uint8).tobytes())
    return tag("image", {"x": x, "y": y, "width": width, "height": height}, png, style="image-rendering:auto")
