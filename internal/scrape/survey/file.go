package survey

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/pagedrain/pagedrain/netcapture"
)

// fileVersion is that of the form in which snapshots are saved.
const fileVersion = 1

// A file is a saved snapshot: JSON, with pages as text and the calls as HAR.
type file struct {
	Version    int             `json:"pagedrain_snapshot"`
	Address    string          `json:"address"`
	Served     *savedPage      `json:"served,omitempty"`
	NextPage   *savedPage      `json:"next_page,omitempty"`
	AtRest     []*savedPage    `json:"at_rest,omitempty"`
	AfterMoves []*savedPage    `json:"after_moves,omitempty"`
	Trace      *Trace          `json:"trace,omitempty"`
	Calls      json.RawMessage `json:"calls,omitempty"`
}

type savedPage struct {
	URL  string `json:"url"`
	HTML string `json:"html"`
}

// Save writes the snapshot. Its pages and cards go through scrub, which is to take out secrets. The calls are written
// as they are, so the caller must have redacted them.
func (s *Snapshot) Save(w io.Writer, scrub func(string) string) error {
	save := func(page *Page) *savedPage {
		if page == nil {
			return nil
		}
		return &savedPage{scrub(page.URL), scrub(page.Text())}
	}
	saved := file{Version: fileVersion, Address: scrub(s.Address), Served: save(s.Served), NextPage: save(s.NextPage)}
	for _, page := range s.AtRest {
		saved.AtRest = append(saved.AtRest, save(page))
	}
	for _, page := range s.AfterMoves {
		saved.AfterMoves = append(saved.AfterMoves, save(page))
	}
	if s.Trace != nil {
		saved.Trace = new(*s.Trace)
		saved.Trace.Frame, saved.Trace.Cards = scrub(s.Trace.Frame), nil
		for _, card := range s.Trace.Cards {
			card.Card, card.HTML, card.Base = scrub(card.Card), scrub(card.HTML), scrub(card.Base)
			saved.Trace.Cards = append(saved.Trace.Cards, card)
		}
	}
	if len(s.Calls) > 0 {
		var har bytes.Buffer
		if err := netcapture.WriteHAR(&har, s.Calls); err != nil {
			return err
		}
		saved.Calls = har.Bytes()
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	return encoder.Encode(saved)
}

// Load reads what [Snapshot.Save] has written.
func Load(text []byte) (_ *Snapshot, err error) {
	var saved file
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, fmt.Errorf("it is no snapshot: %w", err)
	}
	if saved.Version == 0 {
		return nil, errors.New("it is JSON, but no snapshot")
	}
	if saved.Version > fileVersion {
		return nil, errors.New("it was saved by a later version of pagedrain")
	}
	load := func(page *savedPage) *Page {
		if page == nil {
			return nil
		}
		loaded, problem := NewPage(page.URL, page.HTML)
		err = errors.Join(err, problem)
		return loaded
	}
	loadView := func(pages []*savedPage) (view View) {
		for _, page := range pages {
			if loaded := load(page); loaded != nil {
				view = append(view, loaded)
			}
		}
		return view
	}
	s := &Snapshot{
		Address: saved.Address, Served: load(saved.Served), NextPage: load(saved.NextPage),
		AtRest: loadView(saved.AtRest), AfterMoves: loadView(saved.AfterMoves), Trace: saved.Trace,
	}
	if err == nil && saved.Calls != nil {
		s.Calls, err = netcapture.ReadHAR(bytes.NewReader(saved.Calls))
	}
	return s, err
}
