"""Which encoding a user's text is in."""

_LIKELY = (
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp949", "koi8-r",
)  # fmt: skip


def encoding_of(raw: bytes) -> str:
    import chardet

    found = chardet.detect(
        raw, include_encodings=_LIKELY, max_bytes=len(raw) + 1, no_match_encoding="utf-8"
    )["encoding"]
    return "utf-8" if found in (None, "ascii") or _is_damaged_utf8(raw) else str(found)


def _is_damaged_utf8(raw: bytes) -> bool:
    """One stray byte must not turn every other letter into two wrong ones."""
    text = raw.decode("utf-8", "replace")
    stray, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return 0 < 3 * stray <= beyond_ascii and "\0" not in text
