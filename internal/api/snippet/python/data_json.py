def document_of(text, content_type):
    """The JSON of an answer, without a guard prefix or a JSONP call. Several values make an array."""
    text = re.sub(r"^(\)\]\}',?|while\s*\(\w+\);|for\s*\(;;\);|\{\}\s*&&)", "", text)
    by_line = re.search("ndjson|jsonl|json-seq", content_type)
    if not by_line:
        try:
            return DECODER.decode(text)
        except ValueError:
            pass
    found = [] if text.startswith("<") else list(values_in(text))
    values = [value for value, _ in found]
    if None in values or by_line and found and text[DECODER.raw_decode(text, found[-1][1])[1]:].strip("], \t\r\n\x1e"):
        raise Trouble("the answer is cut short or damaged")
    if not values and (text or not by_line):
        raise Trouble("the answer is not JSON")
    values = [value for value in values if value] or values[-1:]
    return values if by_line or len(values) > 1 else values[0]
