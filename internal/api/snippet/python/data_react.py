def document_of(text, _content_type):
    """React's payload, by row: lines of ID:JSON, and texts of a given length as ID:T<length>,<text>."""
    rows, texts, rest = {}, {}, to_bytes(text)
    while rest:
        long_text = re.match(rb"([0-9a-f]{0,8}):T([0-9a-f]{1,8}),", rest)
        if long_text:
            end = long_text.end() + int(long_text[2], 16)
            texts[long_text[1].decode()], rest = rest[long_text.end():end].decode("utf-8", "replace"), rest[end:]
            continue
        line, _, rest = rest.partition(b"\n")
        name, _, raw = line.decode("utf-8", "replace").partition(":")
        try:
            rows.setdefault(name, DECODER.decode(raw))
        except ValueError:
            if raw.startswith(("[", "{")):  # other rows are for React itself
                raise Trouble("the answer is cut short or damaged") from None

    def resolved(value):
        """Follows a reference to a row, such as $1f, or into one, such as $1f:items:0."""
        reference = isinstance(value, str) and re.fullmatch(r"\$[@LQW]?([0-9a-f]+)(:.*)?", value)
        if not reference:
            return value
        if reference[1] in texts:
            return re.sub(r"^\$", "$$", texts[reference[1]])
        try:
            target = resolved(rows[reference[1]])
            for key in (reference[2] or "").split(":")[1:]:
                target = resolved(target[int({"type": 1, "key": 2, "props": 3}.get(key, key)) if isinstance(target, list) else key])
            return target
        except (LookupError, TypeError, ValueError, RecursionError):
            return value

    def unmarked(value, around=()):
        value = resolved(value)
        if any(value is outer for outer in around):  # a cycle
            return None
        if isinstance(value, dict):
            return {key: unmarked(inner, (*around, value)) for key, inner in value.items()}
        if isinstance(value, list):
            return [unmarked(inner, (*around, value)) for inner in value]
        if not isinstance(value, str) or not value.startswith("$"):
            return value
        if value in ("$undefined", "$NaN", "$Infinity", "$-Infinity", "$-0"):
            return 0 if value == "$-0" else None
        return value[1:] if value[1:2] == "$" else value[2:] if value[1:2] in ("D", "n") else value

    return unmarked(rows)
