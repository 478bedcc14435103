"""The stated limits on input. Past one, the product refuses with a `LimitError`."""

from grouprec_graph.core.errors import LimitError

LINE_BYTES = 4 * 2**20
ARCHIVE_BYTES = 8 * 2**30  # unpacked
HISTORY_BYTES = 32 * 2**20  # of one person's export
HISTORY_ROWS = 50_000
FILES = 10_000  # for one table
ID_CHARACTERS = 256
TITLE_CHARACTERS = 4_000
REVIEW_CHARACTERS = 100_000
GROUP_SIZE = 1_000
GROUPS = 100  # that one member may be in and still start another
REQUESTS = 100  # open at once: one user's for trust, or one group's invitations
VOTES = 200  # of one person for one evening
ROSTER = 500  # people whom `people` lists
CODE_BYTES = 1_000  # in a QR code
LIST_LENGTH = 1_000
QUIZ_LENGTH = 100
OFFSET = 5_000
NAMED_ITEMS = 10_000  # in `only`, `exclude` or one `predict`
NEIGHBORS = 2_000
CELLS = 20_000_000  # members × the items scored for one answer
APPEND_ROWS = 100_000
APPEND_IDS = 50_000  # different users and items together
APPEND_CHARACTERS = 10_000_000  # of reviews, titles and tags together
QUERY_CHARACTERS = 100_000
PATCH_BYTES = 32 * 2**20  # of nodes' properties that a load or a refresh changes in place


def check(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise LimitError(f"Too many {what}: {count:,}. The limit is {limit:,}.")
