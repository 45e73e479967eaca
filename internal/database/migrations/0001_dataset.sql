-- Times are milliseconds since 1970.

-- The start addresses of each site, with the plan that last read them.
CREATE TABLE lists (
    id      INTEGER PRIMARY KEY,
    site    TEXT NOT NULL,
    address TEXT NOT NULL,
    number  INTEGER NOT NULL, -- its place among the site's addresses
    plan    TEXT,
    UNIQUE (site, address)
);

CREATE TABLE records (
    site       TEXT NOT NULL,
    key        TEXT NOT NULL,
    list       BIGINT NOT NULL REFERENCES lists,
    position   BIGINT NOT NULL, -- in its list, when it was last seen
    fields     TEXT NOT NULL,   -- a JSON object
    first_seen BIGINT NOT NULL,
    last_seen  BIGINT NOT NULL,
    last_run   BIGINT NOT NULL,
    gone_at    BIGINT,          -- when a complete reading first lacked it
    PRIMARY KEY (site, key)
);

-- What the latest run of a site that was not complete last saw.
CREATE TABLE evidence (
    site    TEXT NOT NULL,
    run     BIGINT NOT NULL,
    name    TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (site, run, name)
);

CREATE TABLE pace (
    host       TEXT PRIMARY KEY,
    last_at    BIGINT NOT NULL,
    held_until BIGINT NOT NULL,
    slowed_by  BIGINT NOT NULL
);
