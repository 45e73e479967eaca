-- The lasting states of a site that a receiver has been alerted to, so that it is not told again while they last.
CREATE TABLE alerted (
    site    {{.Key}} NOT NULL,
    webhook TEXT NOT NULL, -- as in the table alerts
    kind    TEXT NOT NULL, -- broken, doubt or bound
    name    TEXT NOT NULL,
    alert   BIGINT,        -- the alert that tells of it, until that is delivered
    PRIMARY KEY (site, webhook, kind, name)
);
CREATE INDEX alerted_undelivered ON alerted (alert) WHERE alert IS NOT NULL;
