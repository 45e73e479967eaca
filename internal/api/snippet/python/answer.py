class Number(str):
    """A JSON number as it was written, so that it is never rounded."""


DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number)


def to_json(value):
    if isinstance(value, dict):
        return "{" + ",".join(json.dumps(key) + ":" + to_json(inner) for key, inner in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(to_json, value)) + "]"
    return value if isinstance(value, Number) else json.dumps(value)


def as_text(value):
    return "" if value is None else str(value) if isinstance(value, str) else to_json(value)


def opened(value):
    """The object or array that a string holds, and any other value as it is."""
    try:
        return DECODER.decode(value) if isinstance(value, str) and value[:1] in ("{", "[") else value
    except ValueError:
        return value


def find(value, path):
    """Every value at a path such as $.data["odd key"][*].items[-1]."""
    found = [value] if path else []
    for key, quoted, index in re.findall(r'\.([^.\[\]\s]+)|\[("(?:[^"\\]|\\.)*")\]|\[(-?\d+|\*)\]', path):
        key, found = json.loads(quoted) if quoted else key, list(map(opened, found))
        if not index:
            found = [inner[key] for inner in found if isinstance(inner, dict) and key in inner]
        elif index == "*":
            found = [element for inner in found if isinstance(inner, list) for element in inner]
        else:
            found = [inner[int(index)] for inner in found if isinstance(inner, list) and -len(inner) <= int(index) < len(inner)]
    return found


def first(value, path):
    return next(iter(find(value, path)), None)


def text_of(response):
    if response.content[:2] in (b"\xff\xfe", b"\xfe\xff"):
        return response.content.decode("utf-16", "replace")
    declared = re.findall(r"""(?i)charset=["']?([\w-]+)""", response.headers.get("Content-Type", ""))
    in_markup = re.findall(r"""(?i)<meta[^>]+charset=["']?([\w-]+)""", response.content[:1024].decode("latin-1"))
    tries = [(name, "replace") for name in declared] + [("utf-8", "strict")] + [(name, "replace") for name in in_markup]
    is_json = "json" in response.headers.get("Content-Type", "") or response.content.lstrip().startswith((b"{", b"["))
    if is_json and not re.search("(?i)utf-16|2022", " ".join(declared)):  # a script's fetch() ignores the header
        tries.insert(0, ("utf-8", "strict"))
    for charset, errors in tries:
        try:
            return response.content.decode({"iso-8859-1": "cp1252"}.get(charset.lower(), charset), errors).lstrip("\ufeff")
        except (LookupError, ValueError):
            continue
    return response.content.decode("cp1252", "replace")


class Answer:
    """A response with its records found. One without the list's shape raises Trouble."""

    def __init__(self, response):
        self.response, self.text = response, text_of(response)
        self.document, self.page, self.last, self.records = None, None, None, []
        if response.status_code == 204:
            return
        if RECORDS:
            self.document = document_of(self.text.strip(), response.headers.get("Content-Type", ""))
        found = find(self.document, RECORDS)
        no_groups = "[*]" in RECORDS and first(self.document, RECORDS.partition("[*]")[0]) == []
        # Some servers leave out an empty array. Believe that only of an answer that has the other values.
        if RECORDS and not found and not no_groups and not any(map(self.value, (MORE, DONE, TOTAL))):
            raise Trouble(f"the answer has nothing at {RECORDS}")
        self.records = records_in(self, found)
        if not self.records and complains(self.document):
            raise Trouble("the answer reports an error")
        for carry in REFRESHED:
            SESSION[carry.into] = self.take(carry) or SESSION[carry.into]

    def value(self, source):
        kind, _, name = source.partition(".")
        if source.startswith("last"):
            return as_text(first(self.last, "$" + source[4:]))
        if kind == "header":
            return self.response.headers.get(name, "")
        if kind == "link":
            links = self.response.links.values()
            return next((link["url"] for link in links if name in link.get("rel", "").lower().split()), "")
        if kind in ("html", "href"):
            self.page = self.page or Page(self.text, self.response.url)
            return self.page.value(kind, name)
        return as_text(first(self.document, source))

    def take(self, carry):
        value = self.value(carry.source)
        is_cursor = carry.source.startswith("last") or value == "0" and carry.into != "url" and self.more()
        if not is_cursor and value in ("false", "0", "-1", "{}", "[]"):
            return ""  # the usual spellings of "no more"
        if value and (carry.part or carry.conversion):
            value = converted(part_of(value, carry.part), carry.conversion)
        return urldefrag(urljoin(self.response.url, value))[0] if value and carry.into == "url" else value

    def more(self):
        """True or False if the answer says whether there is more, else None."""
        flags = {"true": True, "t": True, "1": True, "false": False, "f": False, "0": False}
        done = flags.get(self.value(DONE).lower())
        return flags.get(self.value(MORE).lower()) if done is None else not done


def complains(document):
    """Whether an object on the way to the records says that something went wrong."""
    for end in [step.start() for step in re.finditer(r"[.\[]", RECORDS)]:
        holder = first(document, RECORDS[:end])
        for key, value in holder.items() if isinstance(holder, dict) else ():
            key, text = key.lower(), as_text(value)
            if (
                re.fullmatch(r"errors?|err|error_?(message|msg|code)|exception|timed_?out", key) and text not in ("", "false", "0", "[]", "{}")
                or key in ("success", "ok") and value is False
                or key == "status" and (text in ("error", "fail") or count(text) >= 400)
            ):
                return True
    return False


def values_in(text):
    """Yields each JSON object or array in a text with where it starts, and (None, start) for one that is cut or damaged."""
    start = re.compile(r"[{\[]")
    found = start.search(text)
    while found:
        try:
            value, end = DECODER.raw_decode(text, found.start())
            yield value, found.start()
        except json.JSONDecodeError as error:
            if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.+\\-]*", text[error.pos:]):
                yield None, found.start()
                return
            end = max(error.pos, found.end())
            if re.search(r"[:,\[{]", text[found.end():end]):  # a program's brackets fail at their first word
                yield None, found.start()
        found = start.search(text, end)
