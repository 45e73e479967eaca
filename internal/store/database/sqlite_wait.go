package database

import (
	"context"
	"database/sql/driver"
	"os"
	"sync"
	"sync/atomic"
	"time"

	codes "modernc.org/sqlite/lib"
)

// SQLite has one writer at a time, and does not say who that is. Another program may hold the lock for ever, so a wait
// for it ends at the busy timeout. But pagedrain's own writer may need minutes to publish a large site, and is worth
// waiting for. So a long transaction keeps touching a heartbeat file beside the database, and other processes wait for
// as long as that file is fresh.
const (
	heartbeatSuffix   = "-writing"
	heartbeatInterval = time.Second
	// A writer that has missed its heartbeats for this long is frozen or dead, and not merely short of CPU.
	maxHeartbeatAge = time.Minute
	// A transaction that begins no statement for this long is stuck, and stops its heartbeat. The slowest statements
	// take some seconds for a million records.
	maxStatementGap = 10 * time.Minute
)

// A waitingConnector makes connections that wait for pagedrain's other writers, and ask those to wait in turn.
type waitingConnector struct {
	driver.Connector
	heartbeatPath string
}

func (c waitingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := waitForWriter(c.heartbeatPath, func() (driver.Conn, error) { return c.Connector.Connect(ctx) })
	if err != nil {
		return nil, err
	}
	return &waitingConn{sqliteConn: conn.(sqliteConn), heartbeatPath: c.heartbeatPath}, nil
}

// sqliteConn has the methods of the driver's connection that database/sql uses.
type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type waitingConn struct {
	sqliteConn
	heartbeatPath string
	inTransaction bool
	statements    atomic.Int64 // counts those begun in transactions, as a sign of progress
}

func (c *waitingConn) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := waitForWriter(c.heartbeatPath, func() (driver.Tx, error) { return c.sqliteConn.BeginTx(ctx, options) })
	if err != nil {
		return nil, err
	}
	c.inTransaction = true
	ended := make(chan struct{})
	var beating sync.WaitGroup
	beating.Go(func() { c.beatUntil(ended) })
	return beatingTx{tx, func() {
		close(ended)
		beating.Wait()
		c.inTransaction = false
	}}, nil
}

func (c *waitingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	return runStatement(c, func() (driver.Result, error) { return c.sqliteConn.ExecContext(ctx, query, args) })
}

func (c *waitingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	return runStatement(c, func() (driver.Rows, error) { return c.sqliteConn.QueryContext(ctx, query, args) })
}

func runStatement[T any](c *waitingConn, statement func() (T, error)) (T, error) {
	if !c.inTransaction {
		return waitForWriter(c.heartbeatPath, statement)
	}
	c.statements.Add(1)
	return statement() // a transaction has the lock from its start
}

// waitForWriter repeats an attempt that finds the database locked, for as long as a writer's heartbeat is fresh. Each
// attempt lasts for the busy timeout, or until its context ends.
func waitForWriter[T any](heartbeatPath string, attempt func() (T, error)) (T, error) {
	for {
		wasFresh := isFresh(heartbeatPath) // the writer may finish just after the attempt has given up
		result, err := attempt()
		if sqliteCode(err) != codes.SQLITE_BUSY || !wasFresh && !isFresh(heartbeatPath) {
			return result, err
		}
	}
}

func isFresh(heartbeatPath string) bool {
	info, err := os.Stat(heartbeatPath)
	return err == nil && time.Since(info.ModTime()).Abs() < maxHeartbeatAge
}

// beatUntil keeps the heartbeat file fresh while the transaction makes progress, and removes the file at the end. A
// transaction that ends before the first beat makes no file. If the file cannot be written, others only wait less long.
func (c *waitingConn) beatUntil(ended <-chan struct{}) {
	ticker := time.NewTicker(heartbeatInterval)
	defer ticker.Stop()
	statements, progressAt, hasFile := c.statements.Load(), time.Now(), false
	for {
		select {
		case <-ended:
			if hasFile {
				_ = os.Remove(c.heartbeatPath)
			}
			return
		case <-ticker.C:
		}
		if latest := c.statements.Load(); latest != statements {
			statements, progressAt = latest, time.Now()
		}
		if time.Since(progressAt) < maxStatementGap {
			_ = os.WriteFile(c.heartbeatPath, []byte("pagedrain is writing to the database\n"), 0o600)
			hasFile = true
		}
	}
}

// A beatingTx is a transaction whose heartbeat stops when it ends.
type beatingTx struct {
	driver.Tx
	stopHeartbeat func()
}

func (tx beatingTx) Commit() error {
	defer tx.stopHeartbeat()
	return tx.Tx.Commit()
}

func (tx beatingTx) Rollback() error {
	defer tx.stopHeartbeat()
	return tx.Tx.Rollback()
}
