class Trouble(Exception):
    """Why the list cannot be read on."""

    def __init__(self, reason, status=0):
        super().__init__(reason)
        self.status = status


def say(message):
    print("".join(c if c.isprintable() else "?" for c in message), file=sys.stderr)


class Tally:
    """Prints each record once, and keeps what the site says about the length of its list."""

    def __init__(self):
        self.seen = set()
        self.printed = self.total = self.pages = self.largest = 0

    def add(self, answer):
        keys = [key_of(record) for record in answer.records]
        fresh = [record for key, record in zip(keys, answer.records) if key not in self.seen]
        for record in fresh:
            print(to_json(record))
        sys.stdout.flush()
        self.seen.update(keys)
        self.printed += len(fresh)
        self.largest = max(self.largest, len(keys))
        self.total = max(self.total, count(answer.value(TOTAL)))
        self.pages = count(answer.value(PAGES)) or self.pages
        return len(fresh)

    def met(self):
        return 0 < self.total <= self.printed


def key_of(record):
    key = tuple(as_text(first(record, path)) for path in KEY)
    return key if key and key[0] else to_json(record)


def count(text):
    text = text.rpartition("/")[2]  # as in "items 0-19/493"
    return int(text) if text.isdecimal() else 0


def drain(tally):
    """Reads the list to its end, and returns the number of batches. An error is never the end."""
    client, batch, offset, carried = Client(), 0, 0, []
    visited, barren, promised = set(), 0, False
    cursor = not COUNTED and any(not carry.source.startswith(("last", "html.next", "href.")) for carry in CARRIED)
    while batch < 100_000:
        try:
            answer = client.ask(*request_for(batch, offset, carried))
        except Trouble as trouble:
            past_end = trouble.status in (404, 410) and COUNTED or trouble.status in (400, 404, 416, 422) and barren > 0
            if tally.met() or batch > 0 and past_end and not promised:
                return batch
            raise
        fresh, came, more = tally.add(answer), len(answer.records), answer.more()
        if not PROVED and batch == 1 and came and not fresh and not tally.met():
            raise Trouble("the second batch repeats the first, so the requests may not page")
        batch, barren = batch + 1, 0 if fresh else barren + 1
        offset += came if came and not 0 < SIZE < came else SIZE
        carried = [answer.take(carry) for carry in CARRIED]
        insists = more and not tally.met()
        promised = insists or cursor and not tally.met()
        if more is False:
            return batch
        if not PAGED or not all(carried):
            lost = came and any(carry.source.startswith("last") and not value for carry, value in zip(CARRIED, carried))
            if insists or lost and not tally.met():
                raise Trouble("the list goes on, and the answer gives no way to the next batch")
            return batch
        if not COUNTED and tuple(carried) in visited:
            if insists or promised and came == tally.largest:
                raise Trouble("the site leads back to a batch that was read before")
            return batch
        visited.add(tuple(carried))
        if barren and tally.met() or barren >= 3 and not promised:
            return batch
        if barren >= 50:
            raise Trouble("the site says that there is more, and sends nothing new")
    raise Trouble("the list did not end within 100,000 batches")


def main():
    tally = Tally()
    try:
        batches = drain(tally)
        if tally.printed < (tally.total or STATED):
            raise Trouble(f"the site {'says' if tally.total else 'said'} that it has {tally.total or STATED}")
        if batches < tally.pages:
            raise Trouble(f"the site says that it has {tally.pages} pages, and gave {batches}")
        if GAP and not tally.met():
            raise Trouble(GAP)
        if SHORTFALL:
            raise Trouble(SHORTFALL)
        if not tally.printed:
            raise Trouble("the list is empty")
    except Trouble as trouble:
        say(f"incomplete after {tally.printed} records: {trouble}")
        sys.exit(3 if tally.printed else 1)
    except BrokenPipeError:  # whoever read the records has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        sys.exit(130)
    else:
        say(f"{tally.printed} records in {batches} batches")
