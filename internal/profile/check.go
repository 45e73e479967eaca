package profile

import (
	"errors"
	"strings"
	"unicode"

	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/route"
	"github.com/pagedrain/pagedrain/internal/profile/span"
	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// check reports the mistakes in what the profile's values mean. p was decoded from root, without the broken values.
func (r *reader) check(p *Profile, root *node, folder string) {
	if name := root.child("name"); name.usable() && !isName(p.Name) {
		r.report(name, "a name cannot be blank or hold a control character, such as a line break")
	} else if len(p.Name) > maxNameLength {
		r.report(name, "a name has %d bytes at most; shorten it", maxNameLength)
	}
	if root.child("url") == nil {
		r.reportMissing(root, "url is missing; give the address of the list, such as url: https://shop.example/catalog")
	}
	r.checkLists(p, root)
	r.checkAccess(p, root, folder)
	more := root.child("more")
	for _, selector := range []*node{root.child("card"), root.child("logged_in"), more.child("click"), more.child("link")} {
		r.checkSelector(selector)
	}
	for _, proxy := range root.child("proxy").texts() {
		if _, err := route.ParseProxy(proxy.text); err != nil { // its error never quotes the address, which may have a password
			r.report(proxy, "%s; %s", err, hint.Of(err))
		}
	}
	r.checkFields(p, root)
	r.checkOperation(p, root)
	if p.API != nil && root.child("api").usable() {
		api := p.API
		if p.Split != nil { // a body is valid JSON only once {from} and {to} are filled in
			api, _ = p.APIFor(span.Range{})
		}
		r.checkAPI(api, root.child("api"))
	}
}

func isName(name string) bool {
	return strings.TrimSpace(name) != "" && !strings.ContainsFunc(name, unicode.IsControl)
}

// distinct returns the entries of a [Strings] without repeats, which it reports.
func (r *reader) distinct(list *node) (texts []*node) {
	seen := map[string]bool{}
	for _, n := range list.texts() {
		if seen[n.text] {
			r.report(n, "%s is listed twice; keep one", n.shown())
		} else {
			seen[n.text] = true
			texts = append(texts, n)
		}
	}
	return texts
}

func (r *reader) checkAddress(n *node) {
	if !n.usable() {
		return
	}
	if err := CheckAddress(n.text); err != nil && n.fromVariable {
		r.reject(n, "%s gives no address that starts with http:// or https:// and has no user name; check the variable", n.shown())
	} else if err != nil {
		r.reject(n, "%s; write it as in https://shop.example/catalog", err)
	}
}

func (r *reader) checkSelector(n *node) {
	if n.usable() {
		_, err := transform.CompileSelector(n.text)
		r.reportError(n, nil, err)
	}
}

func (r *reader) checkAPI(api *recipe.Recipe, section *node) {
	r.checkAddress(section.child("url"))
	if section.child("url") == nil {
		r.reportMissing(section, "api needs url, the address of the call")
	}
	requestIsUsable := section.child("url").usable() && !section.child("body").isBroken()
	if size := section.child("size"); size != nil && (!allKeysRead(size) || size.child("value").isBroken()) {
		api.Size.Value = 1 // the mistake in size has been reported, so Prepare must not report its value as missing too
	}
	mistakes, _ := errors.AsType[recipe.Mistakes](api.Prepare())
	for _, mistake := range mistakes {
		if errors.Is(mistake.Err, recipe.ErrNoLeaf) && !requestIsUsable {
			continue
		}
		if n, found := section.follow(mistake.Path); found {
			r.reportError(n, nil, mistake.Err)
		} else if n != section || !section.child("cards").isBroken() {
			r.reportMissing(n, "%s", mistake.Err)
		}
	}
	// A page counter has no safe default start. Starting at 1 may lose page 0.
	// Starting at 0 may bring page 1 twice, and a repeated page ends the list.
	for i, counter := range api.Counters {
		if n := section.child("count").children[i]; counter.By == recipe.ByPage && n.child("start") == nil {
			r.reportMissing(n, "give the number of the first page, as start: 0 or start: 1")
		}
	}
}
