package profile

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
)

// This file and guard_secrets.go judge a profile from someone who may edit it, but who has no other access to the
// machine. They read the text as it is written. No variable is expanded and no login is opened until the text has passed,
// so neither a mistake nor the lack of one tells anything about a variable or a file.

// An editRule says how such a person may change a top-level key.
type editRule int

const (
	// keepOrRemove keys cannot be added or changed. It is the zero value, so a key that has no rule yet is safe.
	keepOrRemove editRule = iota
	// destination keys decide where requests go, or what is pressed. They are fixed while the requests carry a secret.
	destination
	// pagination is a destination only where it names something to click. Scrolling and following the site's own links
	// are free, as a secret goes only to its own origin.
	pagination
	// written keys name a path that is written to. A new value needs the consent of [Guard.CheckPath].
	written
	// free keys name no file and no address to which a secret could go.
	free
)

var editRules = map[string]editRule{
	"auth": keepOrRemove,

	"url": destination, "api": destination, "headers": destination, "proxy": destination,
	"before": destination, "split": destination,

	"more": pagination,

	"output": written, "files": written,

	"name": free, "card": free, "alike": free, "mode": free, "total": free, "key": free, "locale": free, "track": free,
	"gate": free, "logged_in": free, "stop_after_known": free, "delay": free, "robots": free,
	"schedule": free, "timezone": free, "paused": free, "notify": free,
	"fields": free, "detail": free, // but see writtenAddresses
}

// A Guard limits what a profile may be changed to.
type Guard struct {
	Stored      []byte // the file's present content, valid or not; nil for a new site
	Site        string // the name that the site must have, or "" for any
	SharedLogin bool   // the site gets a login even if its profile names none
	// CheckPath judges a new value of output or files. Its error becomes a mistake at that value.
	CheckPath func(key, path string) error
}

const editOnServer = "this can be changed only in the file itself, on the server"

// Parse is [Parse] for a text that is to replace the stored one. Its error is of type [Mistakes].
func (g Guard) Parse(path string, text []byte) (Profile, error) {
	if len(text) > MaxFileSize {
		return Profile{}, Mistakes{{Text: "the text is larger than a profile may be"}}
	}
	file := filepath.Base(path)
	r, root := readAsWritten(text)
	syntax := slices.Clone(r.problems)
	if root == nil {
		return Profile{}, mistakesIn(r.joinProblems(file))
	}
	r.problems = nil
	g.check(r, root)
	if len(r.problems) > 0 {
		if len(syntax) > 0 { // what YAML could not read only seems to have been changed
			r.problems = syntax
		}
		return Profile{}, mistakesIn(r.joinProblems(file))
	}
	p, err := Parse(path, text)
	if err != nil {
		return Profile{}, mistakesIn(err)
	}
	if g.Site != "" && p.Name != g.Site {
		r.reportAt(cmp.Or(root.child("name"), root).at,
			"this site is called %s, and its records are stored under that name; write name: %[1]s, or add another site", display(g.Site))
		return Profile{}, mistakesIn(r.joinProblems(file))
	}
	return p, nil
}

var topLevelKeys = namesOf(keysOf(reflect.TypeFor[Profile]()))

// readAsWritten returns a file's values with aliases and merges resolved, but not variables. root is nil if the file
// cannot be parsed. A misspelt top-level key is taken for the one that was meant, so that mending it is no change.
func readAsWritten(text []byte) (r *reader, root *node) {
	r = &reader{masked: map[position]bool{}, keepsVariables: true}
	defer stopAtTooManyMistakes()
	root = r.tree(text)
	for _, entry := range root.entries() {
		if meant := closestMatch(entry.key, topLevelKeys); !slices.Contains(topLevelKeys, entry.key) && meant != "" && root.child(meant) == nil {
			entry.key = meant
		}
	}
	return r, root
}

func (g Guard) check(r *reader, root *node) {
	defer stopAtTooManyMistakes()
	storedReader, stored := readAsWritten(g.Stored)
	r.checkVariables(root, storedReader.withVariables, stored)
	if len(r.problems) > 0 {
		return
	}
	secret := g.secretIn(root, stored, r.withVariables)
	for _, key := range topLevelKeys {
		value := root.child(key)
		switch rule := editRules[key]; {
		case rule == free || sameAsWritten(value, stored.child(key)):
		case rule == pagination:
			if secret != "" && value.child("click") != nil {
				r.reportKey(value, "%s decides what is clicked with %s, so %s", key, secret, editOnServer)
			}
		case rule == destination:
			if secret != "" {
				r.reportKey(cmp.Or(value, root), "%s decides where %s is sent, so %s", key, secret, editOnServer)
			}
		case value == nil:
		case rule == written && value.text == "": // it is no path, and Parse says what it is
		case rule == written:
			if err := g.CheckPath(key, value.text); err != nil {
				r.report(value, "%s", err)
			}
		default:
			r.reportKey(value, "%s gives access to the server's files, so %s", key, editOnServer)
		}
	}
	if secret != "" {
		r.checkWrittenAddresses(root, stored, secret)
	}
}

// sameAsWritten reports whether two values say the same, whatever their quotes, comments and order of keys.
// Either may be nil.
func sameAsWritten(a, b *node) bool {
	if a == nil || b == nil {
		return a == b
	}
	sameText := a.text == b.text && a.written == b.written && a.null == b.null && a.fromVariable == b.fromVariable
	if a.kind != b.kind || !sameText || len(a.children) != len(b.children) {
		return false
	}
	inB := make(map[string]*node, len(b.children))
	for _, child := range b.children {
		inB[child.key] = child
	}
	return !slices.ContainsFunc(a.children, func(child *node) bool { return !sameAsWritten(child, inB[child.key]) })
}
