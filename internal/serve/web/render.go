package web

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/system/term"
	"github.com/pagedrain/pagedrain/internal/system/version"
)

//go:embed templates static
var files embed.FS

// templates has a template for each file in templates/pages. Each is set in the layout, and can use all of templates/parts.
type templates map[string]*template.Template

func parseTemplates(canEdit bool) templates {
	helpers := template.FuncMap{
		"number": term.Number, "count": term.Count, "ago": ago, "version": version.Number,
		"sitePath": sitePath, "runPath": runPath, "recordPath": recordPath,
		"sparkline": sparklineOf, "label": record.Label, "isScreenshot": isScreenshot, "advice": hint.Pages.Word,
		"canEdit": func() bool { return canEdit },
	}
	pages := templates{}
	paths, _ := fs.Glob(files, "templates/pages/*.html") // the pattern is valid
	for _, file := range paths {
		page := template.New("layout.html").Funcs(helpers)
		pages[strings.TrimSuffix(path.Base(file), ".html")] = template.Must(page.ParseFS(files, "templates/layout.html", "templates/parts/*.html", file))
	}
	return pages
}

func (s *server) render(w http.ResponseWriter, r *http.Request, status int, page string, view any) error {
	_, cookieErr := r.Cookie(sessionCookie)
	loggedIn := cookieErr == nil && s.token != "" && page != "login"
	var text bytes.Buffer
	if err := s.pages[page].Execute(&text, map[string]any{"View": view, "LoggedIn": loggedIn}); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = text.WriteTo(w) // the client may be gone
	return nil
}

func seeOther(w http.ResponseWriter, r *http.Request, location string) error {
	http.Redirect(w, r, location, http.StatusSeeOther)
	return nil
}

func sitePath(name string) string { return "/sites/" + url.PathEscape(name) }

func runPath(id int64) string { return "/runs/" + strconv.FormatInt(id, 10) }

func recordPath(site, key string) string {
	return sitePath(site) + "/record?key=" + url.QueryEscape(key)
}

// ago describes a time relative to now, such as "5 min ago" or "in 3 days".
func ago(t time.Time) string {
	const day = 24 * time.Hour
	var length string
	switch distance := time.Since(t).Abs(); {
	case distance < time.Minute:
		length = fmt.Sprint(max(int(distance.Seconds()), 1), " s")
	case distance < time.Hour:
		length = fmt.Sprint(int(distance.Minutes()), " min")
	case distance < 2*day:
		length = fmt.Sprint(int(distance.Round(time.Hour).Hours()), " h")
	default:
		length = fmt.Sprint(int(distance.Round(day)/day), " days")
	}
	if time.Until(t) > 0 {
		return "in " + length
	}
	return length + " ago"
}
