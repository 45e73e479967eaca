package cli

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// isSavedFile reports whether an argument names a saved page or a snapshot. A PDF counts too, so that the error
// says that it is no page, and not that it is a broken profile.
func isSavedFile(argument string) bool {
	extension := strings.ToLower(filepath.Ext(argument))
	return !isAddress(argument) && (strings.Contains(extension, "htm") || extension == ".mht" || extension == ".pdf" || extension == snapshotExtension)
}

// maxSnapshotBytes leaves room for a page of the largest size in each of a snapshot's four views of it.
const maxSnapshotBytes = 4 * fetch.MaxBody

// readSnapshot reads a snapshot, or a saved page that came from the address base.
func readSnapshot(path, base string) (*survey.Snapshot, error) {
	if strings.EqualFold(filepath.Ext(path), snapshotExtension) {
		text, err := readSaved(path, "a snapshot", maxSnapshotBytes)
		if err != nil {
			return nil, err
		}
		snapshot, err := survey.Load(text)
		if err != nil {
			return nil, hint.Wrap(fmt.Errorf("%s: %w", path, err), "save one with pagedrain inspect URL --snapshot FILE")
		}
		return snapshot, nil
	}
	body, err := readSaved(path, "a page", fetch.MaxBody)
	if err != nil {
		return nil, err
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".mhtml" || extension == ".mht" {
		page, err := pageInArchive(body)
		if err != nil {
			return nil, hint.Wrap(fmt.Errorf("%s: %w", path, err), "save the page again, as a single file or as HTML only")
		}
		page.URL = cmp.Or(base, page.URL)
		return discover.SnapshotOfFile(path, page)
	}
	mediaType := "text/html"
	sniffed := http.DetectContentType(body)
	if isBinary := strings.HasPrefix(sniffed, "image/") || sniffed == "application/pdf" || strings.HasSuffix(sniffed, "zip"); isBinary {
		mediaType = sniffed
	}
	return discover.SnapshotOfFile(path, message.Response{URL: base, Status: http.StatusOK, Header: http.Header{"Content-Type": {mediaType}}, Body: body})
}

func readSaved(path, kind string, limit int) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, usage(hint.Wrap(err, "name "+kind+" that you have saved"))
	}
	defer func() { _ = file.Close() }()
	content, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if err == nil && len(content) > limit {
		err = fmt.Errorf("%s is larger than %d MiB, the limit for %s", path, limit>>20, kind)
	}
	return content, err
}
