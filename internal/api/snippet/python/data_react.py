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

    def unmarked(value):
        if isinstance(value, dict):
            return {key: unmarked(inner) for key, inner in value.items()}
        if isinstance(value, list):
            return list(map(unmarked, value))
        if not isinstance(value, str) or not value.startswith("$"):
            return value
        if value == "$undefined":
            return None
        return texts.get(value[1:], value[1:] if value[1:2] == "$" else value[2:] if value[1:2] in ("D", "n") else value)

    return unmarked(rows)
