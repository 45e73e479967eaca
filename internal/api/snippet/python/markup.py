VOID = set("area base br col embed hr img input link meta source track wbr".split())
INLINE = set("a abbr b bdi bdo cite code data del em font i ins kbd mark q s small span strong sub sup time u var wbr".split())
# The open elements that a start tag ends, as their end tags may be left out.
ENDS = {"li": "li p", "dt": "dt dd p", "dd": "dt dd p", "td": "td th p", "th": "td th p", "tr": "tr td th p", "tbody": "thead tbody tr td th"}
ENDS.update({tag: "p" for tag in "p div ul ol dl table article section h1 h2 h3 h4 h5 h6".split()}, option="option")
HIDING = re.compile(r"(?i)(^|[;\s])(display\s*:\s*none|visibility\s*:\s*hidden|(left|top)\s*:\s*-\d{4,}px)")
ARGUMENT = r"\((?:[^()]|\([^()]*\))*\)"  # in brackets, and perhaps with brackets of its own
# A selector's last step: what comes before the step, the combinator, and what the element itself must match.
LAST_STEP = re.compile(r"(?:(.+?)( > | ~ | ))??((?:[^ ()]|%s)+)" % ARGUMENT)
SIMPLE = re.compile(r'([.#]?)([\w-]+)|\[([\w-]+)(?:([~^]?)="?([^"\]]+)"?)?\]|:([\w-]+)(%s)?' % ARGUMENT)


class Node:
    def __init__(self, tag, attrs, parent, children=()):
        self.tag, self.attrs, self.parent, self.children = tag, attrs, parent, list(children)
        self.classes = attrs.get("class", "").split()
        self.hidden = parent is not None and tag not in ("html", "body") and bool(
            parent.hidden
            or tag in ("head", "script", "style", "template", "noscript", "title")
            or "hidden" in attrs
            or HIDING.search(attrs.get("style", ""))
            or {"hidden", "d-none", "is-hidden", "invisible"} & set(self.classes)
            and not re.search(r"(sm|md|lg|xl)[:-](block|flex|grid|inline|table)", attrs["class"])
        )

    def elements(self):
        return [child for child in self.children if isinstance(child, Node)]

    def descendants(self):
        waiting = self.elements()[::-1]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += node.elements()[::-1]

    def text(self, without=()):
        return " ".join(self.spaced(without).split())

    def spaced(self, without=()):
        children = [" " if child in without else child for child in self.children]
        text = "".join(child if isinstance(child, str) else "" if child.hidden else child.spaced() for child in children)
        return text if self.tag in INLINE else f" {text} "

    def matches(self, selector):
        outer, combinator, own = LAST_STEP.fullmatch(selector).groups()
        if self.parent is None or not all(self.has(*simple) for simple in SIMPLE.findall(own)):
            return False
        return not outer or any(node.matches(outer) for node in self.reached_by(combinator))

    def reached_by(self, combinator):
        """The elements that may stand on the left of a combinator, with this one on its right."""
        if combinator == " ~ ":
            siblings = self.parent.elements()
            return siblings[: siblings.index(self)]
        goes_up = combinator == " " and self.parent.parent
        return [self.parent] + (self.parent.reached_by(" ") if goes_up else [])

    def has(self, mark, name, attribute, operator, value, pseudo, argument):
        if name:
            return name in {"": [self.tag], ".": self.classes, "#": [self.attrs.get("id")]}[mark]
        if attribute:
            own = self.attrs.get(attribute)
            return own is not None and (not value or value in {"": [own], "~": own.split(), "^": [own[: len(value)]]}[operator])
        argument = argument[1:-1]
        if pseudo == "not":
            return not any(self.matches(selector) for selector in argument.split(", "))
        if pseudo == "has":
            return any(node.matches(argument) for node in self.descendants())
        siblings = self.parent.elements()
        if pseudo == "only-child":
            return len(siblings) == 1
        of_type = [sibling for sibling in siblings if sibling.tag == self.tag]
        return of_type.index(self) + 1 == int(argument or {"first-of-type": 1, "last-of-type": len(of_type)}[pseudo])


class Page(HTMLParser):
    """A page or a piece of one, as a tree."""

    batches = 0  # whose next link has been looked for
    closes = False  # whether the site ends its pages with a closing tag

    def __init__(self, markup, address):
        super().__init__()
        self.root = self.open = Node("", {}, None)
        self.address = self.base = address
        self.feed(markup)
        self.close()
        for base in self.select("base[href]")[:1]:
            self.base = self.resolve(base.attrs["href"])
        self.apply_styles()

    def handle_starttag(self, tag, attrs):
        while self.open.tag in ENDS.get(tag, "").split():
            self.open = self.open.parent
        if tag == "tr" and self.open.tag == "table":
            self.handle_starttag("tbody", [])
        node = Node(tag, {name: value or "" for name, value in reversed(attrs)}, self.open)
        self.open.children.append(node)
        if tag not in VOID:
            self.open = node

    def handle_endtag(self, tag):
        node = self.open
        while node and node.tag != tag:
            node = node.parent
        if node:
            self.open = node.parent

    def handle_data(self, data):
        self.open.children.append(data)

    def apply_styles(self):
        """Hides what the page's own style elements hide by a class or id that no other rule shows."""
        sheet = " ".join("".join(style.children) for style in self.select("style") if style.attrs.get("media") != "print")
        rules = re.findall(r"([^{}]+)\{([^{}]*)\}", sheet)
        shown = " ".join(selectors for selectors, body in rules if re.search("display|visibility", body) and not HIDING.search(body))
        for selectors, body in re.findall(r"([^{}]+)\{([^{}]*)\}", re.sub(r"@[^{}]*\{([^{}]*\{[^{}]*\})*\s*\}", "", sheet)):
            for selector in map(str.strip, selectors.split(",") if HIDING.search(body) else []):
                if re.fullmatch(r"\w*[.#][\w-]+", selector) and selector not in shown:
                    for node in self.select(selector):
                        for inner in [node, *node.descendants()] if node.tag not in ("html", "body") else []:
                            inner.hidden = True

    def select(self, selector):
        return [node for node in self.root.descendants() if node.matches(selector)]

    def resolve(self, reference):
        try:
            return urljoin(self.base, reference.strip())
        except ValueError:
            return reference

    def links(self, selector, attribute):
        """The addresses of the links that a person could follow, each with its text."""
        for node in self.select(selector):
            reference = node.attrs.get(attribute, "#").strip()
            if (not node.hidden or node.tag == "link") and reference and not reference.startswith(("#", "javascript:")):
                yield self.resolve(reference), node.text()

    def value(self, kind, name):
        if kind == "href":
            return next((address for address, _ in self.links(name, "href")), "")
        if name == "next":
            return self.next_link()
        if name.startswith("@"):
            values = [node.attrs[name[1:]] for node in self.root.descendants() if name[1:] in node.attrs]
        else:
            values = [node.attrs.get("value", "") for node in self.select("input") if node.attrs.get("name") == name]
        return "".join(values[-1:])

    def next_link(self):
        """The link that looks like the one on the first page; else that with the next page's number."""
        Page.batches += 1
        number, attribute = str(NEXT_LINK["number"] + Page.batches - 1), NEXT_LINK["attribute"]
        links = self.links(NEXT_LINK["selector"], attribute) if NEXT_LINK["selector"] else []
        alike = [address for address, text in links if NEXT_LINK["label"] in ("", re.sub(r"[\d\s]", "", text))]
        numbered = [address for address, text in self.links("*", attribute) if text == number]
        shaped = [address for address in alike + numbered if re.sub(r"\d", "", address) == NEXT_LINK["shape"]]
        return next((address for address in shaped + alike if address != self.address), "")
