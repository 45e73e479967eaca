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

// check notes the mistakes in what the profile means. p lacks the values of root that are broken.
func (r *reader) check(p *Profile, root *node, folder string) {
	if name := root.child("name"); name.sound() && !isName(p.Name) {
		r.complain(name, "a name cannot be blank or hold a control character, such as a line break")
	} else if len(p.Name) > longestName {
		r.complain(name, "a name has %d bytes at most; shorten it", longestName)
	}
	if root.child("url") == nil {
		r.lacks(root, "url is missing; give the address of the list, such as url: https://shop.example/catalog")
	}
	r.checkLists(p, root)
	r.checkAccess(p, root, folder)
	for _, selector := range []*node{root.child("card"), root.child("logged_in"), root.child("more").child("click"), root.child("more").child("link")} {
		r.checkSelector(selector)
	}
	for _, proxy := range root.child("proxy").texts() {
		if _, err := route.ParseProxy(proxy.text); err != nil { // it never quotes the address
			r.complain(proxy, "%s; %s", err, hint.Of(err))
		}
	}
	r.checkFields(p, root)
	r.checkOperation(p, root)
	if p.API != nil && root.child("api").sound() {
		api := p.API
		if p.Split != nil { // a body is JSON only when its places are filled
			api, _ = p.APIFor(span.Range{})
		}
		r.checkAPI(api, root.child("api"))
	}
}

func isName(name string) bool {
	return strings.TrimSpace(name) != "" && !strings.ContainsFunc(name, unicode.IsControl)
}

// distinct returns the texts of a [Strings], and notes those that it repeats.
func (r *reader) distinct(list *node) (texts []*node) {
	seen := map[string]bool{}
	for _, n := range list.texts() {
		if seen[n.text] {
			r.complain(n, "%s is listed twice; keep one", n.shown())
		} else {
			seen[n.text] = true
			texts = append(texts, n)
		}
	}
	return texts
}

func (r *reader) checkAddress(n *node) {
	if !n.sound() {
		return
	}
	if err := CheckAddress(n.text); err != nil && n.secret {
		r.refuse(n, "%s gives no address that starts with http:// or https:// and has no user name; check the variable", n.shown())
	} else if err != nil {
		r.refuse(n, "%s; write it as in https://shop.example/catalog", err)
	}
}

func (r *reader) checkSelector(n *node) {
	if n.sound() {
		_, err := transform.CompileSelector(n.text)
		r.relay(n, nil, err)
	}
}

func (r *reader) checkAPI(api *recipe.Recipe, section *node) {
	r.checkAddress(section.child("url"))
	if section.child("url") == nil {
		r.lacks(section, "api needs url, the address of the call")
	}
	wholeRequest := section.child("url").sound() && !section.child("body").unsound()
	if size := section.child("size"); size != nil && (size.broken || size.strays || size.child("value").unsound()) {
		api.Size.Value = 1 // so that it is not missed as well
	}
	mistakes, _ := errors.AsType[recipe.Mistakes](api.Prepare())
	for _, mistake := range mistakes {
		if errors.Is(mistake.Err, recipe.ErrNoLeaf) && !wholeRequest {
			continue
		}
		if n, found := section.follow(mistake.Path); found {
			r.relay(n, nil, mistake.Err)
		} else if n != section || !section.child("cards").unsound() {
			r.lacks(n, "%s", mistake.Err)
		}
	}
	// No default is safe: from 1 a first page may be lost, and from 0 one may come twice, which ends the list.
	for i, counter := range api.Counters {
		if n := section.child("count").children[i]; counter.By == recipe.ByPage && n.child("start") == nil {
			r.lacks(n, "give the number of the first page, as start: 0 or start: 1")
		}
	}
}
