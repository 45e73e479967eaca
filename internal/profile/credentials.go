package profile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// This file tells the variables that hold a credential, as in ?api_key=${KEY}, from those that say which list to read,
// as in ?category=${CATEGORY}. Only the first kind is masked in what is stored.

// Mask returns the mask for the profile's credentials.
func (p Profile) Mask() secret.Mask { return secret.NewMask(p.Credentials...) }

// StoredLists returns the addresses under which the site's lists are stored and reported. They are those of
// [Profile.Lists] with the credentials masked, so a list keeps its history when its key is replaced.
func (p Profile) StoredLists() []string {
	mask, addresses := p.Mask(), p.Lists()
	for i, address := range addresses {
		addresses[i] = mask.Hide(address)
	}
	return addresses
}

// WrittenCredentials returns the credentials that are written out in the queries of url and api, and so are stored.
// They are not masked there, because that would change the keys and the _url of a stored site's records.
// Only a parameter's name counts, since an id that picks a list may look as random as a key.
func (p Profile) WrittenCredentials() (found []secret.Credential) {
	addresses := slices.Clone(p.URL)
	if p.API != nil {
		addresses = append(addresses, p.API.URL)
	}
	mask := p.Mask()
	for _, address := range addresses {
		for _, pair := range queryPair.FindAllStringSubmatch(mask.Hide(address), -1) {
			parameter, value := pair[1], pair[2]
			c := secret.Credential{Name: strings.ToUpper(notInVariableName.ReplaceAllString(parameter, "_")), Value: value, Parameter: parameter}
			if isWrittenCredential(parameter, value) && !slices.Contains(found, c) {
				found = append(found, c)
			}
		}
	}
	return found
}

// isWrittenCredential reports whether a query's parameter holds a key, and not a placeholder or a counter.
func isWrittenCredential(parameter, value string) bool {
	const minKeyLength = 8 // a shorter value is a switch or a word, as in auth=true and token=eth
	return saysCredential(parameter) && len(value) >= minKeyLength && !strings.Contains(value, "{")
}

var notInVariableName = regexp.MustCompile(`\W`)

// A filledVariable is one use of ${NAME} in a value.
type filledVariable struct{ name, value string }

// findCredentials returns the credentials in url and api. No other key's values get into what is stored.
func findCredentials(p Profile, root *node) (found []secret.Credential) {
	var visit func(n *node, site string)
	visit = func(n *node, site string) {
		if n == nil {
			return
		}
		if strings.HasPrefix(n.text, "http") {
			site = message.Site(n.text)
		}
		for _, v := range n.variables {
			for _, c := range v.credentials(n) {
				c.Site = site
				found = append(found, c)
			}
		}
		for _, child := range n.children {
			visit(child, site)
		}
	}
	visit(root.child("url"), "")
	if p.API != nil {
		visit(root.child("api"), message.Site(p.API.URL))
	}
	return slices.Compact(found)
}

var (
	queryPair       = regexp.MustCompile(`(?:^|[?&])([\w.-]+)=([^&#=][^&#]*)`)
	parameterBefore = regexp.MustCompile(`([\w.-]+)=$`)
)

// credentials returns the credentials that a variable has put into a value.
func (v filledVariable) credentials(in *node) (found []secret.Credential) {
	// A variable that holds a whole address or query is no secret itself, but one of its parameters may be.
	if strings.Contains(v.value, "://") || queryPair.MatchString(v.value) {
		for _, pair := range queryPair.FindAllStringSubmatch(v.value, -1) {
			if parameter, value := pair[1], pair[2]; isCredential(parameter, "", value) {
				found = append(found, secret.Credential{Name: v.name + "." + parameter, Value: value, Parameter: parameter})
			}
		}
		return found
	}
	c, label := secret.Credential{Name: v.name, Value: strings.TrimSpace(v.value)}, in.key
	before, _, _ := strings.Cut(in.written, c.Placeholder())
	if match := parameterBefore.FindStringSubmatch(before); match != nil {
		c.Parameter, label = match[1], match[1]
	}
	if !isCredential(label, c.Name, c.Value) {
		return nil
	}
	return []secret.Credential{c}
}

var (
	credentialName = regexp.MustCompile(`(?i)token|secret|passw|jwt|credential|authoriz|(api|access|app|auth).?key|(^|[^a-z])(auth|pass|pwd|sig|signature|app_?id)$`)
	keyName        = regexp.MustCompile(`(?i)(^|[^a-z])key$`) // a sort key and a project's key are no secrets
	subjectName    = regexp.MustCompile(`(?i)categ|sort|filter|query|search|slug|list|project|section|topic|page|cursor`)
	ownerName      = regexp.MustCompile(`(?i)shop|store|seller|user|account|channel|group|board|tenant|region|host|base|path`)
)

func saysCredential(name string) bool {
	return credentialName.MatchString(name) && !secret.IsPagingName(name)
}

// isCredential reports whether a variable's value is a secret. label is the name of its parameter or header.
// The names decide if they can. If they say nothing, as in ?k=${K}, a value that looks random is a secret.
func isCredential(label, variable, value string) bool {
	names := []string{label, variable}
	switch {
	case slices.ContainsFunc(names, saysCredential):
		return true
	case slices.ContainsFunc(names, subjectName.MatchString):
		return false
	case slices.ContainsFunc(names, keyName.MatchString):
		return true
	case slices.ContainsFunc(names, ownerName.MatchString):
		return false
	}
	return secret.Is("", value) && secret.Is(label, value) && secret.Is(variable, value)
}
