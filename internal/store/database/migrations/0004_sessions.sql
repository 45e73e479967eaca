-- The logins to the daemon's pages.
CREATE TABLE sessions (
    hash       {{.Key}} PRIMARY KEY, -- of the cookie, keyed with the daemon's token
    expires_at BIGINT NOT NULL
);
