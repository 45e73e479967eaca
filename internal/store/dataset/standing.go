package dataset

import (
	"cmp"
	"context"
	"database/sql"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"
)

// Most records are the same from run to run, and writing them again would be most of a run's cost. So a record that
// the site's latest publication has seen does not say when that was: its last_run is still. It gets the run and the
// time when a publication comes that lacks it.
const (
	still    = "1000000000000000000"
	lastSeen = `CASE WHEN last_run = ` + still + ` THEN (SELECT published_at FROM sites WHERE site = $1) ELSE last_seen END`
)

// A standing record is one that the last publication has seen, by hashes of its key and of all that is written for it.
type standing struct {
	key, content uint64
	position     int64
	state        state
}

type state uint8

const (
	unseen  state = iota
	kept          // it is as it was, and has not been written
	written       // so its row tells that this run has seen it
)

// standings are sorted by key.
type standings []standing

var seed = maphash.MakeSeed()

// find guesses at the place, as hashes lie evenly. Halving would miss the processor's cache at every step.
func (s standings) find(key string) *standing {
	if len(s) == 0 {
		return nil
	}
	hash, at := maphash.String(seed, key), 0
	for range 3 {
		at = min(max(at+int((float64(hash)-float64(s[at].key))/(1<<64)*float64(len(s))), 0), len(s)-1)
	}
	for at > 0 && s[at].key > hash {
		at--
	}
	for at < len(s)-1 && s[at].key < hash {
		at++
	}
	if s[at].key != hash {
		return nil
	}
	return &s[at]
}

// contentOf is stored, and must stay the same from release to release, or one run writes every record.
func contentOf(list int64, fields, detailed string) uint64 {
	return xxhash.Sum64String(fields) ^ xxhash.Sum64String(strconv.FormatInt(list, 10)+" "+detailed)
}

func (p *Publication) recallStanding(ctx context.Context) error {
	p.standing = make(standings, 0, p.before.Stored)
	var key sql.RawBytes
	var content int64
	var r standing
	places := []any{&key, &content, &r.position}
	for _, err := range each(ctx, p.tx, func(rows *sql.Rows) (struct{}, error) { return struct{}{}, rows.Scan(places...) },
		`SELECT key, content, position FROM records WHERE site = $1 AND last_run = `+still, p.Site) {
		if err != nil {
			return err
		}
		r.key, r.content = maphash.Bytes(seed, key), uint64(content)
		p.standing, p.furthest = append(p.standing, r), max(p.furthest, r.position)
	}
	slices.SortFunc(p.standing, func(a, b standing) int { return cmp.Compare(a.key, b.key) })
	return nil
}

// place gives a record the next position in its list: the one that it has, if that is in order. Positions leave room
// between them, so that a record which comes in ahead does not move all the others.
func (p *Publication) place(was *standing) {
	const room, near = 1 << 20, 16 << 20
	if was != nil && was.state == unseen && was.position > p.position {
		// One from far behind has moved up, unless the next is from there too: then those in between have gone.
		fromThere := was.position > p.passed && was.position-p.passed <= near
		p.passed = was.position
		if fromThere || was.position-p.position <= near {
			p.position = was.position
			return
		}
	}
	if p.position < p.furthest {
		p.position++
	} else {
		p.position += room
	}
}

// claim is for a record that is about to be written. If this run has kept it, its row must first say so.
func (p *Publication) claim(ctx context.Context, key string, was *standing) (err error) {
	if was == nil {
		return nil
	} else if was.state == kept {
		err = p.exec(ctx, `UPDATE records SET written_run = $2 WHERE site = $1 AND key = $3`, key)
	}
	was.state = written
	return err
}

// lapse gives the standing records that this run has not seen the run and the time that last did.
func (p *Publication) lapse(ctx context.Context) error {
	const lapsing = `UPDATE records SET last_run = $3, last_seen = $4 WHERE site = $1 AND written_run <> $2 AND last_run = ` + still
	before := []any{p.before.PublishedRun, p.before.PublishedAt.UnixMilli()}
	switch has := func(s state) bool {
		return slices.ContainsFunc(p.standing, func(r standing) bool { return r.state == s })
	}; {
	case !has(unseen):
		return nil
	case !has(kept):
		return p.exec(ctx, lapsing, before...)
	}
	var keys []any
	for key, err := range each(ctx, p.tx, scanOne[string], `SELECT key FROM records WHERE site = $1 AND written_run <> $2 AND last_run = `+still, p.Site, p.Run) {
		if err != nil {
			return err
		} else if was := p.standing.find(key); was == nil || was.state != kept {
			keys = append(keys, key)
		}
	}
	for some := range slices.Chunk(keys, 200) {
		_, err := p.tx.ExecContext(ctx, `UPDATE records SET last_run = $2, last_seen = $3 WHERE site = $1 AND key IN (`+p.parameters(4, len(some))+`)`,
			slices.Concat([]any{p.Site}, before, some)...)
		if err != nil {
			return err
		}
	}
	return nil
}
