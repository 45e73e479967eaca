def document_of(text, _content_type):
    """The JSON in a page's script elements, by element id, else by variable, else by type."""
    scripts, times = {}, {}

    def add(name, value):
        times[name] = times.get(name, 0) + 1
        scripts[name if times[name] == 1 else f"{name}-{times[name]}"] = value

    for script in Page(text, "").select("script"):
        source = "".join(script.children).strip()
        try:
            value = DECODER.decode(source)
        except ValueError:
            source = re.sub(r'JSON\.parse\(("(?:[^"\\]|\\.)*")\)', lambda call: as_text(first(opened(f"[{call[1]}]"), "$[0]")), source)
            for value, start in values_in(source):
                name = re.search(r"""([\w$]+)["'\]\s]*[=:(]\s*$""", source[max(0, start - 80):start])
                if name and value is not None:
                    add(name[1], value)
        else:
            add(script.attrs.get("id") or as_text(first(value, '$["@type"]')) or script.attrs.get("type") or "script", value)
    return {"html": text, "scripts": scripts}
