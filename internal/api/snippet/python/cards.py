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
    if card.tag == "tr" and (card.parent.tag == "thead" or not picked(card, "td", 0)):  # the table's header
        return None
    for node in card.descendants():
        names = [f"{node.tag}.{name}" for name in node.classes or [""]]
        if MARKUP.isdisjoint(names) and not node.hidden and node.text() and not re.search(r"\d$", names[0]):  # no serial number
            MARKUP.update(names)
            say(f"a card has new markup, {names[0].rstrip('.')}: its text may be missing, or be part of another field")
    record = {}
    for field in FIELDS:
        nodes = labelled(card, field.label) if field.label else [card]
        for step in field.steps:
            nodes = [child for node in nodes for child in picked(node, *step)]
        values = [value for node in nodes for value in values_of(page, node, field) if value]
        if values:
            record.setdefault(field.name, values if field.is_array or len(values) > 1 else values[0])
    return record or card.text() and {"text": card.text()}  # a card of another make is still a card


def picked(node, selector, nth):
    return nth_of([child for child in node.elements() if not child.hidden and child.matches(selector)], nth)


def nth_of(items, nth):
    return [item for i, item in enumerate(items) if nth in (0, i + 1, i - len(items))]


def labelled(card, label):
    """A node that holds a label's value: the rest of the label's text, or else what comes after it."""
    for parent in [card, *card.descendants()]:
        texts = [(child, child.strip() if isinstance(child, str) else "" if child.hidden else child.text()) for child in parent.children]
        texts = [pair for pair in texts if pair[1]] + [("", "")]
        for (child, text), (after, _) in zip(texts, texts[1:]):
            head, _, rest = text.partition(":")
            if "_".join(re.findall(r"[^\W_]+", head.lower())) == label and (isinstance(child, str) if rest else after):
                return [Node("", {}, None, [rest or after])]
    return []


def values_of(page, node, field):
    without = [child for step in field.without for child in picked(node, *step)]
    if field.line is not None:
        pieces = [c if isinstance(c, str) else "\0" if c in without or c.tag not in INLINE else "" if c.hidden else c.spaced() for c in node.children]
        lines = [line for line in re.split(r"\0|\s[·•]\s", "".join(pieces)) if re.search(r"\w", line)]
        return [" ".join(line.split()).strip(field.trim) for line in nth_of(lines, field.line)]
    if not field.attribute:
        return [node.text(without).strip(field.trim)]
    own = [node.attrs.get(field.attribute, "").strip()]
    if field.attribute == "src":
        names = "data-src data-lazy-src data-original data-lazy data-srcset data-lazy-srcset src srcset" if node.tag == "img" else "data-bg data-background-image"
        own = re.findall(r"""url\(\s*['"]?([^'")]+)""", node.attrs.get("style", "")) if node.tag != "img" else []
        own += [node.attrs.get(name, "").strip().split(" ")[0].rstrip(",") if "srcset" in name else node.attrs.get(name) for name in names.split()]
    elif field.attribute != "href":
        return own
    own = [page.resolve(address) for address in own if address and not address.startswith(("#", "javascript:", "data:"))]
    return own[:1] or [address for child in picked(node, "*", 0) for address in values_of(page, child, field)]
