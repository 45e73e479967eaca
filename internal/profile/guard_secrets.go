package profile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// checkVariables lets a variable stand only where the stored profile has it, and with the same text around it.
func (r *reader) checkVariables(root *node, storedUses []*node, stored *node) {
	storedNames, storedSettings := map[string]bool{}, map[string][]*node{}
	for _, use := range storedUses {
		for _, v := range use.variables {
			storedNames[v.name] = true
		}
		if setting := settingOf(use); use.isWithin(stored) {
			storedSettings[setting.place()] = append(storedSettings[setting.place()], setting)
		}
	}
	judged := map[*node]bool{}
	for _, use := range r.withVariables {
		if i := slices.IndexFunc(use.variables, func(v filledVariable) bool { return !storedNames[v.name] }); i >= 0 {
			r.reportAt(use.at, "${%s} would read the server's environment, so %s; write $${ for the text ${", display(use.variables[i].name), editOnServer)
			continue
		}
		setting := settingOf(use)
		if judged[setting] || !use.isWithin(root) { // a value that a merge overrides is sent nowhere
			continue
		}
		judged[setting] = true
		if !slices.ContainsFunc(storedSettings[setting.place()], func(old *node) bool { return sameAsWritten(setting, old) }) {
			r.reportKey(setting, "%s decides where ${%s} goes, so %s", setting.subject(), display(use.variables[0].name), editOnServer)
		}
	}
}

// settingOf returns the part of a profile that says what becomes of a variable in a value: the value's field, or else its
// top-level key. A webhook's address says that by itself, so the rest of notify may change.
func settingOf(use *node) *node {
	if use.section() == "notify" {
		return use
	}
	setting := use
	for setting.parent != nil && setting.parent.parent != nil && !isFieldList(setting.parent) {
		setting = setting.parent
	}
	return setting
}

func isFieldList(n *node) bool { return n.place() == "fields" || n.place() == "detail\nfields" }

// place returns the keys that lead to a value, one a line. It leaves out indexes, since an entry may move in its list.
func (n *node) place() string {
	var keys []string
	for ; n.parent != nil; n = n.parent {
		if n.parent.kind != yaml.SequenceNode {
			keys = append(keys, oneLine(n.key))
		}
	}
	slices.Reverse(keys)
	return strings.Join(keys, "\n")
}

// section returns the top-level key under which a value stands.
func (n *node) section() string {
	key, _, _ := strings.Cut(n.place(), "\n")
	return key
}

// isWithin is false for a value that reading has dropped, such as that of a repeated key.
func (n *node) isWithin(root *node) bool {
	for n.parent != nil {
		n = n.parent
	}
	return n == root
}

// keysApartFromRequests are those whose variables never reach the site. A proxy's password goes only to that proxy.
var keysApartFromRequests = []string{"notify", "proxy", "output", "files", "schedule", "timezone", "paused", "delay"}

// secretIn names a secret that the profile's requests may carry, or returns "" if there is none.
func (g Guard) secretIn(root, stored *node, uses []*node) string {
	if root.child("auth") != nil && stored.child("auth") != nil { // a new one is refused anyway
		return "the site's login"
	} else if g.SharedLogin {
		return "the login of serve --auth"
	}
	for _, use := range uses {
		if use.isWithin(root) && !slices.Contains(keysApartFromRequests, use.section()) {
			return "${" + display(use.variables[0].name) + "}"
		}
	}
	return ""
}

// checkWrittenAddresses refuses new [writtenAddresses]. The links that a site itself gives may be followed, as a
// secret goes only to its own origin.
func (r *reader) checkWrittenAddresses(root, stored *node, secret string) {
	known := writtenAddresses(stored)
	for _, value := range writtenAddresses(root) {
		if !slices.ContainsFunc(known, func(old *node) bool { return old.key == value.key && sameAsWritten(value, old) }) {
			r.reportKey(value, "the address in this field may be opened with %s, so its %s can be set only in the file itself, on the server", secret, value.key)
		}
	}
}

// writtenAddresses returns the default and the map of each field that is downloaded or may be followed. With those, it
// is the profile and not the site that says which address is opened.
func writtenAddresses(root *node) (values []*node) {
	detail := root.child("detail")
	follow := detail.child("follow")
	mayFollowAny := detail != nil && (follow == nil || follow.fromVariable)
	for _, field := range slices.Concat(root.child("fields").entries(), detail.child("fields").entries()) {
		isFollowed := field.parent.parent == root && (mayFollowAny || follow != nil && follow.text == field.key)
		kind := field.child("type")
		isDownloaded := kind != nil && (kind.fromVariable || kind.text == string(transform.File))
		for _, value := range field.children {
			if (isFollowed || isDownloaded) && (value.key == "default" || value.key == "map") {
				values = append(values, value)
			}
		}
	}
	return values
}
