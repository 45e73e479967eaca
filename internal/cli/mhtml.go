package cli

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/mail"
	"strings"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// pageInArchive returns the page in an MHTML file, which a browser writes for "Webpage, Single File".
// By RFC 2557, the page is the first part.
func pageInArchive(archive []byte) (message.Response, error) {
	errNoArchive := errors.New("it is no MHTML archive of a page")
	parsed, err := mail.ReadMessage(bytes.NewReader(archive))
	if err != nil {
		return message.Response{}, errNoArchive
	}
	_, parameters, _ := mime.ParseMediaType(parsed.Header.Get("Content-Type")) // without a boundary, there is no part
	part, err := multipart.NewReader(parsed.Body, parameters["boundary"]).NextPart()
	if err != nil || !strings.Contains(part.Header.Get("Content-Type"), "html") {
		return message.Response{}, errNoArchive
	}
	var content io.Reader = part // the reader has undone quoted-printable
	if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
		content = base64.NewDecoder(base64.StdEncoding, part)
	}
	body, err := io.ReadAll(content)
	if err != nil {
		return message.Response{}, errors.New("its page is cut short or damaged")
	}
	address := cmp.Or(part.Header.Get("Content-Location"), parsed.Header.Get("Snapshot-Content-Location"))
	if !strings.HasPrefix(address, "http") {
		address = ""
	}
	return message.Response{URL: address, Status: http.StatusOK, Header: http.Header{"Content-Type": part.Header["Content-Type"]}, Body: body}, nil
}
