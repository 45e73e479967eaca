// Package session stores the logins to the daemon's pages. Start with [Store.Begin].
//
// A session's id is random and is known only to the browser. The database has a hash of it that is keyed with the
// daemon's token, so a copy of the database lets nobody in, and a new token ends every session.
package session

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"time"
)

// Store holds the sessions of everyone who has logged in with one token.
type Store struct {
	DB, Reader *sql.DB // Reader is a read-only pool for the same database
	Token      string
}

// Begin starts a session and returns its id. It also deletes the sessions that have expired.
func (s Store) Begin(ctx context.Context, lifetime time.Duration) (id string, err error) {
	id, now := rand.Text(), time.Now()
	if _, err := s.DB.ExecContext(ctx, `DELETE FROM sessions WHERE expires_at <= $1`, now.UnixMilli()); err != nil {
		return "", err
	}
	_, err = s.DB.ExecContext(ctx, `INSERT INTO sessions (hash, expires_at) VALUES ($1, $2)`, s.hash(id), now.Add(lifetime).UnixMilli())
	return id, err
}

// IsOpen reports whether a session has begun, and has neither ended nor expired.
func (s Store) IsOpen(ctx context.Context, id string) (isOpen bool, err error) {
	err = s.Reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM sessions WHERE hash = $1 AND expires_at > $2)`, s.hash(id), time.Now().UnixMilli()).Scan(&isOpen)
	return isOpen, err
}

// End ends a session, if there is one with that id.
func (s Store) End(ctx context.Context, id string) error {
	_, err := s.DB.ExecContext(ctx, `DELETE FROM sessions WHERE hash = $1`, s.hash(id))
	return err
}

func (s Store) hash(id string) string {
	mac := hmac.New(sha256.New, []byte(s.Token))
	mac.Write([]byte(id))
	return hex.EncodeToString(mac.Sum(nil))
}
