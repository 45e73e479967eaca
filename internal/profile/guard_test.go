package profile

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const (
	guardedURL  = "url: https://shop.example/teas\n"
	otherURL    = "url: https://other.example/\n"
	keyInURL    = "url: https://shop.example/teas?key=${GUARD_KEY}\n"
	keyInHeader = "headers: {X-Key: '${GUARD_KEY}'}\n"
	withLogin   = "auth: login.json\n"
	hookEntry   = "  - url: ${GUARD_HOOK}\n"
	loginSteps  = "before:\n  - {fill: '#password', value: '${GUARD_KEY}'}\n  - {press: Enter}\n"
	linkField   = "fields:\n  link: {css: a, attr: href}\n"
	guardedKey  = "k3y-0f-the-sh0p"
)

// guardCases give the place and a part of the first mistake, or "" for an edit that is allowed.
var guardCases = []struct{ what, stored, text, want string }{
	{"a new site", "", guardedURL + "proxy: http://proxy.example\nbefore: [{click: a}]\nheaders: {A: b}", ""},
	{"a site without secrets moves", guardedURL, otherURL, ""},
	{"the text of a variable", "", "url: https://shop.example/?q=$${GUARD_KEY}", ""},
	{"a variable in a comment", "", guardedURL + "# ${GUARD_KEY}", ""},
	{"ordinary edits", keyInURL + keyInHeader + withLogin + loginSteps,
		withLogin + loginSteps + "headers:\n  X-Key: ${GUARD_KEY} # ours\n" + keyInURL + "card: li\nfields: {title: {css: h3, default: none}}\nschedule: '@daily'\npaused: true\n" +
			"notify: [{url: 'https://hooks.example/a'}]\noutput: inside/teas.csv", ""},
	{"the site's own links are followed", guardedURL + withLogin, guardedURL + withLogin + linkField + "detail: {follow: link}", ""},
	{"the next link has moved", keyInURL + withLogin + "more: {link: a.next}", keyInURL + withLogin + "more: {link: a.onward}", ""},
	{"a button gives way to scrolling", guardedURL + withLogin + "more: {click: .more}", guardedURL + withLogin + "more: scroll", ""},
	{"a secret is given up", keyInURL + withLogin, otherURL, ""},
	{"a webhook moves in its list, and hears of more", guardedURL + "notify:\n" + hookEntry,
		otherURL + "notify:\n  - url: https://hooks.example/a\n" + hookEntry + "    when: [new]", ""},
	{"a proxy keeps its password to itself", guardedURL + "proxy: http://me:${GUARD_KEY}@proxy.example", otherURL + "proxy: http://me:${GUARD_KEY}@proxy.example", ""},
	{"a field beside one with a variable", guardedURL + "fields:\n  shop: {css: b, default: '${GUARD_KEY}'}",
		guardedURL + "fields:\n  title: h3\n  shop: {css: b, default: '${GUARD_KEY}'}", ""},
	{"an output stays outside", guardedURL + "output: /srv/teas.csv", otherURL + "output: /srv/teas.csv", ""},
	{"a merge overrides a variable", guardedURL + "fields:\n  a: &a {css: b, default: '${GUARD_KEY}'}\n  b: {<<: *a, default: x}",
		guardedURL + "card: li\nfields:\n  a: &a {css: b, default: '${GUARD_KEY}'}\n  b: {<<: *a, default: y}", ""},
	{"a syntax error is mended", keyInURL + withLogin + "card: 'li\n", keyInURL + withLogin + "card: li", ""},
	{"a misspelt key is mended", guardedURL + "haeders: {X-Key: '${GUARD_KEY}'}", guardedURL + keyInHeader, ""},
	{"a file that is no text is replaced", "\x00\x00\x00", guardedURL, ""},

	{"a variable in a new site", "", keyInURL, "1:6 ${GUARD_KEY} would read"},
	{"a variable that is not set", "", guardedURL + "card: ${GUARD_UNSET}", "2:7 ${GUARD_UNSET} would read"},
	{"a variable behind an escape", "", guardedURL + `card: "\x24{GUARD_KEY}"`, "2:7 ${GUARD_KEY} would read"},
	{"a variable under an unknown key", "", guardedURL + "colour: ${GUARD_KEY}", "2:9 ${GUARD_KEY} would read"},
	{"a variable under a repeated key", "", guardedURL + "url: ${GUARD_UNSET}", "2:1 url is already given"},
	{"a variable that a merge overrides", "", guardedURL + "<<: {url: '${GUARD_UNSET}'}", "2:11 ${GUARD_UNSET} would read"},
	{"a variable that was a comment", guardedURL + "# ${GUARD_KEY}", keyInURL, "1:6 ${GUARD_KEY} would read"},
	{"a variable that was text", "url: https://shop.example/teas?key=$${GUARD_KEY}", keyInURL, "1:6 ${GUARD_KEY} would read"},
	{"a second variable", keyInURL, keyInURL + "notify:\n" + hookEntry, "3:10 ${GUARD_HOOK} would read"},
	{"a variable goes to another host", keyInURL, "url: https://other.example/?key=${GUARD_KEY}", "1:1 url decides where ${GUARD_KEY} goes"},
	{"a second address", keyInURL, "url: ['https://shop.example/teas?key=${GUARD_KEY}', 'https://other.example/']", "1:1 url decides"},
	{"a variable is copied to a webhook", keyInURL, keyInURL + "notify:\n  - url: https://other.example/${GUARD_KEY}", "3:5 url decides where ${GUARD_KEY} goes"},
	{"a variable is copied to a field", keyInURL, keyInURL + "fields:\n  a: {css: b, default: '${GUARD_KEY}'}", "3:3 a decides"},
	{"a variable is copied by an alias", keyInURL, "url: &u https://shop.example/teas?key=${GUARD_KEY}\nfields:\n  a: {css: b, default: *u}", "3:3 a decides"},
	{"a variable is copied by a merge", guardedURL + "headers: {default: '${GUARD_KEY}'}",
		guardedURL + "headers: &h {default: '${GUARD_KEY}'}\nfields:\n  a: {<<: *h, css: b}", "4:3 a decides"},
	{"a webhook becomes the address", guardedURL + "notify:\n" + hookEntry, "url: ${GUARD_HOOK}", "1:1 url decides"},
	{"a webhook gets a tail", guardedURL + "notify:\n" + hookEntry, guardedURL + "notify:\n  - url: ${GUARD_HOOK}@other.example", "3:5 url decides"},
	{"a proxy's password goes to another proxy", guardedURL + "proxy: http://me:${GUARD_KEY}@proxy.example", guardedURL + "proxy: http://me:${GUARD_KEY}@other.example", "2:1 proxy decides"},
	{"a field with a variable is probed", guardedURL + "fields:\n  a: {css: b, min: '${GUARD_KEY}'}", guardedURL + "fields:\n  a: {css: b, min: '${GUARD_KEY}', max: 5}", "3:3 a decides"},
	{"a header goes to another host", guardedURL + keyInHeader, otherURL + keyInHeader, "1:1 url decides where ${GUARD_KEY} is sent"},
	{"a header goes to another path", guardedURL + keyInHeader, "url: https://shop.example/echo\n" + keyInHeader, "1:1 url decides"},
	{"a header is renamed", guardedURL + keyInHeader, guardedURL + "headers: {Referer: '${GUARD_KEY}'}", "2:1 headers decides"},
	{"a header goes through a proxy", guardedURL + keyInHeader, guardedURL + keyInHeader + "proxy: http://other.example", "3:1 proxy decides"},
	{"a header goes past its proxy", guardedURL + keyInHeader + "proxy: http://proxy.example", guardedURL + keyInHeader, "1:1 proxy decides"},
	{"a header goes to an API", guardedURL + keyInHeader, guardedURL + keyInHeader + "api: {url: 'https://other.example/', records: $.a}", "3:1 api decides"},
	{"an address comes in by a merge", guardedURL + keyInHeader, "<<: {url: 'https://other.example/'}\n" + keyInHeader, "1:6 url decides"},
	{"a password is typed elsewhere", guardedURL + loginSteps, guardedURL + strings.Replace(loginSteps, "#password", "#search", 1), "2:1 before decides"},
	{"a password is typed on another site", guardedURL + loginSteps, otherURL + loginSteps, "1:1 url decides"},
	{"a login is added", guardedURL, guardedURL + withLogin, "2:1 auth gives access"},
	{"a login that does not exist", guardedURL, guardedURL + "auth: none.json", "2:1 auth gives access"},
	{"another login", guardedURL + withLogin, guardedURL + "auth: ../login.json", "2:1 auth gives access"},
	{"a login in base64", "", guardedURL + "auth: !!binary bG9naW4uanNvbg==", "2:1 auth gives access"},
	{"a login goes to another host", guardedURL + withLogin, otherURL + withLogin, "1:1 url decides where the site's login is sent"},
	{"a login presses a button", guardedURL + withLogin, guardedURL + withLogin + "more: {click: .delete}", "3:1 more decides"},
	{"a login presses another button", guardedURL + withLogin + "more: {click: .more}", guardedURL + withLogin + "more: {<<: {click: .delete}}", "3:1 more decides"},
	{"a login takes a step", guardedURL + withLogin, guardedURL + withLogin + "before: [{click: .delete}]", "3:1 before decides"},
	{"a login goes to another virtual host", guardedURL + withLogin, guardedURL + withLogin + "headers: {X-Forwarded-Host: other.example}", "3:1 headers decides"},
	{"a login goes to another range", guardedURL + withLogin, guardedURL + withLogin + "split: {range: [0, 9], cap: 5}", "3:1 split decides"},
	{"a login follows a written address", guardedURL + withLogin, guardedURL + withLogin + "fields:\n  link: {css: i, default: /account}\ndetail: {follow: link}", "4:18 the address in this field"},
	{"a written address comes to be followed", guardedURL + withLogin + "fields:\n  link: {css: i, map: {a: /account}}",
		guardedURL + withLogin + "fields:\n  link: {css: i, map: {a: /account}}\ndetail: auto", "4:18 the address in this field"},
	{"a login downloads a written address", guardedURL + withLogin, guardedURL + withLogin + "fields:\n  a: {css: i, default: /account, type: file}", "4:15 the address in this field"},
	{"a broken file's variable goes to another host", keyInURL + "card: 'li\n", "url: https://other.example/?key=${GUARD_KEY}", "1:1 url decides"},
	{"a broken file has lost its address", withLogin, otherURL + withLogin, "1:1 url decides"},
	{"an output outside", "", guardedURL + "output: /srv/teas.csv", "2:9 output is outside"},
	{"an output that is no path", "", guardedURL + "output: [/srv/teas.csv]", "2:9 start of a list"},
	{"files outside", guardedURL + "output: /srv/teas.csv", guardedURL + "files: /srv/teas.csv", "2:8 files is outside"},
	{"an address on the disk", "", "url: file:///etc/hostname", "1:6 does not start with http://"},
	{"an API on the disk", "", guardedURL + "api: {url: 'file:///etc/hostname', records: $.a}", "2:12 does not start with http://"},
	{"another name", "", guardedURL + "name: mugs", "2:7 this site is called teas"},
	{"a syntax error is named, and not its effect", keyInURL + withLogin, "url: 'https://shop\n" + withLogin, "1:6 quote"},
	{"a typo is named, and not its effect", guardedURL + keyInHeader, guardedURL + "haeders: {X-Key: '${GUARD_KEY}'}", "2:1 did you mean headers?"},
	{"a variable behind many mistakes", "", guardedURL + strings.Repeat("card: a\n", 200) + keyInHeader, "3:1 card is already given"},
}

// guardedFolder has a login, and sets the variables.
func guardedFolder(t *testing.T) string {
	t.Setenv("GUARD_KEY", guardedKey)
	t.Setenv("GUARD_HOOK", "https://hooks.example/"+guardedKey)
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "login.json"), []byte(`[{"name": "a", "value": "b", "domain": "shop.example"}]`), 0o600); err != nil {
		t.Fatal(err)
	}
	return folder
}

func parseGuarded(folder, stored, text string) (Profile, error) {
	return Guard{Stored: []byte(stored), Site: "teas", CheckPath: func(key, path string) error {
		if !strings.HasPrefix(path, "inside/") {
			return errors.New(key + " is outside")
		}
		return nil
	}}.Parse(filepath.Join(folder, "teas.yaml"), []byte(text))
}

func TestTheGuardJudgesEdits(t *testing.T) {
	folder := guardedFolder(t)
	for _, c := range guardCases {
		_, err := parseGuarded(folder, c.stored, c.text)
		mistakes, _ := errors.AsType[Mistakes](err)
		place, phrase, _ := strings.Cut(c.want, " ")
		switch {
		case c.want == "" && err == nil:
		case len(mistakes) == 0 || fmt.Sprintf("%d:%d", mistakes[0].Line, mistakes[0].Column) != place || !strings.Contains(mistakes[0].Text, phrase):
			t.Errorf("%s: got %.300v, want %q", c.what, err, c.want)
		}
	}
}

func TestARefusalIsTheSameOnEveryMachine(t *testing.T) {
	refusals := func(folder string) (all []string) {
		for _, c := range guardCases {
			if c.want != "" && !strings.HasPrefix(c.what, "a typo") { // that edit passes, and its variable is read
				_, err := parseGuarded(folder, c.stored, c.text)
				all = append(all, fmt.Sprint(c.what, ": ", err))
			}
		}
		return all
	}
	without := refusals(t.TempDir())
	t.Setenv("GUARD_UNSET", "li")
	for i, with := range refusals(guardedFolder(t)) {
		if with != without[i] {
			t.Errorf("with the variables and the login: %s\nwithout: %s", with, without[i])
		}
	}
}

func TestASharedLoginFixesEverySitesAddress(t *testing.T) {
	guard := Guard{Stored: []byte(guardedURL), SharedLogin: true}
	if _, err := guard.Parse("teas.yaml", []byte(guardedURL+"paused: true")); err != nil {
		t.Errorf("pausing: %v", err)
	}
	for _, guard := range []Guard{guard, {SharedLogin: true}} {
		if _, err := guard.Parse("teas.yaml", []byte(otherURL)); err == nil || !strings.Contains(err.Error(), "serve --auth") {
			t.Errorf("in place of %q: got %v", guard.Stored, err)
		}
	}
}

// Texts are put together from the lines of all cases. In one that passes, the key goes only where it went before.
func TestNoMixOfEditsSendsAVariableElsewhere(t *testing.T) {
	folder := guardedFolder(t)
	var lines []string
	for _, c := range guardCases {
		lines = append(lines, slices.Compact(strings.Split(c.text, "\n"))...)
	}
	const stored = guardedURL + keyInHeader
	random, passed := rand.New(rand.NewPCG(21, 1)), 0
	for range 500 {
		text := strings.Split(stored, "\n")
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = slices.Replace(text, at, at+random.IntN(2), lines[random.IntN(len(lines))])
		}
		p, err := parseGuarded(folder, stored, strings.Join(text, "\n"))
		written, _ := Write(p)
		uses := strings.Count(fmt.Sprint(err)+string(written), guardedKey)
		if uses == 0 {
			continue
		}
		passed++
		goesAsBefore := p.Headers["X-Key"] == guardedKey && slices.Equal(p.URL, Strings{"https://shop.example/teas"})
		if uses > 1 || !goesAsBefore || p.API != nil || p.Proxy != nil {
			t.Fatalf("%q gives %s (%v)", text, written, err)
		}
	}
	if passed < 20 {
		t.Errorf("only %d texts kept the variable", passed)
	}
}

func TestEveryKeyIsKnownToTheGuard(t *testing.T) {
	if ruled := slices.Sorted(maps.Keys(editRules)); !slices.Equal(ruled, slices.Sorted(slices.Values(topLevelKeys))) {
		t.Errorf("editRules has %s, and a profile has %s", ruled, topLevelKeys)
	}
	// A key inside a free section is free too. Before you list one here, see that it names no file, and no address that a
	// secret could go to.
	const reviewed = "above all attr below css default drop field fields follow format json map max max_drop max_emptied max_rejected min once place refresh regex required rise type url when without"
	var visit func(section reflect.Type, path string)
	visit = func(section reflect.Type, path string) {
		for _, k := range keysOf(section) {
			if !slices.Contains(strings.Fields(reviewed), k.name) {
				t.Errorf("%s.%s can be set from the daemon's pages, and has not been reviewed for that", path, k.name)
			}
			if inner := sectionOf(k.typ); inner != nil {
				visit(inner, path+"."+k.name)
			}
		}
	}
	for _, k := range keysOf(reflect.TypeFor[Profile]()) {
		if inner := sectionOf(k.typ); inner != nil && editRules[k.name] == free {
			visit(inner, k.name)
		}
	}
}

func TestAKeyWithoutARuleCannotBeSet(t *testing.T) {
	delete(editRules, "card")
	t.Cleanup(func() { editRules["card"] = free })
	if _, err := parseGuarded("", guardedURL, guardedURL+"card: li"); err == nil {
		t.Error("it was added")
	}
	if _, err := parseGuarded("", guardedURL+"card: li", otherURL+"card: li"); err != nil {
		t.Errorf("it cannot be kept: %v", err)
	}
}
