"""Stated limits. Each is well above what users bring; input past one is refused by name."""

MAX_FIELD_CHARS = 1_000_000
# Also a row, paragraph or JSON object that runs over several lines.
MAX_LINE_CHARS = 4_000_000
MAX_COLUMNS = 16_384
MAX_NESTING = 50
# Of a JSON file as a whole, where each reply to a reply takes up to five levels.
MAX_JSON_DEPTH = 20_000
MAX_SHEET_ROWS = 1_048_576
MAX_WORKBOOK_BYTES = 2 << 30
# JSON that is written column by column cannot be streamed.
MAX_HELD_VALUES = 2_000_000
MAX_HELD_CHARS = 100_000_000
# Zstandard and Parquet pack reviews about ten times. The ratio is not asked of a small output.
MAX_UNPACK_RATIO = 1_000
FREELY_UNPACKED_BYTES = 16 << 20
MAX_WINDOW_BYTES = 2 << 30
MAX_SENTENCE_CHARS = 5_000
MAX_MENTIONS = 40
MAX_STRUCTURES = 200
MAX_TREE_NODES = 100_000
MAX_PATTERN_CHARS = 2_000
MAX_NAME_CHARS = 200
MAX_NAMES = 200_000
MAX_CLASS_CHARS = 100
MAX_CLASSES = 200
MAX_VECTOR_SIZE = 1_024
# A file of word vectors is read this far. A model holds them all.
VECTOR_WORDS = 100_000
# For `entails`.
MAX_PREMISES = 100
MAX_STATEMENT_CHARS = 400
MAX_TIME_LIMIT = 600
