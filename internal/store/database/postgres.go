package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
)

// MaxOutage is how long to keep reconnecting to a PostgreSQL server that has answered before.
const MaxOutage = 2 * time.Minute

const (
	reconnectPause         = 500 * time.Millisecond
	maxPostgresConnections = 8 // for each pool; many processes may share a server, which allows 100 by default
)

// IsPostgres reports whether a database's name is the address of a PostgreSQL server.
func IsPostgres(name string) bool {
	return strings.HasPrefix(name, "postgres:") || strings.HasPrefix(name, "postgresql:")
}

func connectPostgres(address string) (*sql.DB, error) {
	config, settings, err := parseAddress(address)
	if err != nil {
		return nil, err
	}
	// The timeout frees the locks of a process that froze in a transaction, so that another can take over.
	settings["idle_in_transaction_session_timeout"] = "10s"
	settings["default_transaction_isolation"] = "read committed"
	configureSession := stdlib.OptionAfterConnect(func(ctx context.Context, c *pgx.Conn) error {
		for name, value := range settings {
			if _, err := c.Exec(ctx, `SELECT set_config($1, $2, false)`, pgx.QueryExecModeExec, name, value); err != nil {
				return errors.Join(err, c.Close(ctx))
			}
		}
		return nil
	})
	db := sql.OpenDB(&retryingConnector{Connector: stdlib.GetConnector(*config, configureSession)})
	db.SetMaxOpenConns(maxPostgresConnections)
	db.SetMaxIdleConns(maxPostgresConnections)
	db.SetConnMaxIdleTime(time.Minute)
	return db, nil
}

func openPostgres(ctx context.Context, address string) (*sql.DB, error) {
	db, err := connectPostgres(address)
	if err != nil {
		return nil, err
	}
	var encoding string
	if err = db.QueryRowContext(ctx, `SHOW server_encoding`).Scan(&encoding); err == nil && encoding != "UTF8" {
		err = hint.Wrap(fmt.Errorf("the database %s has the encoding %s", redactedName(address), encoding), "create one with ENCODING 'UTF8'")
	} else if err == nil {
		err = migrate.Apply(ctx, db, tablesOwner, migrations)
	}
	if err != nil {
		return nil, errors.Join(Explain(address, err), db.Close())
	}
	return db, nil
}

// A retryingConnector retries for up to [MaxOutage] if the server has answered before, since it may only be restarting.
// The first connection is tried once, so that a wrong address fails quickly.
type retryingConnector struct {
	driver.Connector
	hasConnected atomic.Bool
}

func (c *retryingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	for deadline := time.Now().Add(MaxOutage); ; {
		conn, err := c.Connector.Connect(ctx)
		if err == nil {
			c.hasConnected.Store(true)
			return sanitizingConn{conn.(*stdlib.Conn)}, nil
		}
		if !c.hasConnected.Load() || !IsTransient(err) || time.Now().After(deadline) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(reconnectPause):
		}
	}
}

// A sanitizingConn replaces NUL and invalid UTF-8 in string arguments. A site may send either, and PostgreSQL refuses
// both.
type sanitizingConn struct{ *stdlib.Conn }

func (sanitizingConn) CheckNamedValue(argument *driver.NamedValue) (err error) {
	argument.Value, err = driver.DefaultParameterConverter.ConvertValue(argument.Value)
	if text, isText := argument.Value.(string); isText {
		argument.Value = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
	}
	return err
}

// transientCodes are prefixes of PostgreSQL's SQLSTATE codes.
var transientCodes = []string{
	"08",    // connection exception
	"40",    // transaction rollback
	"57P",   // the server is stopping or starting
	"53300", // too many connections
	"25P03", // idle in a transaction for too long
}

// IsTransient reports whether an error only means that the connection or the transaction was lost, so that a retry may
// work. A commit that fails in this way may or may not have taken effect.
func IsTransient(err error) bool {
	if serverErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		return slices.ContainsFunc(transientCodes, func(prefix string) bool { return strings.HasPrefix(serverErr.Code, prefix) })
	}
	_, isNetwork := errors.AsType[*net.OpError](err)
	_, isConnecting := errors.AsType[*pgconn.ConnectError](err)
	isClosed := errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
	return isNetwork || isConnecting || isClosed
}

// redactedName returns a database's name without its credentials, for use in messages.
func redactedName(name string) string {
	if !strings.Contains(name, "://") {
		return name
	}
	parsed, err := url.Parse(name)
	if err != nil {
		return "at that address"
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

func postgresProblem(err error) (problem, advice string) {
	var code string
	if serverErr, ok := errors.AsType[*pgconn.PgError](err); ok {
		code = serverErr.Code
	}
	switch {
	case strings.HasPrefix(code, "28"):
		return "refuses the login", "check the user and the password in " + hint.DB + " or PGPASSWORD, and the server's pg_hba.conf"
	case code == "3D000":
		return "does not exist", "create it, as with createdb; pagedrain makes its own tables"
	case code == "42P07":
		return "has another program's table of the same name", "give pagedrain a database of its own, or a schema with ?search_path=NAME"
	case code == "42501" || code == "3F000" || code == "25006": // no privilege, no schema, a read-only replica
		return "cannot be written", "name the primary server, and a user who may create tables in the schema"
	case code == "42704" || code == "08P01" && strings.Contains(err.Error(), "startup parameter"): // from PostgreSQL; from PgBouncer
		return "refuses a parameter of the address", "correct or remove it in " + hint.DB + " or PGOPTIONS; through a pooler, name a schema with ?search_path=NAME, and set the rest with ALTER ROLE"
	case code == "53100":
		return "is full", "make room, and " + hint.RunAgain + ": it goes on from the last batch"
	case IsTransient(err):
		return "cannot be reached", "check the host and the port in " + hint.DB + ", and that the server is running"
	}
	return "", ""
}
