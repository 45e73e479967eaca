package web

import (
	"cmp"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// A failure is an error as a page tells it.
type failure struct{ Cause, Advice string }

func failureOf(err error) *failure {
	return &failure{term.Sentence(err.Error()), term.Sentence(hint.Of(err))}
}

// addressAdvice takes the place of the usual hints, which name flags and keys that a person who has only pasted an
// address does not have.
var addressAdvice = map[cause.Cause]string{
	cause.NoList:    "Open the address in your browser, go to the page that shows the list itself, and paste that page's address. A list that shows only after a login or a search needs a profile that is written by hand.",
	cause.NotFound:  "Check the address: open it in your browser, and copy it from there.",
	cause.Network:   "Check the address for a typing mistake, and that this server can reach the site.",
	cause.Server:    "The fault is the site's. Try again later.",
	cause.RateLimit: "The site asks for a pause. Try again later.",
	cause.Robots:    "The site asks robots to stay away from this page, and pagedrain keeps to that. Try another of its pages, or ask its owner.",
	cause.Auth:      "The site wants a login, or turns robots away. A login is made with the command pagedrain auth, and named in a profile that is written by hand.",
	cause.Challenge: "The site asks whether its visitor is human, and pagedrain does not pretend to be. See if the site offers a feed or an API, and paste that address.",
}

// siteAdvice is for a look at an existing site, whose address has worked before.
var siteAdvice = map[cause.Cause]string{
	cause.NoList:   "If the site has been redesigned, run it: its page then offers a repair. If the list has moved, change url in the YAML.",
	cause.NotFound: "If the list has moved, change url in the YAML.",
	cause.Auth:     "The site wants a login, or the saved one has expired. A login is made on the server, with the command pagedrain auth.",
	cause.Step:     "Check the steps under before in the YAML.",
}

// addressFailureOf tells why the look at a pasted address has failed, to someone who may have no terminal.
func addressFailureOf(err error) *failure {
	told, kind := failureOf(err), cause.Of(err)
	switch {
	case addressAdvice[kind] != "":
		told.Advice = addressAdvice[kind]
	case !hint.NamesFlag(told.Advice):
	case kind == cause.Browser:
		told.Advice = "This is for whoever runs the server: " + hint.Of(err) + "."
	default:
		told.Advice = "Check that the address shows the list in your browser. If it does, this site needs a profile that is written by hand."
	}
	return told
}

// siteFailureOf is [addressFailureOf] for the look at an existing site.
func siteFailureOf(err error) *failure {
	told := addressFailureOf(err)
	told.Advice = cmp.Or(siteAdvice[cause.Of(err)], told.Advice)
	return told
}

// detailsMistakeOf tells why each record's own page cannot be read, which keeps the form from being saved.
func detailsMistakeOf(err error) string {
	told := failureOf(err)
	if told.Advice != "" && !hint.NamesFlag(told.Advice) {
		told.Cause += " " + told.Advice
	}
	return told.Cause + " To save without those pages, switch them off."
}
