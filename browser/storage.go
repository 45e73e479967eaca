package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// Storage is what sites have left in a browser, such as a login. Its JSON form is Playwright's storage state.
type Storage struct {
	Cookies []Cookie `json:"cookies"`
	Origins []Origin `json:"origins"`
}

// Cookie is one cookie of a [Storage].
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"` // with a dot in front if it is for subdomains too
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // in seconds since 1970, or -1 for the end of the session
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"` // Strict, Lax or None
}

// Origin is the storage of one origin, such as https://shop.example.
type Origin struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// IndexedDB holds the databases as Playwright saves them. A tab restores them, but [Tab.Storage] does not read them.
	IndexedDB json.RawMessage `json:"indexedDB,omitempty"`
}

// Item is one entry of local storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func (t *Tab) restore(ctx context.Context, storage Storage) error {
	for _, c := range storage.Cookies {
		params := map[string]any{"name": c.Name, "value": c.Value, "path": c.Path, "httpOnly": c.HTTPOnly, "secure": c.Secure}
		// Chrome makes a host-only cookie only if it is given an address in place of a domain.
		switch {
		case strings.HasPrefix(c.Domain, "."):
			params["domain"] = c.Domain
		case c.Secure:
			params["url"] = "https://" + c.Domain + c.Path
		default:
			params["url"] = "http://" + c.Domain + c.Path
		}
		if c.Expires > 0 {
			params["expires"] = c.Expires
		}
		if c.SameSite == "Strict" || c.SameSite == "Lax" || c.SameSite == "None" && c.Secure {
			params["sameSite"] = c.SameSite
		}
		// A file from another browser may hold a cookie that Chrome refuses, as it would from the site.
		if err := t.call(ctx, "Network.setCookie", params, nil); err != nil && !isCommandError(err) {
			return err
		}
	}
	return nil
}

// restoreOrigins has each origin's storage restored when the session's tab or frame first shows that origin.
func (t *Tab) restoreOrigins(ctx context.Context, session *chromedp.Target, storage Storage) error {
	if len(storage.Origins) == 0 {
		return nil
	}
	origins, err := json.Marshal(storage.Origins)
	if err != nil {
		return err
	}
	_, err = sendTo(ctx, t, session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: fmt.Sprintf("%s\nrestoreStorage(%s)", storageScript, origins), WorldName: worldName + "-storage",
	})
	return err
}

// Storage returns all of the tab's cookies, and the local storage of each origin that the tab shows now
// or showed at an earlier call of Storage.
func (t *Tab) Storage(ctx context.Context) (Storage, error) {
	frames, err := t.frames(ctx)
	if err != nil {
		return Storage{}, err
	}
	for _, frame := range frames {
		shown, err := run[*Origin](ctx, t, frame, "readStorage")
		if err != nil {
			return Storage{}, err
		}
		if shown != nil {
			t.origins = slices.DeleteFunc(t.origins, func(o Origin) bool { return o.Origin == shown.Origin })
		}
		if shown != nil && len(shown.LocalStorage) > 0 {
			t.origins = append(t.origins, *shown)
		}
	}
	storage := Storage{Cookies: []Cookie{}, Origins: append([]Origin{}, t.origins...)}
	err = t.command(ctx, commandTimeout, func(ctx context.Context) error {
		chrome := chromedp.FromContext(t.ctx)
		return chrome.Browser.Call(ctx, "Storage.getCookies", map[string]any{"browserContextId": chrome.BrowserContextID}, &storage)
	})
	for i, c := range storage.Cookies {
		if c.SameSite == "" {
			storage.Cookies[i].SameSite = "Lax" // Chrome's default, which the format wants spelled out
		}
	}
	return storage, err
}
