package survey

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/api/recipe"
	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/message"
	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// This file is for an address that answers with data, such as JSON, and not with a page.

// Data is an API's answer, and the request that got it.
type Data struct {
	Request message.Request
	message.Response
}

// IsData reports whether a response is an API's answer, whether or not it has a list.
func IsData(response message.Response) bool {
	mediaType := response.MediaType()
	// Many small APIs send their JSON as text/html or text/plain.
	looksLikeJSON := isInBrackets(response.Body)
	if len(response.Body) == 0 || !response.IsDownload() && !looksLikeJSON {
		return false
	}
	document, err := payload.Decode(response)
	switch {
	case err != nil:
		return strings.Contains(mediaType, "json")
	case document.Get("scripts").Exists() && payload.HTML.Get(document).Exists():
		return false
	}
	// Some brackets in a PDF or a script may read as JSON too.
	return looksLikeJSON || strings.Contains(mediaType, "json") || len(infer.Lists(response)) > 0
}

func isInBrackets(body []byte) bool {
	body = bytes.Trim(body, "\ufeff \t\r\n")
	return len(body) > 0 && bytes.ContainsAny(body[:1], "{[") && bytes.ContainsAny(body[len(body)-1:], "]}")
}

// proposeData returns the lists in an API's answer. There are none if the likeliest one is empty.
func proposeData(response message.Response) (survey Survey) {
	for _, list := range infer.Lists(response) {
		if len(list.Records) > 0 {
			survey = append(survey, Candidate{
				Count: len(list.Records), Clues: list.Clues, Clear: list.Clues.Score() > 0,
				weak: list.Clues.Score() <= 0, scriptData: list.Reading, firstJSON: list.Records[0],
			})
		} else if len(survey) == 0 {
			return nil
		}
	}
	return survey
}

// Path is where an API's answer has the list. It is "" for a list on a page.
func (c Candidate) Path() jsonpath.Path {
	if c.Page != nil {
		return ""
	}
	return c.scriptData.Records
}

// storedData returns the list in an API's answer that earlier runs have read, with the reading that they used.
func (s Survey) storedData(stored *recipe.Reading) (_ Candidate, found bool) {
	at := slices.IndexFunc(s, func(c Candidate) bool { return stored != nil && c.Path() == stored.Records })
	if at < 0 {
		return Candidate{}, false
	}
	list := s[at]
	list.scriptData = *stored
	return list, true
}

// noListInData returns the error for an API's answer in which no list has records.
func noListInData(response message.Response) error {
	document, err := payload.Decode(response)
	if err != nil {
		return response.NotTheList(err.Error())
	}
	address := message.PublicPage(response.URL)
	if key := recipe.ReportedError(document); key != "" {
		return hint.Wrap(cause.Refused.Errorf("%s answered with an error, under %q", address, key),
			"open the address in a browser to see what the API says; a key or a token goes into the headers of a profile")
	}
	noList := &NoListError{Address: address, SaysEmpty: len(infer.Lists(response)) > 0}
	finding := "its data has no array of objects"
	if noList.SaysEmpty {
		finding = "its array of records is empty"
	}
	return hint.Wrap(cause.NoList.Errorf("%w: %s", noList, finding),
		"give the address that lists the records, or describe the API in the api section of a profile")
}
