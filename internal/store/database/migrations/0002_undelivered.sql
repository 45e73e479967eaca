-- The runs whose changes "run --only" has published, and not yet written to its output.
CREATE TABLE undelivered (
    site   {{.Key}} NOT NULL,
    change TEXT NOT NULL, -- new, changed or gone
    run    BIGINT NOT NULL,
    PRIMARY KEY (site, change, run)
);

-- With run and at in the index, a record's recent changes are found without reading its whole history.
DROP INDEX changes_by_record;
CREATE INDEX changes_by_record ON changes (site, key, run, at);

-- These tell whether a site is healthy without a look at its report. For an earlier run, only the report tells.
ALTER TABLE results ADD COLUMN cancelled BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE results ADD COLUMN may_have_doubts BOOLEAN NOT NULL DEFAULT TRUE;

-- This goes up whenever a site's records may change. The id of its latest run does not when that run is reprocessed.
ALTER TABLE sites ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- What a site's run is waiting for, while that takes long.
CREATE TABLE waits (
    site  {{.Key}} PRIMARY KEY,
    run   BIGINT NOT NULL,
    what  TEXT NOT NULL,
    since BIGINT NOT NULL,
    try   INTEGER NOT NULL
);

-- The logins to the daemon's pages.
CREATE TABLE sessions (
    hash       {{.Key}} PRIMARY KEY, -- of the cookie, keyed with the daemon's token
    expires_at BIGINT NOT NULL
);

{{if not .Postgres -}}
-- SQLite before 3.38 has no operator ->>, and refuses a whole database if one view uses it. json_extract gives the same values.
DROP VIEW record_history;
CREATE VIEW record_history AS
SELECT site, key, run, {{.Time "at"}} AS time, change, field, json_extract(old_value, '$') AS old, json_extract(new_value, '$') AS new
FROM (
    SELECT site, key, first_run AS run, first_seen AS at, 'new' AS change, NULL AS field, NULL AS old_value, NULL AS new_value FROM records
    UNION ALL
    SELECT site, key, run, at, change, field, old_value, new_value FROM changes
) AS events;
{{- end}}
