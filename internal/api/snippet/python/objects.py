def records_in(answer, holders):
    """The records in the arrays or objects that RECORDS leads to."""
    records = []
    for holder in map(opened, holders):
        if holder is None:
            continue
        if KEYED and isinstance(holder, dict):
            names = map(as_text, first(answer.document, ORDER) or []) if ORDER else holder
            elements = [(name, holder.get(name)) for name in names]
        elif isinstance(holder, list):
            elements = [("", element) for element in holder]
        else:
            raise Trouble(f"{RECORDS} is not an array")
        elements = [(name, opened(element)) for name, element in elements if not find(element, EXCEPT)]
        usable = [(name, element) for name, element in elements if isinstance(element, (dict, list))]
        if elements and not usable:
            raise Trouble(f"{RECORDS} holds no records")
        for name, element in usable:
            records.append(row_of(element) if isinstance(element, list) else unwrapped(name, element))
            answer.last = element
    return records


def unwrapped(name, wrapper):
    """The inner record, with what its wrapper knows about it besides."""
    inner = first(wrapper, UNWRAP)
    record = dict(inner) if isinstance(inner, dict) else {}
    for key, value in wrapper.items():
        about_search = key != "_id" and re.match(r"_|(cursor|sort|score|highlights?|kind)$|text_match", key)
        leads_in = (UNWRAP + ".").startswith((f"$.{key}.", f"$[{json.dumps(key)}]."))
        if not (isinstance(inner, dict) and (about_search or leads_in)):
            record.setdefault(key, value)
    if name and name not in map(as_text, record.values()):
        record.setdefault("id", name)
    return record


def row_of(cells):
    """Names the cells of a row. A cell that holds markup gives its text."""
    record = {}
    for i, cell in enumerate(cells):
        name = "".join(COLUMNS[i:i + 1]) or f"column_{i + 1}"
        record[name] = cell
        if BASE and isinstance(cell, str) and cell.startswith("<") and cell.endswith(">"):
            page = Page(cell, BASE)
            record[name] = page.root.text()
            for link in page.select("a[href]")[:1]:
                record[name + "_url"] = page.resolve(link.attrs["href"])
    return record
