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
