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

// MaxOutage is how long PostgreSQL is waited for, once it has been reached.
const MaxOutage = 2 * time.Minute

// IsPostgres reports whether a database's name is the address of a PostgreSQL server.
func IsPostgres(name string) bool {
	return strings.HasPrefix(name, "postgres:") || strings.HasPrefix(name, "postgresql:")
}

func connectPostgres(address string) (*sql.DB, error) {
	config, err := pgx.ParseConfig(address)
	// Its error quotes the address. With a stray /, & or #, the password would be taken for the name of a host or database.
	if parsed, _ := url.Parse(address); err != nil || parsed == nil || strings.ContainsAny(parsed.Path+parsed.Fragment, "@=") || !strings.Contains(address, "://") {
		return nil, hint.Wrap(errors.New("the address of the database cannot be read, or a file that it names"),
			"write postgres://user:password@host:5432/name?sslmode=require; in the password, percent-encode @ / ? # and %, or set PGPASSWORD")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "pagedrain"
	}
	db := sql.OpenDB(&connector{Connector: stdlib.GetConnector(*config, stdlib.OptionAfterConnect(func(ctx context.Context, c *pgx.Conn) error {
		// A process that is frozen within a transaction must not keep its locks from the one that takes over.
		_, err := c.Exec(ctx, `SET idle_in_transaction_session_timeout = '10s'; SET default_transaction_isolation = 'read committed'`)
		return err
	}))})
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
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
		err = hint.Wrap(fmt.Errorf("the database %s has the encoding %s", shown(address), encoding), "create one with ENCODING 'UTF8'")
	} else if err == nil {
		err = migrate.Apply(ctx, db, "dataset", migrations)
	}
	if err != nil {
		return nil, errors.Join(Explain(address, err), db.Close())
	}
	return db, nil
}

// A connector waits for a server that has answered before, as it may only be restarting.
type connector struct {
	driver.Connector
	reached atomic.Bool
}

func (c *connector) Connect(ctx context.Context) (driver.Conn, error) {
	for deadline := time.Now().Add(MaxOutage); ; {
		conn, err := c.Connector.Connect(ctx)
		if err == nil {
			c.reached.Store(true)
			return textConn{conn.(*stdlib.Conn)}, nil
		} else if !c.reached.Load() || !IsTransient(err) || time.Now().After(deadline) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(500 * time.Millisecond):
		}
	}
}

// A textConn mends the texts that PostgreSQL would refuse: a site may send a NUL, or bytes that are no UTF-8.
type textConn struct{ *stdlib.Conn }

func (textConn) CheckNamedValue(argument *driver.NamedValue) (err error) {
	argument.Value, err = driver.DefaultParameterConverter.ConvertValue(argument.Value)
	if text, isText := argument.Value.(string); isText {
		argument.Value = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
	}
	return err
}

// IsTransient reports whether an error of the database only means that the connection or the transaction is gone,
// so that trying again may work. What was being committed may or may not have been.
func IsTransient(err error) bool {
	if refusal, is := errors.AsType[*pgconn.PgError](err); is {
		// A connection's failure, a transaction rolled back, a server stopping or starting, too many connections, an idle transaction.
		return slices.ContainsFunc([]string{"08", "40", "57P", "53300", "25P03"}, func(class string) bool { return strings.HasPrefix(refusal.Code, class) })
	}
	_, isNetwork := errors.AsType[*net.OpError](err)
	_, isConnecting := errors.AsType[*pgconn.ConnectError](err)
	return isNetwork || isConnecting || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// shown is a database's name without its password.
func shown(name string) string {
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
	if refusal, is := errors.AsType[*pgconn.PgError](err); is {
		code = refusal.Code
	}
	switch {
	case strings.HasPrefix(code, "28"):
		return "refuses the login", "check the user and the password in --db or PGPASSWORD, and the server's pg_hba.conf"
	case code == "3D000":
		return "does not exist", "create it, as with createdb; pagedrain makes its own tables"
	case code == "42P07":
		return "has another program's table of the same name", "give pagedrain a database of its own, or a schema with ?search_path=NAME"
	case code == "42501" || code == "3F000" || code == "25006":
		return "cannot be written", "name the primary server, and a user who may create tables in the schema"
	case code == "53100":
		return "is full", "make room, and run the same command again: it goes on from the last batch"
	case IsTransient(err):
		return "cannot be reached", "check the host and the port in --db, and that the server is running"
	}
	return "", ""
}
