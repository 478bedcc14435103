"""Reviews to TF-IDF rows: the one featurizer behind learning and inference."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from grouprec_graph.reviews.words import words

MOST_TERMS = 50_000
TERM_CHARACTERS = 40
SAMPLE_CHARACTERS = 8_000_000  # of the text from which terms are chosen
BATCH_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class Features:
    """Reviews as compressed sparse rows, each of length 1, or empty where no term is known."""

    start: NDArray[np.int32]  # review k has the entries from start[k] up to start[k + 1]
    term: NDArray[np.int32]
    value: NDArray[np.float32]
    checksum: NDArray[np.int64]  # for each review, the CRC-32 of its words

    def __len__(self) -> int:
        return len(self.checksum)

    def review_of_entries(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(len(self)), np.diff(self.start))

    def fold(self, folds: int) -> NDArray[np.int64]:
        """Each review's fold. It follows from the words, so all copies of a text share one."""
        return self.checksum % folds


class Vocabulary:
    """The terms that count, and how rare each is.

    A term is a word, or two neighboring words with a space between. A pair's words are terms too.
    """

    def __init__(self, terms: Sequence[str], rarity: NDArray[np.float32]) -> None:
        self.terms = tuple(terms)
        self.rarity = rarity
        self._unknown = len(terms)
        self._words = {term: at for at, term in enumerate(terms) if " " not in term}
        pairs = {}
        for at, term in enumerate(terms):
            if " " in term:
                first, second = term.split(" ")
                pairs[self._words[first] << 32 | self._words[second]] = at
        pairs[np.iinfo(np.int64).max] = self._unknown  # so that every search lands on a key
        self._pair_keys, self._pair_terms = np.array(sorted(pairs.items()), np.int64).T.copy()

    @classmethod
    def choose(cls, texts: Sequence[str]) -> Vocabulary:
        """The terms that most reviews use, two at least, judged on an evenly spaced sample."""
        sample = texts[:: 1 + sum(map(len, texts)) // SAMPLE_CHARACTERS]
        reviews_with: Counter[str] = Counter()
        for found in map(words, sample):
            reviews_with.update({*found, *map(" ".join, pairwise(found))})
        # A word is as common as any of its pairs, and shorter, so it is never cut before them.
        ranked = sorted(
            (-count, len(term), term)
            for term, count in reviews_with.items()
            if count >= 2 and len(term) <= TERM_CHARACTERS
        )
        terms = [term for _, _, term in ranked[:MOST_TERMS]]
        counts = np.array([reviews_with[term] for term in terms])
        return cls(terms, (1 + np.log(len(sample) / counts)).astype(np.float32))

    def features(self, texts: Sequence[str]) -> Features:
        """A term counts once in a review, however often it occurs."""
        codes: list[int] = []
        lengths, checksums = [], []
        for found in map(words, texts):
            codes.extend(map(self._words.get, found, repeat(self._unknown)))
            codes.append(self._unknown)  # keeps a pair from spanning two reviews
            lengths.append(len(found) + 1)
            checksums.append(zlib.crc32(" ".join(found).encode()))
        word = np.fromiter(codes, np.int64, len(codes))
        owner = np.repeat(np.arange(len(texts), dtype=np.int64) << 32, lengths)
        entries = np.sort(np.concatenate([owner | word, owner[1:] | self._pairs(word)]))
        entries = entries[(np.diff(entries, prepend=-1) > 0) & (_low(entries) != self._unknown)]
        review, term = entries >> 32, _low(entries)
        rarity = self.rarity[term].astype(np.float64)
        length = np.sqrt(np.bincount(review, rarity**2))
        return Features(
            np.searchsorted(review, np.arange(len(texts) + 1)).astype(np.int32),
            term,
            (rarity / length[review]).astype(np.float32),
            np.array(checksums, np.int64),
        )

    def batches(self, texts: Sequence[str]) -> Iterator[Features]:
        """The features in order, a few thousand reviews at a time, which bounds working memory."""
        first = characters = 0
        for end, text in enumerate(texts, 1):
            characters += len(text)
            if characters >= BATCH_CHARACTERS or end == len(texts):
                yield self.features(texts[first:end])
                first, characters = end, 0

    def _pairs(self, word: NDArray[np.int64]) -> NDArray[np.int64]:
        """The term that each word forms with the next."""
        keys = word[:-1] << 32 | word[1:]
        at = np.searchsorted(self._pair_keys, keys)
        return np.where(self._pair_keys[at] == keys, self._pair_terms[at], self._unknown)


def _low(packed: NDArray[np.int64]) -> NDArray[np.int32]:
    """The second of two numbers that were packed as `first << 32 | second`."""
    return packed.astype(np.int32)
