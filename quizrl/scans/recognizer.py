"""A line of handwriting as the probability of each text, by PaddlePaddle's PP-OCRv6 model.

The model gives a distribution over 18,000 characters at each of a line's steps. Those are folded
into the few that matter here, and summed over all alignments, as in CTC (Graves et al., 2006).
"""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import cv2
import numpy as np
import yaml
from PIL import Image, ImageDraw

from quizrl.errors import InputError
from quizrl.scans.images import Pixels, resized
from quizrl.scans.ink import trimmed

SETTING = "QUIZRL_RECOGNIZER"
REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
_REVISION = "b8f84f0b80c529de40b4fbb3544b84fa7233a513"
_MODEL, _CHARACTERS = "inference.onnx", "inference.yml"
NO_MODEL = (
    f"The handwriting model could not be downloaded from huggingface.co/{REPOSITORY}, so ids and "
    f"many more numbers are left to a person. Connect once, or set {SETTING} to a folder that has "
    f"its {_MODEL} and {_CHARACTERS}. Then grade the same scans again."
)
_HEIGHT = 48  # pixels of a line, as the model takes it
_STEP = 8  # pixels
_BEAM = 24
_FLOOR = 1e-7  # of a step's probability, below which a character is not tried


class View(NamedTuple):
    """One way to show a line to the model, which errs differently in each."""

    height: int = 32  # pixels
    stretch: float = 1
    between: str = ""  # two printed digits, which make it expect more digits


def model_file() -> Path | None:
    """The one that the user has chosen, or else its makers', if that can be downloaded once."""
    if chosen := os.environ.get(SETTING):
        path = Path(chosen) / _MODEL if Path(chosen).is_dir() else Path(chosen)
        if not path.is_file():
            raise InputError(f"{SETTING} is set, but {path} does not exist.")
        return path
    from huggingface_hub import hf_hub_download  # slow to import

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    for is_local in (True, False):
        with suppress(Exception):  # the network's errors are of many kinds
            _, model = (
                hf_hub_download(REPOSITORY, name, revision=_REVISION, local_files_only=is_local)
                for name in (_CHARACTERS, _MODEL)
            )
            return Path(model)
    return None


class Recognizer:
    def __init__(self, path: Path) -> None:
        import onnxruntime  # slow to import

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        try:
            self.session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            if listed := self.session.get_modelmeta().custom_metadata_map.get("character"):
                characters = listed.removesuffix("\n").split("\n")
            else:
                settings = yaml.load(path.with_name(_CHARACTERS).read_bytes(), yaml.CBaseLoader)
                characters = settings["PostProcess"]["character_dict"]
            self.characters = ["", *(normalize("NFKC", x) for x in characters), " "]
            if self._steps(np.zeros((_HEIGHT, _HEIGHT))).shape[1] != len(self.characters):
                raise ValueError("it has other characters than are listed")
        except Exception as error:  # onnxruntime has errors of its own
            raise InputError(
                f"{path} is no PP-OCR recognizer with its {_CHARACTERS} beside it ({error!r:.80})."
            ) from None
        self._folds: dict[tuple[tuple[str, str], ...], tuple[list[int], Pixels]] = {}

    def steps(self, ink: Pixels, alphabet: Mapping[str, str], view: View) -> Pixels:
        """For each step, the probability of nothing, and then of each symbol of the alphabet.

        `alphabet` has each symbol's look-alikes.
        """
        rows, columns = ink.shape
        width = min(max(1, round(columns * view.height / rows * view.stretch)), 800)
        scaled = cv2.resize(ink, (width, view.height), interpolation=cv2.INTER_AREA)
        pieces = [_in_steps(scaled, 12 if view.between else 24)]
        if view.between:
            pieces = [
                _printed(view.between[0], view.height),
                *pieces,
                _printed(view.between[1], view.height),
            ]
        steps = self._steps(np.hstack(pieces))
        if view.between:
            steps = steps[pieces[0].shape[1] // _STEP : -pieces[2].shape[1] // _STEP]
        indices, fold = self._fold(tuple(alphabet.items()))
        folded: Pixels = steps[:, indices].astype(float) @ fold
        return folded

    def _steps(self, line: Pixels) -> Pixels:
        image = np.broadcast_to(1 - 2 * line, (1, 3, *line.shape)).astype(np.float32)
        found: Pixels = self.session.run(None, {self.session.get_inputs()[0].name: image})[0][0]
        return found

    def _fold(self, alphabet: tuple[tuple[str, str], ...]) -> tuple[list[int], Pixels]:
        if alphabet not in self._folds:
            groups = [{"", " "}, *({symbol, *alike} for symbol, alike in alphabet)]
            known = set().union(*groups)
            indices = [n for n, x in enumerate(self.characters) if x in known]
            fold = [[self.characters[n] in group for group in groups] for n in indices]
            self._folds[alphabet] = indices, np.array(fold, float)
        return self._folds[alphabet]


recognizer = cache(Recognizer)


def _in_steps(ink: Pixels, margin: int) -> Pixels:
    """In the middle of a line that is a whole number of steps long."""
    rows, columns = ink.shape
    x, y = -(columns + margin) % _STEP + margin, _HEIGHT - rows
    return np.pad(ink, ((y // 2, y - y // 2), (x // 2, x - x // 2)))


@cache
def _printed(digit: str, height: int) -> Pixels:
    ImageDraw.Draw(image := Image.new("L", (100, 120))).text((5, 0), digit, 255, font_size=100)
    ink = trimmed(np.asarray(image))
    return _in_steps(resized(ink, height / len(ink)), 4)


def likeliest(steps: Pixels, symbols: Sequence[str]) -> dict[str, float]:
    """The likeliest texts and their probabilities, by a beam search over prefixes."""
    beam = {"": (1.0, 0.0)}  # ending in nothing, and in its last symbol
    for nothing, *row in steps.tolist():
        tried = [(x, p) for x, p in zip(symbols, row, strict=True) if p > _FLOOR]
        grown = defaultdict[str, list[float]](lambda: [0.0, 0.0])
        for text, (ended, going) in beam.items():
            grown[text][0] += (ended + going) * nothing
            for symbol, p in tried:
                is_repeat = text.endswith(symbol)
                grown[text + symbol][1] += (ended if is_repeat else ended + going) * p
                grown[text][1] += going * p if is_repeat else 0
        best = sorted(grown.items(), key=lambda item: -sum(item[1]))[:_BEAM]
        beam = {text: (ended, going) for text, (ended, going) in best}
    return {text: sum(parts) for text, parts in beam.items()}


def probabilities(steps: Pixels, symbols: Sequence[str], texts: Sequence[str]) -> Pixels:
    """Of each of these texts, by the forward algorithm."""
    columns = {symbol: n for n, symbol in enumerate(symbols, start=1)}
    states = np.zeros((len(texts), 2 * max(map(len, texts)) + 3), int)  # two unused come first
    for row, text in zip(states, texts, strict=True):
        row[3 : 3 + 2 * len(text) : 2] = [columns[x] for x in text]
    may_skip = (states[:, 2:] != 0) & (states[:, 2:] != states[:, :-2])
    paths = np.zeros(states.shape)
    paths[:, 2] = 1
    for step in steps:
        reached = paths[:, 2:] + paths[:, 1:-1] + paths[:, :-2] * may_skip
        paths[:, 2:] = reached * step[states[:, 2:]]
    rows, ends = np.arange(len(texts)), np.array([2 + 2 * len(text) for text in texts])
    found: Pixels = paths[rows, ends] + paths[rows, ends - 1]
    return found
