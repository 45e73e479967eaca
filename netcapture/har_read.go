package netcapture

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
)

const (
	maxHARSize  = 256 << 20 // the file is held in memory, with a copy of each body
	maxHARCalls = 250_000   // a call takes a kilobyte of memory, however few bytes it has in the file
)

// ReadHAR returns the entries of a HAR file of up to 256 MiB and 250,000 calls, in the order in which they started.
// The file may be in UTF-8 or UTF-16. A body that the file leaves out is empty. A call whose body Firefox has cut
// short has a Failure.
func ReadHAR(r io.Reader) ([]Call, error) {
	file, err := io.ReadAll(io.LimitReader(r, maxHARSize+1))
	if err != nil {
		return nil, err
	}
	if len(file) > maxHARSize {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a HAR file", maxHARSize>>20)
	}
	text, err := harJSON(file)
	if err != nil {
		return nil, err
	}
	// Exporters disagree about which fields there are and about their types, so nothing is decoded strictly.
	entries := gjson.GetBytes(text, "log.entries")
	if !entries.IsArray() {
		return nil, errors.New("it is JSON, but not a HAR file: it has no array log.entries")
	}
	var calls []Call
	for number, entry := range entries.ForEach {
		call, err := readEntry(entry)
		if err != nil {
			return nil, fmt.Errorf("entry %d: %w", number.Int()+1, err)
		}
		for call := range withMessages(call, entry) {
			if len(calls) == maxHARCalls {
				return nil, fmt.Errorf("it has more than %d calls, the limit for a HAR file", maxHARCalls)
			}
			calls = append(calls, call)
		}
	}
	if !slices.ContainsFunc(calls, func(call Call) bool { return call.Started.IsZero() }) {
		slices.SortStableFunc(calls, func(a, b Call) int { return a.Started.Compare(b.Started) })
	}
	for i := range calls {
		calls[i].Number = i + 1
	}
	return calls, nil
}

// harJSON returns a file's text as valid JSON in UTF-8, or what is wrong with it.
func harJSON(file []byte) ([]byte, error) {
	const gzipMagic, zipMagic = "\x1f\x8b", "PK\x03\x04"
	if bytes.HasPrefix(file, []byte(gzipMagic)) || bytes.HasPrefix(file, []byte(zipMagic)) {
		return nil, errors.New("it is a compressed archive, not a HAR file; unpack it first")
	}
	text, err := toUTF8(file)
	if err != nil {
		return nil, fmt.Errorf("its text cannot be decoded: %w", err)
	}
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case json.Valid(text):
		return text, nil
	case start[0] != '{':
		return nil, errors.New("it is not a HAR file: it does not start with a JSON object")
	}
	err = json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("its JSON is broken on line %d: %w", 1+bytes.Count(text[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	}
	if err == nil {
		return nil, errors.New("it is not a HAR file: more text follows its JSON object")
	}
	return nil, fmt.Errorf("it is cut short: its JSON breaks off after %d bytes", len(file))
}

// toUTF8 recognises UTF-16 by its byte-order mark or its first brace. It makes no copy of a file in UTF-8.
func toUTF8(file []byte) ([]byte, error) {
	switch string(file[:min(len(file), 2)]) {
	case "\xff\xfe", "{\x00":
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(file)
	case "\xfe\xff", "\x00{":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().Bytes(file)
	}
	return bytes.TrimPrefix(file, []byte("\ufeff")), nil
}

func readEntry(entry gjson.Result) (call Call, err error) {
	request, response := entry.Get("request"), entry.Get("response")
	call = Call{
		Took:   time.Duration(max(entry.Get("time").Float(), 0) * float64(time.Millisecond)),
		Method: strings.ToUpper(cmp.Or(request.Get("method").Str, http.MethodGet)), URL: request.Get("url").Str,
		RequestHeader: readHeader(request), Header: readHeader(response),
		Status: max(int(response.Get("status").Int()), 0), Failure: response.Get("_error").Str,
	}
	if address, _, _ := strings.Cut(call.URL, "#"); address == "" {
		return call, errors.New("it has no request.url")
	}
	call.Started, _ = time.Parse(time.RFC3339, entry.Get("startedDateTime").Str) // if a time is missing, the file's order is kept
	if call.Status == 0 {
		call.Failure = cmp.Or(call.Failure, "no answer came")
	}
	if cookies := pairs(request.Get("cookies"), func(text string) string { return text }); len(cookies) > 0 && call.RequestHeader.Get("Cookie") == "" {
		call.RequestHeader.Set("Cookie", strings.Join(cookies, "; "))
	}
	posted := request.Get("postData")
	if call.RequestBody, err = readBody(posted, call.RequestHeader); err != nil {
		return call, fmt.Errorf("its request: %w", err)
	}
	if len(call.RequestBody) == 0 {
		call.RequestBody = formOf(posted.Get("params"), call.RequestHeader)
	}
	content := response.Get("content")
	if call.Body, err = readBody(content, call.Header); err != nil {
		return call, fmt.Errorf("its answer: %w", err)
	}
	if isCutByFirefox(call.Body) {
		call.Failure = cmp.Or(call.Failure, "the file has only the first 1 MiB of the answer")
	}
	if content.Get("encoding").Str != "base64" && !isUTF8(call.Header) { // the exporter has decoded the text
		mediaType, _, _ := strings.Cut(call.Header.Get("Content-Type"), ";")
		call.Header.Set("Content-Type", mediaType+"; charset=utf-8")
	}
	call.Kind = kindOf(call, entry.Get("_resourceType").Str)
	return call, nil
}

// isCutByFirefox reports whether a body ends at the limit that Firefox has by default. The file need not say so: the
// size that it states may be the shortened one. A character that was cut in two moves the end by a few bytes.
func isCutByFirefox(body []byte) bool {
	const limit = 1 << 20
	return len(body) > limit-utf8.UTFMax && len(body) < limit+utf8.UTFMax && !json.Valid(body)
}

func readHeader(message gjson.Result) http.Header {
	header := http.Header{}
	for _, field := range message.Get("headers").Array() {
		if name := field.Get("name").Str; name != "" && name[0] != ':' { // HTTP/2's pseudo-headers, such as :path, are no headers
			header.Add(name, field.Get("value").String())
		}
	}
	return header
}

// pairs returns each of the fields as name=value.
func pairs(fields gjson.Result, escape func(string) string) (joined []string) {
	for _, field := range fields.Array() {
		joined = append(joined, escape(field.Get("name").Str)+"="+escape(field.Get("value").String()))
	}
	return joined
}

// formOf returns the body of a form that a file gives as params in place of text.
func formOf(params gjson.Result, header http.Header) []byte {
	mediaType, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	fields := params.Array()
	if mediaType != "multipart/form-data" || len(fields) == 0 {
		return []byte(strings.Join(pairs(params, url.QueryEscape), "&"))
	}
	var body bytes.Buffer // writing to it never fails
	form := multipart.NewWriter(&body)
	if form.SetBoundary(parameters["boundary"]) != nil {
		header.Set("Content-Type", form.FormDataContentType())
	}
	for _, field := range fields {
		_ = form.WriteField(field.Get("name").Str, field.Get("value").String())
	}
	_ = form.Close()
	return body.Bytes()
}

// readBody returns the body in a content or postData object, and gives the header its type if that is missing.
func readBody(content gjson.Result, header http.Header) ([]byte, error) {
	if mediaType := content.Get("mimeType").Str; mediaType != "" && header.Get("Content-Type") == "" {
		header.Set("Content-Type", mediaType)
	}
	text := content.Get("text").Str
	if cmp.Or(content.Get("encoding").Str, content.Get("_encoding").Str) != "base64" {
		return []byte(text), nil
	}
	body, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "=\r\n"))
	if err != nil {
		return nil, errors.New("the body is not the base64 that it claims to be")
	}
	return body, nil
}

// isUTF8 reports whether a header names no charset other than UTF-8.
func isUTF8(header http.Header) bool {
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	return parameters["charset"] == "" || strings.EqualFold(parameters["charset"], "utf-8")
}

var assetType = regexp.MustCompile(`(?i)^(image|font|audio|video)/|css|font|wasm|javascript|ecmascript`)

// kindOf takes the kind from the _resourceType that only Chrome exports, else from the request's Sec-Fetch-Dest,
// else from the answer.
func kindOf(call Call, resourceType string) Kind {
	contentType := call.Header.Get("Content-Type")
	switch declared := strings.ToLower(cmp.Or(resourceType, call.RequestHeader.Get("Sec-Fetch-Dest"))); {
	case declared == "websocket", strings.HasPrefix(call.URL, "ws"):
		return WebSocket
	case call.Method == http.MethodOptions, !strings.HasPrefix(call.URL, "http"):
		return Other
	case declared == "xhr", declared == "fetch", declared == "ping", declared == "empty":
		return XHR
	case declared == "document", declared == "iframe", declared == "frame":
		return Document
	case isJSONP(call.Body):
		return Script
	case declared != "" && declared != "other", assetType.MatchString(contentType) && !json.Valid(call.Body):
		return Other
	case strings.Contains(contentType, "html") && looksLikeNavigation(call):
		return Document
	}
	return XHR
}

var wholePage = regexp.MustCompile(`(?i)<(!doctype|html)\b`)

// htmlPrefixLength leaves room for a comment or white space before the doctype.
const htmlPrefixLength = 1000

// looksLikeNavigation tells a page that was opened from a fragment of HTML that a script fetched.
func looksLikeNavigation(call Call) bool {
	if call.Method != http.MethodGet || call.RequestHeader.Get("X-Requested-With") != "" {
		return false
	}
	return strings.HasPrefix(call.RequestHeader.Get("Accept"), "text/html") || wholePage.Match(call.Body[:min(len(call.Body), htmlPrefixLength)])
}

// withMessages returns the call, or for a WebSocket the messages that Chrome lists with it.
func withMessages(call Call, entry gjson.Result) iter.Seq[Call] {
	return func(yield func(Call) bool) {
		received := false
		for _, message := range entry.Get("_webSocketMessages").ForEach {
			if message.Get("type").Str != "receive" {
				continue
			}
			received = true
			call.Status = http.StatusOK
			call.Body = []byte(message.Get("data").Str)
			if !yield(call) {
				return
			}
		}
		if !received {
			yield(call)
		}
	}
}
