package secret

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// A Credential is a secret that a profile takes from the environment, such as the key in ?api_key=${KEY}.
type Credential struct {
	Name      string // what stands for the value when it is masked; as a rule, the variable's name
	Value     string
	Parameter string // the query parameter that holds the value, or ""
	Site      string // the registrable domain that the profile sends it to
}

// Placeholder returns the text that stands for the value, such as ${KEY}.
func (c Credential) Placeholder() string { return "${" + c.Name + "}" }

// isDistinctive reports whether the value is unlikely to occur in a text by chance, as a word or a number would.
func (c Credential) isDistinctive() bool {
	const minMixedLength, longerThanWords = 8, 20
	isNumber := strings.Trim(c.Value, "0123456789.") == ""
	isWord := !strings.ContainsFunc(c.Value, func(r rune) bool { return !unicode.IsLetter(r) })
	return !isNumber && (len(c.Value) >= longerThanWords || len(c.Value) >= minMixedLength && !isWord)
}

// A Spelling is one way in which a credential may be written, with the text that masks it.
type Spelling struct{ Plain, Masked string }

// spellings returns the forms that the value takes in addresses and in JSON. A value that is not distinctive is masked
// only after its parameter's name, so that the key 1234 leaves the price 1234 alone.
func (c Credential) spellings() []Spelling {
	plain, masked := c.Value, c.Placeholder()
	switch {
	case c.isDistinctive():
	case c.Parameter == "" || c.Value == "":
		return nil
	default:
		plain, masked = c.Parameter+"="+plain, c.Parameter+"="+masked
	}
	all := []Spelling{{plain, masked}}
	// An escaped value gets a placeholder that is escaped alike, so that revealing gives the same spelling back.
	escapeTwice := func(text string) string { return url.QueryEscape(url.QueryEscape(text)) }
	for _, escape := range []func(string) string{url.QueryEscape, url.PathEscape, escapeTwice} {
		all = append(all, Spelling{escape(plain), escape(masked)})
	}
	decoded, _ := url.PathUnescape(plain)
	for _, equivalent := range []string{cmp.Or(decoded, plain), inJSON(plain), strings.ReplaceAll(plain, "/", `\/`)} {
		all = append(all, Spelling{equivalent, masked})
	}
	return all
}

func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted[1 : len(quoted)-1])
}

// A Mask replaces credentials by their placeholders in what is to be stored or shown. Unlike a [Scrubber], it can put
// today's values back, so that a stored plan or next link works again. The zero value changes nothing.
type Mask struct {
	credentials        []Credential
	spellings          []Spelling
	hide               *strings.Replacer
	reveal, revealJSON *strings.Replacer
}

// NewMask returns the mask for some credentials. Of two with the same value, the first gives the placeholder.
func NewMask(credentials ...Credential) Mask {
	m := Mask{credentials: credentials}
	var hide, reveal, revealJSON []string
	for _, c := range credentials {
		for _, s := range c.spellings() {
			reveal, revealJSON = append(reveal, s.Masked, s.Plain), append(revealJSON, s.Masked, inJSON(s.Plain))
			if !slices.ContainsFunc(m.spellings, func(earlier Spelling) bool { return earlier.Plain == s.Plain }) {
				m.spellings = append(m.spellings, s)
			}
		}
	}
	// One value may begin with another, so the longest is tried first.
	slices.SortStableFunc(m.spellings, func(a, b Spelling) int { return len(b.Plain) - len(a.Plain) })
	for _, s := range m.spellings {
		hide = append(hide, s.Plain, s.Masked)
	}
	m.hide, m.reveal, m.revealJSON = strings.NewReplacer(hide...), strings.NewReplacer(reveal...), strings.NewReplacer(revealJSON...)
	return m
}

// IsEmpty reports whether the mask has nothing to hide.
func (m Mask) IsEmpty() bool { return len(m.spellings) == 0 }

// Spellings returns the replacements that [Mask.Hide] makes, in the order in which they are tried.
func (m Mask) Spellings() []Spelling { return m.spellings }

// Hide returns a text, which may be JSON, with placeholders for the credentials.
func (m Mask) Hide(text string) string {
	if m.IsEmpty() {
		return text
	}
	return m.hide.Replace(text)
}

// Reveal undoes [Mask.Hide] for a text that is not JSON.
func (m Mask) Reveal(text string) string {
	if m.IsEmpty() {
		return text
	}
	return m.reveal.Replace(text)
}

// HideJSON is [Mask.Hide] for encoded JSON. Nil stays nil.
func (m Mask) HideJSON(text []byte) []byte {
	if m.IsEmpty() || text == nil {
		return text
	}
	return []byte(m.hide.Replace(string(text)))
}

// RevealJSON undoes [Mask.HideJSON].
func (m Mask) RevealJSON(text []byte) []byte {
	if m.IsEmpty() || text == nil {
		return text
	}
	return []byte(m.revealJSON.Replace(string(text)))
}

// RevealLink is [Mask.Reveal] for a record's link that is about to be requested. It fills in only the credentials of
// the link's own site, because anyone who can post on a list could write ${KEY} into a link to their own server.
func (m Mask) RevealLink(address string) string {
	if m.IsEmpty() {
		return address
	}
	site := message.Site(address)
	own := slices.DeleteFunc(slices.Clone(m.credentials), func(c Credential) bool { return c.Site != site })
	return NewMask(own...).Reveal(address)
}

// Writer returns a writer that hides the credentials in each write to w. A write must not end within one.
func (m Mask) Writer(w io.Writer) io.Writer {
	if m.IsEmpty() {
		return w
	}
	return hidingWriter{w, m}
}

type hidingWriter struct {
	to   io.Writer
	mask Mask
}

func (h hidingWriter) Write(text []byte) (int, error) {
	if _, err := io.WriteString(h.to, h.mask.Hide(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}

// Fingerprint returns a short hash that changes when a credential does, or "" for an empty mask.
func (m Mask) Fingerprint() string {
	if m.IsEmpty() {
		return ""
	}
	hash := sha256.New()
	for _, c := range m.credentials {
		_, _ = fmt.Fprintln(hash, c.Value) // a hash never fails
	}
	return fmt.Sprintf("%.4x", hash.Sum(nil))
}

// Revealed returns a copy of plain data, such as a stored plan, with the credentials put back into its texts.
func Revealed[T any](m Mask, masked T) (revealed T, _ error) {
	if m.IsEmpty() {
		return masked, nil
	}
	text, err := json.Marshal(masked)
	if err == nil {
		err = json.Unmarshal(m.RevealJSON(text), &revealed)
	}
	return revealed, err
}
