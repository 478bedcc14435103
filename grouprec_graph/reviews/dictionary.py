"""The learned strengths of words: inference from them, and their stored form."""

import json
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.core.errors import InputError
from grouprec_graph.core.scale import Scale
from grouprec_graph.core.tables import Tables
from grouprec_graph.reviews.features import Features, Vocabulary

_FIRST_LINE = b"grouprec-graph dictionary 1"


@dataclass(frozen=True)
class Inference:
    """What one review's text says. Before clipping, rating = baseline + every term's effect."""

    rating: float  # NaN where there was too little to learn from, or no word is known
    baseline: float  # the mean stars of the reviews learned from; NaN where they were too few
    words: list[tuple[str, float]]  # words and pairs, largest effect first, in rating units


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Word and word-pair strengths, one set for each fold.

    A review's words decide its fold, and a fold's set was learned from the other folds alone. So
    no text, old or new, is ever judged by strengths that saw its stars or those of a copy of it.

    Baselines and strengths are in units of the scale: 0 is its low end and 1 its high end.
    """

    scale: Scale
    vocabulary: Vocabulary
    baselines: NDArray[np.float32]  # by fold; NaN where there was too little to learn from
    strengths: NDArray[np.float32]  # folds × terms

    def infer(self, review: str, top: int = 10) -> Inference:
        """One review's rating, with the `top` terms that moved it most."""
        features = self.vocabulary.features([review])
        baseline = float(self.baselines[features.fold(len(self.baselines))[0]])
        effects = self._effects(features) * self.scale.span
        largest = np.argsort(-np.abs(effects), kind="stable")[:top]
        return Inference(
            rating=float(self.ratings([features])[0]),
            baseline=self.scale.low + baseline * self.scale.span,
            words=[
                (self.vocabulary.terms[features.term[at]], float(effects[at]))
                for at in largest
                if effects[at]
            ],
        )

    def infer_all(self, tables: Tables) -> NDArray[np.float64]:
        """What `infer` gives for each of `tables.ratings`; NaN where there is no review."""
        reviews = {row: text for row, text in enumerate(tables.ratings.review or []) if text}
        inferred = np.full(len(tables.ratings), np.nan)
        if reviews:
            inferred[list(reviews)] = self.ratings(self.vocabulary.batches(list(reviews.values())))
        return inferred

    def ratings(self, batches: Iterable[Features]) -> NDArray[np.float64]:
        """The ratings of reviews that are already featurized, clipped to the scale."""
        shares = []
        for batch in batches:
            moved = np.bincount(batch.review_of_entries(), self._effects(batch), len(batch))
            baseline = self.baselines[batch.fold(len(self.baselines))]
            shares.append(np.where(np.diff(batch.start) > 0, baseline + moved, np.nan))
        ratings: NDArray[np.float64] = self.scale.low + np.concatenate(shares) * self.scale.span
        return np.clip(ratings, self.scale.low, self.scale.high)

    def _effects(self, batch: Features) -> NDArray[np.float64]:
        fold = np.repeat(batch.fold(len(self.baselines)), np.diff(batch.start))
        return self.strengths[fold, batch.term].astype(np.float64) * batch.value

    def to_bytes(self) -> bytes:
        """The stored form. Every later version must go on reading it.

        1. The line `grouprec-graph dictionary 1`, where 1 is the format's number.
        2. A line of UTF-8 JSON: `{"scale": [low, high], "folds": F, "terms": [T texts]}`.
        3. Little-endian 32-bit floats: T rarities, F baselines, then T strengths for each fold.
        4. The CRC-32 of all the above, in 4 little-endian bytes.

        A review's fold is the CRC-32 of its words, joined by spaces and in UTF-8, modulo F. With
        sums over the distinct terms in it, its rating before clipping is

            low + (high − low) · (baseline + Σ strength · rarity / √Σ rarity²)
        """
        header = {
            "scale": [self.scale.low, self.scale.high],
            "folds": len(self.baselines),
            "terms": self.vocabulary.terms,
        }
        line = json.dumps(header, ensure_ascii=False, separators=(",", ":")).encode()
        numbers = np.concatenate([self.vocabulary.rarity, self.baselines, self.strengths.ravel()])
        body = b"\n".join([_FIRST_LINE, line, numbers.astype("<f4").tobytes()])
        return body + _checksum(body)

    @classmethod
    def from_bytes(cls, data: bytes) -> Dictionary:
        """The inverse of `to_bytes`."""
        try:
            return cls._parse(data)
        except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
            raise InputError(
                "The review dictionary is damaged, or a newer grouprec-graph wrote it. "
                "Upgrade, or load the dataset again."
            ) from error

    @classmethod
    def _parse(cls, data: bytes) -> Dictionary:
        first_line, line, rest = data[:-4].split(b"\n", 2)
        if first_line != _FIRST_LINE or data[-4:] != _checksum(data[:-4]):
            raise ValueError("wrong format or checksum")
        header = json.loads(line)
        terms, folds = header["terms"], header["folds"]
        if folds < 1 or not all(isinstance(term, str) for term in terms):
            raise ValueError("wrong header")
        numbers = np.frombuffer(rest, "<f4").astype(np.float32)
        rarity, baselines, strengths = np.split(numbers, [len(terms), len(terms) + folds])
        if len(baselines) != folds or np.isinf(numbers).any():
            raise ValueError("wrong numbers")
        if not (rarity > 0).all() or np.isnan(strengths).any():
            raise ValueError("wrong rarities or strengths")
        vocabulary = Vocabulary(terms, rarity)
        return cls(
            Scale(*header["scale"]), vocabulary, baselines, strengths.reshape(folds, len(terms))
        )


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4, "little")
