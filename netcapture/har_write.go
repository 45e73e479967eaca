package netcapture

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pagedrain/pagedrain/internal/system/version"
)

type harEntry struct {
	Started  string             `json:"startedDateTime"`
	Time     float64            `json:"time"`
	Request  harRequest         `json:"request"`
	Response harResponse        `json:"response"`
	Cache    struct{}           `json:"cache"`
	Timings  map[string]float64 `json:"timings"`
	Kind     Kind               `json:"_resourceType"`
}

// A harMessage is what a request and a response have in common.
type harMessage struct {
	HTTPVersion string    `json:"httpVersion"`
	Cookies     []harPair `json:"cookies"`
	Headers     []harPair `json:"headers"`
	HeadersSize int       `json:"headersSize"`
	BodySize    int       `json:"bodySize"`
}

type harRequest struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	harMessage
	Query  []harPair  `json:"queryString"`
	Posted *harPosted `json:"postData,omitempty"`
}

type harPosted struct {
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"_encoding,omitempty"` // HAR has no field for a request that is not text
}

type harResponse struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	harMessage
	Content     harContent `json:"content"`
	RedirectURL string     `json:"redirectURL"`
	Failure     string     `json:"_error,omitempty"`
}

type harContent struct {
	Size     int    `json:"size"`
	MimeType string `json:"mimeType"`
	Text     string `json:"text"`
	Encoding string `json:"encoding,omitempty"`
}

type harPair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// WriteHAR writes the calls as a HAR 1.2 file. It writes them as they are, with any cookies and tokens.
func WriteHAR(w io.Writer, calls []Call) error {
	entries := make([]harEntry, len(calls))
	for i, call := range calls {
		entries[i] = entryOf(call)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(map[string]any{"log": map[string]any{
		"version": "1.2", "creator": map[string]string{"name": "netcapture", "version": version.Number()}, "entries": entries,
	}})
}

// unknownSize is how HAR says that a size was not measured.
const unknownSize = -1

func entryOf(call Call) harEntry {
	milliseconds := float64(max(call.Took, 0).Truncate(time.Microsecond)) / float64(time.Millisecond)
	address, _, _ := strings.Cut(call.URL, "#") // HAR has no fragments
	request := harRequest{
		Method: cmp.Or(call.Method, http.MethodGet), URL: address, Query: queryOf(address),
		harMessage: messageOf(call.RequestHeader, len(call.RequestBody)),
	}
	for _, line := range call.RequestHeader.Values("Cookie") {
		for cookie := range strings.SplitSeq(line, ";") {
			request.Cookies = append(request.Cookies, cookieOf(cookie))
		}
	}
	if len(call.RequestBody) > 0 {
		request.Posted = &harPosted{MimeType: call.RequestHeader.Get("Content-Type")}
		request.Posted.Text, request.Posted.Encoding = textOf(call.RequestBody, true)
	}
	response := harResponse{
		Status: call.Status, StatusText: http.StatusText(call.Status), RedirectURL: call.Header.Get("Location"), Failure: call.Failure,
		harMessage: messageOf(call.Header, unknownSize), Content: harContent{Size: len(call.Body), MimeType: call.Header.Get("Content-Type")},
	}
	for _, line := range call.Header.Values("Set-Cookie") {
		cookie, _, _ := strings.Cut(line, ";")
		response.Cookies = append(response.Cookies, cookieOf(cookie))
	}
	response.Content.Text, response.Content.Encoding = textOf(call.Body, isUTF8(call.Header))
	return harEntry{
		Started: call.Started.UTC().Format("2006-01-02T15:04:05.000Z"), Time: milliseconds, Request: request, Response: response,
		Timings: map[string]float64{"send": 0, "wait": milliseconds, "receive": 0}, Kind: call.Kind,
	}
}

func messageOf(header http.Header, bodySize int) harMessage {
	// A paused request does not tell its protocol, and the field is required.
	message := harMessage{HTTPVersion: "HTTP/1.1", Cookies: []harPair{}, Headers: []harPair{}, HeadersSize: unknownSize, BodySize: bodySize}
	for _, name := range slices.Sorted(maps.Keys(header)) {
		for _, value := range header[name] {
			message.Headers = append(message.Headers, harPair{name, value})
		}
	}
	return message
}

func cookieOf(pair string) harPair {
	name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
	return harPair{name, value}
}

// queryOf keeps the order of the parameters, which url.ParseQuery loses.
func queryOf(address string) []harPair {
	unescape := func(raw string) string {
		if text, err := url.QueryUnescape(raw); err == nil {
			return text
		}
		return raw
	}
	_, query, _ := strings.Cut(address, "?")
	parameters := []harPair{}
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		parameters = append(parameters, harPair{unescape(name), unescape(value)})
	}
	return parameters
}

// textOf returns a body as text if it is in UTF-8, and else in base64.
func textOf(body []byte, mayBeUTF8 bool) (text, encoding string) {
	if mayBeUTF8 && utf8.Valid(body) {
		return string(body), ""
	}
	return base64.StdEncoding.EncodeToString(body), "base64"
}
