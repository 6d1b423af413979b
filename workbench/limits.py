"""Stated limits. Each is well above what users bring; input past one is refused by name."""

MAX_FIELD_CHARS = 1_000_000
MAX_LINE_CHARS = 4_000_000
MAX_WORKBOOK_BYTES = 2 << 30
MAX_SENTENCE_CHARS = 5_000
MAX_MENTIONS = 40
MAX_NAME_CHARS = 200
