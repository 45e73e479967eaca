def part_of(value, address):
    """The value inside another at an address such as cursor, 2 or token.base64.offset; "" if there is none."""
    for step in re.findall(r"(?:\\.|[^.])+", address):
        step, inner = re.sub(r"\\(.)", r"\1", step), opened(value)
        if isinstance(inner, (dict, list)):
            parts = inner if isinstance(inner, dict) else {str(i): element for i, element in enumerate(inner)}
        elif step == "base64":
            parts = {step: base64.urlsafe_b64decode(re.sub(r"[^\w+/-]", "", value) + "==").decode("utf-8", "replace")}
        elif step.startswith("#"):
            parts = {f"#{i}": piece for i, piece in enumerate(pieces_of(value), 1)}
        else:
            url = urlsplit(value if re.match(r"https?://|[/?]", value) else "?" + value)
            parts = {str(i): unquote(segment) for i, segment in enumerate(url.path.split("/"))}
            parts.update(reversed(parse_qsl(url.query, keep_blank_values=True)))
        value = as_text(parts.get(step))
    return value


def pieces_of(text):
    """Quoted strings and numbers; else what stands between punctuation; else a file name's stem; else digits."""
    moment = r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)"
    shapes = [r'''"([^"\\]*)"|'([^'\\]*)'|''' + moment + r"|\b(\d+)\b", moment + r"|([^\s,;:|~=()<>{}\[\]]+)", r"^(.+)\.[a-z]{2,5}$", r"(\d+)"]
    for shape in shapes if re.search("[\"']", text) else shapes[1:]:
        pieces = [found[found.lastindex] for found in re.finditer(shape, text)]
        if pieces and pieces[0] != text:
            return pieces
    return []


def converted(value, conversion):
    """The value as the next request wants it, or "" if it is not of the right kind."""
    try:
        if conversion in ("minus_one", "plus_one"):
            return str(int(value) + (1 if conversion == "plus_one" else -1))
        if conversion in ("unix", "unix_ms"):
            moment = datetime.fromisoformat(re.sub(r"\.\d+", "", value).replace("Z", "+00:00"))
            seconds = int(moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp())
            thousandths = int(("".join(re.findall(r"\.(\d+)", value)) + "000")[:3])
            return str(seconds if conversion == "unix" else seconds * 1000 + thousandths)
    except ValueError:
        return ""
    return value
