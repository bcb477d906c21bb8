"""Shrink a model to about a byte a weight, in files that a static host will take."""

import math
from collections.abc import Callable

import numpy as np

from instruments.model import Array, Model
from instruments.model.arithmetic import layer_norm
from instruments.model.kernel import ZERO
from instruments.model.matrices import Packed
from instruments.model.weights import Weights

from .reading import Files, Tensors

PART_WEIGHTS = 8_000_000  # per file of a large table, to stay under 10 MB
OUTLIERS = 8
# Run once at full precision, to see which dimensions of the last vector are large.
SAMPLE = "On Friday the ferry left at 9:15, an hour late. Nobody minded, because the sea was calm."


def quantise(weights: Array, groups: int = 1, exact: tuple[Array, Array] | None = None) -> Packed:
    """Round to bytes. Columns are first brought to one size, so that none sets the scale for the rest.

    `exact` is a product (left, right) that is stored as it is, and only the remainder is rounded.
    """
    outputs, inputs = weights.shape
    left, right = exact or (np.zeros((outputs, 0), np.float16), np.zeros((0, inputs), np.float32))
    rest = weights.astype(np.float32) - left.astype(np.float32) @ right
    column_scales = np.sqrt((rest * rest).mean(axis=0)) + 1e-12
    column_scales /= np.median(column_scales)
    rest[:, column_scales < 0.01] = 0  # columns that `exact` holds, but for float16's rounding
    grouped = (rest / column_scales).reshape(outputs, groups, -1)
    row_scales = np.maximum(np.abs(grouped).max(axis=-1) / 127, 1e-7).astype(np.float16)
    codes = (np.rint(grouped / row_scales[..., None]).clip(-127, 127) + ZERO).astype(np.uint8)
    return Packed(codes.reshape(outputs, inputs), row_scales, column_scales, left, right)


def quantise_vocabulary(table: Array, final: Array) -> Packed:
    """For the table that scores the vocabulary. `final` [token, width] is a sample of what it is given.

    A few of those inputs are huge, and multiply any rounding, so their columns stay in float16. So does
    the mean row, which is large and the same for every token.
    """
    mean = table.astype(np.float32).mean(axis=0)
    outliers = np.argsort(-np.abs(final).mean(axis=0))[:OUTLIERS]
    left = np.column_stack([np.ones(len(table)), (table - mean)[:, outliers]]).astype(np.float16)
    right = np.vstack([mean, np.eye(len(mean), dtype=np.float32)[outliers]])
    return quantise(table, exact=(left, right))


def _stored(name: str, matrix: Packed) -> Tensors:
    return {f"{name}.{field}": array for field, array in matrix._asdict().items()}


def _parts(name: str, table: Packed) -> Files:
    height = math.ceil(len(table.codes) / math.ceil(table.codes.size / PART_WEIGHTS))
    files = {}
    for index, top in enumerate(range(0, len(table.codes), height)):
        rows = slice(top, top + height)
        part = table._replace(
            codes=table.codes[rows], row_scales=table.row_scales[rows], left=table.left[rows]
        )
        files[f"{name}-{index}"] = {"height": np.array(height), **_stored("table", part)}
    return files


def unpacked(name: str, files: Files) -> Weights:
    """A checkpoint's weights as they are, for measuring what packing costs."""
    ready = dict(files)
    for table in {"embed", "unembed"} & set(files):
        ready[f"{table}-0"] = {"height": np.array(len(files[table]["table"])), **ready.pop(table)}
    return Weights(name, ready, ready.__getitem__)


def _final_vectors(name: str, files: Files) -> Array:
    model = Model(unpacked(name, files))
    norm = model.weights.norm("ends", "final_norm", model.design.epsilon)
    return layer_norm(model.run(model.tokenize(SAMPLE)).stream(), norm)


def _blocks(files: Files) -> Files:
    packed: Files = {file: {} for file in files if file.startswith(("block-", "decoder-"))}
    for file in packed:
        for name, array in files[file].items():
            packed[file] |= _stored(name, quantise(array)) if array.ndim == 2 else {name: array}
    return packed


def _pack_gpt2(files: Files) -> Files:
    table = quantise_vocabulary(files["embed"]["table"], _final_vectors("gpt2", files))
    return {
        "tokenizer": files["tokenizer"],
        "ends": files["ends"],
        **_parts("embed", table),
        **_blocks(files),
    }


def _pack_pocket(files: Files) -> Files:
    """Its blocks are tiny and stay in the checkpoint's float16. Nearly all its weight is in two tables."""
    scoring = quantise_vocabulary(files["unembed"]["table"], _final_vectors("pocket", files))
    # Stored column by column, the columns that `left` holds are long runs of one byte, which gzip removes.
    scoring = scoring._replace(codes=np.asfortranarray(scoring.codes), left=np.asfortranarray(scoring.left))
    return {
        **{file: tensors for file, tensors in files.items() if "table" not in tensors},
        **_parts("embed", quantise(files["embed"]["table"], groups=4)),
        **_parts("unembed", scoring),
    }


def _pack_encoder(files: Files) -> Files:
    """Bytes for the blocks and the vocabulary, and float16 for the few matrices around them."""
    packed = files | _blocks(files)
    for file in {"ends", "decoder_ends"} & set(files):
        packed[file] = {name: a.astype(np.float16) if a.ndim == 2 else a for name, a in files[file].items()}
    if "embed" in files:
        table = packed.pop("embed")["table"]
        mean = np.ones((len(table), 1), np.float16), table.mean(axis=0, keepdims=True)
        packed |= _parts("embed", quantise(table, exact=mean))
    return packed


PACKERS: dict[str, Callable[[Files], Files]] = {
    "gpt2": _pack_gpt2,
    "pocket": _pack_pocket,
    "minilm": _pack_encoder,
    "dino": _pack_encoder,
    "whisper": _pack_encoder,
}
