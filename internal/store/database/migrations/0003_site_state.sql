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
