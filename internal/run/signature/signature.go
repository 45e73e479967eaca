// Package signature makes the fingerprints of a site's settings that are stored beside what those settings produced.
// A stored plan, frontier, detail page or interrupted run is used again only while its signature is unchanged.
// Start with [Of].
//
// Databases hold these values, so they must never change for the same settings. The hashed text is therefore spelled
// out here and in encoding.go, and does not follow the Go structs.
//
// To add a setting, add an ifSet member to plan, or to the function for its section in encoding.go. It then
// changes no signature while it is unset.
package signature

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/profile/span"
)

// Settings is all that decides what a run reads.
type Settings struct {
	Site     profile.Profile
	Mode     string            // as asked for, such as auto
	List     int               // the number of the page's list that was asked for, or 0
	Range    *span.Range       // the whole range of a split list, with "today" resolved
	Login    browser.Storage   // the login file, and the cookies of a Cookie header
	HasLogin bool              // the visitor may be more than a guest
	Headers  map[string]string // by canonical name, without Cookie
}

// Set holds the signatures of one site's settings.
type Set struct {
	Plan         string // covers how a list is read
	Frontier     string // covers what a record is made of
	DetailFields string // covers what is taken from a detail page; empty if the site has none
	Run          string // covers all that a run reads
}

// Of returns the signatures of the settings.
func Of(s Settings) Set {
	set := Set{Plan: s.plan()}
	set.Frontier = digest(set.Plan, detail(s.Site.Detail))
	if s.Site.Detail != nil {
		set.DetailFields = digest(each(s.Site.Detail.Fields, field), s.Site.Locale)
	}
	set.Run = s.run(set.Plan)
	return set
}

func (s Settings) plan() string {
	site := s.Site
	original := []any{site.Card, more(site.More), site.Key, api(site.API), each(site.Fields, field), site.Locale, each(site.Before, step), s.HasLogin}
	added := object{
		ifSet("list", s.List), ifSet("ignore_total", site.Total.Ignore), ifSet("total", site.Total.Selector),
		ifSet("alike", site.Alike),
	}
	return digest(extend(original, added)...)
}

// extend appends the added settings, unless all are unset. Even an empty object would change the stored signatures.
func extend(original []any, added object) []any {
	if len(added.written()) == 0 {
		return original
	}
	return append(original, added)
}

// run covers the login, so that a run is not resumed under another: what it has read may be a guest's list.
func (s Settings) run(plan string) string {
	site := s.Site
	return digest(plan, site.Lists(), wholeRange(s.Range), split(site.Split), detail(site.Detail), s.Mode, storage(s.Login), s.Headers)
}

// DetailStamp is stored with a record whose detail page has been read. It starts with DetailFields, and goes on with
// a fingerprint of the list's values whose change makes the page due again.
func (s Set) DetailStamp(watched []string) string { return s.DetailFields + digest(watched) }

// digest returns the first 8 bytes of the SHA-256 of a JSON array of the values, in hex.
func digest(values ...any) string {
	text, _ := json.Marshal(values) // plain data always encodes
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}
