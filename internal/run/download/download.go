// Package download fetches the files that are due in a run. Start with [Files]. Package publish says which files
// are due, package crawl takes them through the queue, and package filestore keeps them.
package download

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/run/crawl"
	"github.com/pagedrain/pagedrain/internal/run/publish"
	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Options say which files to download, and where to.
type Options struct {
	crawl.Options
	Folder      *filestore.Folder
	Due         [][]string // the addresses, for each of the site's lists
	AlreadyDone int        // how many files were dealt with before the run was resumed
}

// Files saves the files that are due. Its contexts and results are those of [crawl.Job.Run].
func Files(ctx, reading context.Context, options Options) (publish.CrawlResult, error) {
	if err := options.Folder.RemoveUnfinished(); err != nil {
		return publish.CrawlResult{}, err
	}
	return crawl.Job[string]{
		Options: options.Options, QueueList: publish.FileList, Plural: "files", Due: options.Due,
		Address: func(address string) string { return address },
		Fetch:   options.saveFile, SuggestsOutage: hostMayBeDown,
		Milestone: func(tried, due int) drain.Milestone {
			return drain.Milestone{Files: options.AlreadyDone + tried, FilesDue: options.AlreadyDone + due}
		},
	}.Run(ctx, reading)
}

// saveFile downloads one file, and returns the record to stage; see [publish.FileList].
func (o Options) saveFile(ctx context.Context, session *visit.Session, address string) (record.Record, error) {
	err := session.Download(ctx, o.Site.Mask.RevealLink(address), func(response message.Response, body io.Reader) error {
		content := bufio.NewReader(body)
		start, err := content.Peek(filestore.SniffLength)
		if err != nil && err != io.EOF {
			return err
		}
		if what := substitute(start, response.MediaType(), address); what != "" {
			return hint.Wrap(cause.Refused.Errorf("%s answered with %s in place of a file", message.Public(address), what),
				"open the address in a browser; the site may want a login, or the field may point to a page about the file")
		}
		return o.Folder.Save(address, filestore.Extension(start, response.MediaType(), address), content)
	})
	if isLasting(err) {
		return publish.UnavailableFile(err), nil
	}
	return record.Record{}, err
}

// isLasting reports whether every run would fail to get a file for the same reason. Such a failure is only a warning,
// or one dead link would keep a site incomplete for ever.
func isLasting(err error) bool {
	return slices.Contains([]cause.Cause{cause.NotFound, cause.TooLarge, cause.Robots, cause.Unsafe}, cause.Of(err))
}

// substitute says what a site has sent in place of a file, such as its login page, or returns "" if it is a file.
func substitute(start []byte, declaredType, address string) string {
	sniffedType := http.DetectContentType(start)
	isText := strings.HasPrefix(sniffedType, "text/")
	saysItIsText := declaredType == "text/plain" || strings.HasSuffix(declaredType, "json") || strings.HasSuffix(declaredType, "/xml")
	addressIsOfText := slices.Contains([]string{"", ".txt", ".csv", ".ics", ".json", ".rtf"}, filestore.ExtensionIn(address))
	switch {
	case len(start) == 0:
		return "nothing"
	case !isText || declaredType == "image/svg+xml": // a drawing that starts with a comment is sniffed as HTML
		return ""
	case strings.HasPrefix(sniffedType, "text/html") || strings.Contains(declaredType, "html"):
		return "a web page"
	case saysItIsText && !addressIsOfText:
		return "a message"
	}
	return ""
}

// hostMayBeDown reports whether a file's failure may be that of its whole host. Any other failure must not count,
// or ten files that want a login would keep every run from the files after them.
func hostMayBeDown(err error) bool {
	return slices.Contains([]cause.Cause{cause.Network, cause.Server, cause.RateLimit, cause.Challenge, cause.Proxy}, cause.Of(err))
}
