def to_bytes(text):
    return text.encode("utf-8", "surrogateescape")


def in_json(text):
    return re.sub(r"[\x7f-\x9f]", lambda control: f"\\u{ord(control[0]):04x}", json.dumps(text, ensure_ascii=False)[1:-1])


def json_value(text):
    """A number, array or object as it is, and any other text as a JSON string."""
    try:
        bare = not isinstance(json.loads(text), str)
    except ValueError:
        bare = False
    return text if bare else f'"{in_json(text)}"'


class Client:
    """Sends requests at a polite pace, and tries again when one fails."""

    def __init__(self):
        self.session, self.ready, self.hosts = requests.Session(), 0, set()
        # Some servers insist on the browser's own escaping, which urllib3 would tidy.
        requests.packages.urllib3.connectionpool._encode_target = lambda target: target
        for name, value in SESSION.items():
            if value == PLACEHOLDER:
                say(f"{name} is not filled in; trying without it")

    def ask(self, url, headers, body):
        tries = 0
        while True:
            try:
                return Answer(self.send(url, headers, body))
            except requests.RequestException as error:
                trouble = Trouble(f"the request to {urlsplit(url).hostname} failed: {type(error).__name__}")
            except Trouble as error:
                trouble = error
            tries += 1
            if tries >= (10 if trouble.status == 429 else 3) or 300 <= trouble.status < 500 and trouble.status not in (408, 429):
                raise trouble
            self.ready = max(self.ready, time.monotonic() + max(DELAY, 0.1) * 2 ** min(tries, 5))

    def send(self, url, headers, body):
        if self.hosts and urlsplit(url)[:2] not in self.hosts:  # it would get the session too
            raise Trouble(f"the next batch is on another host, {urlsplit(url).netloc}", 300)
        headers = {name: value for name, value in headers.items() if value != PLACEHOLDER}
        if "Cookie" in headers:  # the site may have replaced some
            cookies = dict(pair.strip().partition("=")[::2] for pair in headers["Cookie"].split(";"))
            headers["Cookie"] = "; ".join(map("=".join, {**cookies, **self.session.cookies.get_dict()}.items()))
        headers = {name: to_bytes(value.strip()) for name, value in headers.items()}
        request = self.session.prepare_request(requests.Request(METHOD, url, headers, data=to_bytes(body)))
        request.url = re.sub(r"[^!-~]", lambda found: quote(to_bytes(found[0])), url.partition("#")[0])
        settings = self.session.merge_environment_settings(url, {}, None, None, None)
        time.sleep(max(0, self.ready - time.monotonic()))
        self.ready = time.monotonic() + DELAY
        response = self.session.send(request, timeout=60, allow_redirects=not SESSION, **settings)
        self.hosts |= {urlsplit(url)[:2], urlsplit(response.url)[:2]}
        wait = response.headers.get("Retry-After", "")
        if wait.isdecimal():
            self.ready = max(self.ready, time.monotonic() + min(int(wait), 3600))
        if response.status_code // 100 != 2:
            advice = "; fill in a fresh SESSION" if SESSION and response.status_code in (401, 403, 419) else ""
            raise Trouble(f"{urlsplit(url).path} answered {response.status_code}{advice}", response.status_code)
        return response
