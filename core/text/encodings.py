"""Which encoding a user's text is in."""

# A few short sentences score low even when chardet is right, but it then names their language too.
_SURE, _SURE_OF_LANGUAGE = 0.2, 0.05


def encoding_of(raw: bytes, lang: str | None = None) -> str:
    """Unicode, or a code page of the language. A code page is never taken on a weak guess."""
    import chardet

    found = chardet.detect(
        raw, include_encodings=_encodings(lang), max_bytes=len(raw) + 1, no_match_encoding="utf-8"
    )
    least = _SURE_OF_LANGUAGE if found["language"] == lang else _SURE
    if found["confidence"] < least or found["encoding"] in (None, "ascii"):
        return "utf-8"  # which refuses the letters of any code page
    return str(found["encoding"])


def _encodings(lang: str | None) -> list[str]:
    """With every language's code pages, if chardet has none for this one."""
    from chardet import EncodingEra
    from chardet.registry import REGISTRY

    in_use = EncodingEra.MODERN_WEB | EncodingEra.LEGACY_ISO | EncodingEra.LEGACY_MAC
    known = [encoding for encoding in REGISTRY.values() if encoding.era in in_use]
    unicode = [encoding.name for encoding in known if not encoding.languages]
    own = [encoding.name for encoding in known if lang in encoding.languages]
    return [*unicode, *own] if own else [encoding.name for encoding in known]
