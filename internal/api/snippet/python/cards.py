def records_in(answer, found):
    """A record for each card in the answer's HTML."""
    pieces = [piece for value in found for piece in (value if isinstance(value, list) else [value])]
    markup = "".join(piece for piece in pieces if isinstance(piece, str)) if RECORDS else answer.text
    markup = re.sub(r"(<turbo-stream[^>]*>)\s*<template>|</template>\s*(</turbo-stream>)", r"\1\2", markup)
    whole = re.match(r"(?is)\s*(<!--.*?-->\s*)*<(!doctype|html|head|body)[\s>]", markup)
    page = answer.page = Page(markup, BASE or answer.response.url)
    records, inside = [], set()
    for card in page.select(CARD if whole else CARD_IN_FRAGMENT):
        record = None if card.hidden or card in inside else fields_of(page, card)
        if record:
            inside.update(card.descendants())
            records.append(record)
            answer.last = record
    closed = "</body>" in markup or "</html>" in markup
    if Page.closes and "<body" in markup and not closed:  # it may have lost its next link too
        raise Trouble("the page is cut short")
    Page.closes = Page.closes or closed
    # Without cards, only a blank fragment or a few words that say so are an empty batch.
    text = page.root.text()
    if not records and (whole or text not in ("", "0")) and not re.search(r"(?i)\bno (more|results|items|products|posts)|nothing (more|found)", text):
        raise Trouble("the answer has no cards")
    return records


def fields_of(page, card):
    if card.attrs.get("aria-busy") == "true" or re.search(r"(?i)(^|[\s_-])(skeleton|shimmer|placeholder|ghost)($|\s)", " ".join(card.classes)):
        return None
    record = {}
    for name, place, repeats in FIELDS:
        path, _, attribute = place.partition("@")
        nodes = [card]
        for step in path.split(" > ") if path else []:
            nodes = [child for node in nodes for child in node.elements() if not child.hidden and takes(child, step)]
        values = [value for value in (value_of(page, node, path, attribute) for node in nodes) if value]
        if name and values:
            record.setdefault(name, values if repeats or len(values) > 1 else values[0])
    return record or card.text() and {"text": card.text()}  # a card of another make is still a card


def takes(node, step):
    """Whether a step of a place leads to the node. A bare tag means the first of its kind that has no name of its own."""
    if "." in step or ":" in step:
        return node.matches(step)
    named = any(f"{node.tag}.{name}" in place for name in node.classes for _, place, _ in FIELDS)
    return node.tag == step and not named and (step == "li" or node.matches(":nth-of-type(1)"))


def value_of(page, node, path, attribute):
    if attribute == "href":
        reference = node.attrs.get("href", "").strip()
        return reference and not reference.startswith(("#", "javascript:")) and page.resolve(reference)
    if attribute == "src":
        names = ("data-src", "data-lazy-src", "data-original", "data-lazy", "data-srcset", "src", "srcset")
        sources = [node.attrs.get(name, "").strip().split(", ")[0].split(" ")[0] for name in names]
        sources += re.findall(r"""url\(\s*['"]?([^'")]+)""", node.attrs.get("style", ""))
        return next((page.resolve(source) for source in sources if source and not source.startswith("data:")), "")
    if any(place.startswith(path + " > " if path else "") and place != path and "@" not in place for _, place, _ in FIELDS):
        own = " ".join(child for child in node.children if isinstance(child, str))  # its children are other fields
        return " ".join(own.split()).strip(" ·•|,–—/")
    return node.text()
