-- Times are milliseconds since 1970.

-- The tables may change from release to release. The views at the end do not; see docs/records.md.

{{if .Postgres -}}
-- jsonb has no NUL, no half of a surrogate pair and no number beyond 131,072 digits, and a site's JSON may have any.
CREATE FUNCTION lenient_jsonb(written TEXT) RETURNS JSONB LANGUAGE plpgsql IMMUTABLE STRICT AS $$
BEGIN
    RETURN written::jsonb;
EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
    BEGIN
        RETURN regexp_replace(written,
            '(?<=(?:^|[^\\])(?:\\\\)*)\\u(?:0000|d[89ab]..(?!\\ud[c-f])|(?<!\\ud[89ab]..\\u)d[c-f]..)', '\\ufffd', 'gi')::jsonb;
    EXCEPTION WHEN data_exception OR program_limit_exceeded THEN
        RETURN to_jsonb(written);
    END;
END $$;
{{- end}}

CREATE TABLE sites (
    site          {{.Key}} PRIMARY KEY,
    judged_run    BIGINT NOT NULL,           -- the latest that came before the gate
    published_run BIGINT NOT NULL DEFAULT 0, -- and the latest that passed it
    published_at  BIGINT NOT NULL DEFAULT 0,
    columns       TEXT NOT NULL DEFAULT '[]', -- the profile's fields at that time, as JSON
    stored        BIGINT NOT NULL DEFAULT 0,  -- records that are not gone
    unwritten     TEXT                        -- why the profile's output could not be written: '' if it was, NULL until it is tried
);

-- How each run has ended. Its whole report is in the queue.
CREATE TABLE results (
    site      {{.Key}} NOT NULL,
    run       BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    verdict   TEXT NOT NULL,
    success   BOOLEAN NOT NULL,
    pages     BIGINT NOT NULL,
    extracted BIGINT NOT NULL,
    rejected  BIGINT NOT NULL,
    loaded    BIGINT NOT NULL,
    stored    BIGINT NOT NULL,
    PRIMARY KEY (site, run)
);

-- The start addresses of each site, with the plan that last read them.
CREATE TABLE lists (
    id      {{.Serial}},
    site    {{.Key}} NOT NULL,
    address TEXT NOT NULL,
    public  TEXT NOT NULL,    -- the address without its secrets
    digest  TEXT NOT NULL,    -- of the address, which may be too long for an index
    number  INTEGER NOT NULL, -- its place among the site's addresses
    plan    TEXT,
    size    BIGINT NOT NULL DEFAULT 0, -- its records, as the gate remembers them
    known   TEXT,                      -- its first records, behind which no run has left a gap
    UNIQUE (site, digest)
);
CREATE UNIQUE INDEX lists_in_order ON lists (site, number, id);

CREATE TABLE records (
    site        {{.Key}} NOT NULL,
    key         {{.Key}} NOT NULL,
    list        BIGINT NOT NULL REFERENCES lists,
    position    BIGINT NOT NULL, -- in its list, when it was last seen; only the order counts
    fields      TEXT NOT NULL,   -- a JSON object
    {{- if .Postgres}}
    -- The same, to be queried and indexed. jsonb keeps neither the order of keys nor the spelling of numbers, and exports do.
    document    JSONB GENERATED ALWAYS AS (lenient_jsonb(fields)) STORED,
    {{- end}}
    first_seen  BIGINT NOT NULL,
    last_seen   BIGINT NOT NULL, -- unless last_run says that it is sites.published_at
    first_run   BIGINT NOT NULL,
    last_run    BIGINT NOT NULL, -- or 10^18 for the site's latest published run, so that a run need not write what has not changed
    written_run BIGINT NOT NULL,
    content     BIGINT NOT NULL, -- a hash of list, fields and detailed; 0 if the record must be written again
    rejected    BOOLEAN NOT NULL DEFAULT FALSE, -- by last_run, so that fields are those of an earlier run
    shared      BOOLEAN NOT NULL DEFAULT FALSE, -- with another list, so that its own cannot tell that it is gone
    gone_at     BIGINT,          -- when a complete reading first lacked it
    detailed    TEXT,            -- stands for what the record was when its own page was last read
    replaced    TEXT,            -- within a publication: the fields that it had before
    PRIMARY KEY (site, key)
);
CREATE INDEX records_replaced ON records (site, key) WHERE replaced IS NOT NULL;
CREATE INDEX records_in_order ON records (site, list, last_run DESC, position);

-- What has happened to a record since it was first seen.
CREATE TABLE changes (
    id        {{.Serial}},
    site      {{.Key}} NOT NULL,
    key       {{.Key}} NOT NULL,
    run       BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    change    TEXT NOT NULL CHECK (change IN ('changed', 'gone', 'back')),
    field     {{.Key}},
    old_value TEXT, -- as JSON
    new_value TEXT
);
CREATE INDEX changes_by_record ON changes (site, key);
CREATE INDEX changes_by_run ON changes (site, run);

CREATE TABLE rejects (
    id      {{.Serial}},
    site    {{.Key}} NOT NULL,
    run     BIGINT NOT NULL,
    key     {{.Key}} NOT NULL,
    at      BIGINT NOT NULL,
    address TEXT NOT NULL,
    public  TEXT NOT NULL,
    fields  TEXT NOT NULL,
    reason  TEXT NOT NULL,
    raw     TEXT NOT NULL, -- the card's HTML, or the API's object
    UNIQUE (site, run, key)
);

-- What runs that were not complete last saw.
CREATE TABLE evidence (
    site    {{.Key}} NOT NULL,
    run     BIGINT NOT NULL,
    name    TEXT NOT NULL,
    at      BIGINT NOT NULL,
    content {{.Bytes}} NOT NULL,
    PRIMARY KEY (site, run, name)
);

-- The first time of each site's schedule for which no run has started.
CREATE TABLE schedules (
    site      {{.Key}} PRIMARY KEY,
    schedule  TEXT NOT NULL,
    due_at    BIGINT NOT NULL,
    missed_at BIGINT NOT NULL DEFAULT 0 -- the latest due_at that was reported as missed
);

-- Alerts that are still to be sent.
CREATE TABLE alerts (
    id        {{.Serial}},
    site      {{.Key}} NOT NULL,
    webhook   TEXT NOT NULL, -- a hash, as its address is a secret
    alert     TEXT NOT NULL, -- as JSON
    raised_at BIGINT NOT NULL,
    tries     INTEGER NOT NULL DEFAULT 0,
    next_at   BIGINT NOT NULL
);

CREATE TABLE pace (
    host       TEXT PRIMARY KEY,
    last_at    BIGINT NOT NULL,
    held_until BIGINT NOT NULL,
    slowed_by  BIGINT NOT NULL
);

CREATE VIEW all_records AS
SELECT records.site, key, address AS url, {{if .Postgres}}document AS {{end}}fields,
    {{.Time "first_seen"}} AS first_seen,
    {{.Time "CASE WHEN last_run = 1000000000000000000 THEN published_at ELSE last_seen END"}} AS last_seen,
    {{.Time "gone_at"}} AS gone_at
FROM records JOIN lists ON lists.id = list JOIN sites ON sites.site = records.site;

CREATE VIEW current_records AS
SELECT site, key, url, fields, first_seen, last_seen FROM all_records WHERE gone_at IS NULL;

CREATE VIEW record_history AS
SELECT site, key, run, {{.Time "at"}} AS time, change, field,
    {{if .Postgres}}lenient_jsonb(old_value) AS old, lenient_jsonb(new_value) AS new{{else}}old_value ->> '$' AS old, new_value ->> '$' AS new{{end}}
FROM (
    SELECT site, key, first_run AS run, first_seen AS at, 'new' AS change, NULL AS field, NULL AS old_value, NULL AS new_value FROM records
    UNION ALL
    SELECT site, key, run, at, change, field, old_value, new_value FROM changes
) AS events;

CREATE VIEW rejected_records AS
SELECT site, key, run, {{.Time "at"}} AS time, address AS url, {{if .Postgres}}lenient_jsonb(fields) AS {{end}}fields, reason, raw
FROM rejects;
