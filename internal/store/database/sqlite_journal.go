package database

import (
	"modernc.org/libc"
	sqlite3 "modernc.org/sqlite/lib"
)

// A statement that writes several rows first copies each page that it changes to a journal of its own. By default that
// journal moves to a temporary file at 64 KiB, and stays there until the transaction ends. A higher limit spares those
// writes when stored records are updated. A site's first load of many records goes past this one too.
//
// The limit must stay below 128 KiB. SQLite moves the journal to the file in pieces of this size, and cannot write a
// larger piece: the statement would fail with "database or disk is full". With no limit, marking a large site's records
// as gone would hold them all in memory.
const maxStatementJournalInMemory = 127 << 10

// The setting is for the whole process, and SQLite takes it only before its first use. The driver has no option for it.
func init() {
	tls := libc.NewTLS()
	defer tls.Close()
	arguments := libc.NewVaList(int32(maxStatementJournalInMemory))
	defer libc.Xfree(tls, arguments)
	sqlite3.Xsqlite3_config(tls, sqlite3.SQLITE_CONFIG_STMTJRNL_SPILL, arguments) // a refusal only costs speed
}
