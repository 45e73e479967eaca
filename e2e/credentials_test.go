package e2e

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/pagedrain/pagedrain/internal/scrape/drain"
	"github.com/pagedrain/pagedrain/internal/store/database"
)

const firstKey, secondKey, thirdKey = "k1Zq8vX3mN7pL2wR", "k2Ty5bH9cJ4dF6gS", "k3Ue1aK0oV8iM5nB"

// A keyedShop wants its API key in every address, and so repeats the key in its next links and its records' links.
type keyedShop struct {
	*shop
	key atomic.Value
}

func newKeyedShop(t testing.TB) *keyedShop {
	s := &keyedShop{shop: newShop(t)}
	s.key.Store(firstKey)
	withKey := func(pattern string, answer func(r *http.Request, query string) string) {
		s.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if key := r.FormValue("api_key"); key == s.key.Load() {
				write(w, "text/html", page(answer(r, "?api_key="+url.QueryEscape(key)), ""))
			} else {
				http.Error(w, "wrong key", http.StatusUnauthorized)
			}
		})
	}
	withKey("/list", func(r *http.Request, query string) (markup string) {
		n := max(number(r, "page"), 1)
		for _, p := range products((n-1)*batchSize, batchSize) {
			markup += strings.Replace(cardsOf([]product{p}), idOf(p), idOf(p)+query, 1)
		}
		if n*batchSize < stock {
			markup += fmt.Sprintf(`<a rel="next" href="/list%s&amp;page=%d">Next</a>`, query, n+1)
		}
		return markup
	})
	withKey("/product/{id}", func(r *http.Request, query string) string {
		return `<p id="about">All about ` + r.PathValue("id") + `</p><a href="/list` + query + `">Back</a>`
	})
	return s
}

// use gives the shop a key, and the user a profile that spells it as written.
func (s *keyedShop) use(u *user, key, written string) {
	s.key.Store(key)
	u.env = []string{"K=" + key}
	u.write("shop.yaml", "url: "+s.list+"?api_key="+written+`
mode: http
key: url
fields: {title: h3, price: .price, url: {css: a, attr: href, type: url}}
detail: {follow: url, fields: {about: '#about'}}`)
}

// hides checks that a key is nowhere, not even in the compressed batches.
func (c *command) hides(key string) *command {
	c.Helper()
	c.keepsSecret(key)
	db, err := database.OpenExisting(c.Context(), cmp.Or(c.db, filepath.Join(c.folder, "pagedrain.db")))
	if err != nil {
		c.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	rows, err := db.QueryContext(c.Context(), `SELECT batch FROM steps WHERE batch IS NOT NULL`)
	if err != nil {
		c.Fatal(err)
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var blob []byte
		_ = rows.Scan(&blob) // an empty blob fails to decode
		if batch, err := drain.DecodeBatch(blob); err != nil || strings.Contains(string(batch.Encode()), key) {
			c.Fatalf("a staged batch is damaged (%v) or holds the key", err)
		}
	}
	if err := rows.Err(); err != nil {
		c.Fatal(err)
	}
	return c
}

func (c *command) changesNothing() *command {
	c.Helper()
	if r := c.completes("http").report(); r.New+r.Changed+r.Gone > 0 {
		c.Errorf("%d records are new, %d changed and %d gone, want none:\n%s", r.New, r.Changed, r.Gone, &c.stderr)
	}
	return c
}

func (s *keyedShop) killMidway(t *testing.T, u *user) *command {
	await := s.stallAt(t, 4)
	c := u.startDrain("shop.yaml")
	await()
	u.awaitStored(1)
	_ = c.Process.Kill()
	return c.ends(-1)
}

func TestAKeyInTheAddressIsNeverStoredAndMayBeReplaced(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newKeyedShop(t)
	s.use(u, firstKey, "${K}")
	s.killMidway(t, u).hides(firstKey)
	c := u.drain(0, "shop.yaml").completes("http").hides(firstKey)
	if r := c.report(); !r.Resumed || r.Details.Read != stock || r.Lists[0].URL != s.list+"?api_key=${K}" {
		t.Errorf("resumed: %t, detail pages: %d, address: %s", r.Resumed, r.Details.Read, r.Lists[0].URL)
	}
	u.drain(0, "shop.yaml").changesNothing().says("as in the last run").hides(firstKey)
	u.run(0, "reprocess", "shop.yaml").says("new=0 changed=0 gone=0").hides(firstKey)
	u.run(0, "inspect", "shop.yaml").hides(firstKey)

	s.use(u, secondKey, "${K}")
	u.drain(0, "shop.yaml").changesNothing().hides(secondKey)
	s.key.Store(thirdKey)
	u.drain(1, "shop.yaml").concludes("failed", "auth").hides(secondKey)
	u.run(0, "export", "shop").gives(products(0, stock)).hides(secondKey)
}

// A key that is written out in the profile is stored as the first release stored any key.
func TestAStoredKeyIsMaskedAndItsRunResumes(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newKeyedShop(t)
	for _, key := range []string{firstKey, secondKey} {
		s.use(u, key, key)
		u.drain(0, "shop.yaml").completes("http")
	}
	s.killMidway(t, u)
	s.use(u, secondKey, "${K}")
	if !u.drain(0, "shop.yaml").changesNothing().hides(firstKey).hides(secondKey).report().Resumed {
		t.Error("the run was not resumed")
	}
}

func TestAKeyThatIsWrittenOutIsNotedAndNotLogged(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newKeyedShop(t)
	s.use(u, firstKey, firstKey)
	const note = "write api_key=${API_KEY} in a profile"
	if log := u.drain(0, "shop.yaml").says(note).stderr.String(); strings.Contains(log, firstKey) {
		t.Errorf("the log has the key: %s", log)
	}
	s.use(u, firstKey, "${K}")
	if log := u.drain(0, "shop.yaml").stderr.String(); strings.Contains(log, "written out") {
		t.Errorf("a key in a variable is noted: %s", log)
	}
}

func TestHealMendsLinksAndDetailsThatNeedTheKey(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newKeyedShop(t)
	s.use(u, firstKey, "${K}")
	u.drain(0, "shop.yaml")
	u.write("shop.yaml", strings.NewReplacer("css: a,", "css: a.gone,", "#about", "#gone").Replace(u.read("shop.yaml")))
	u.run(0, "heal", "shop.yaml", "--write").says("fields.url is mended", "detail.fields.about is mended").hides(firstKey)
	if profile := u.read("shop.yaml"); !strings.Contains(profile, "?api_key=${K}\n") {
		t.Errorf("the profile has lost its variable: %s", profile)
	}
	u.drain(0, "shop.yaml").changesNothing()
}

func TestAStoredKeyIsMaskedAfterItWasReplaced(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newKeyedShop(t)
	s.use(u, firstKey, firstKey)
	u.drain(0, "shop.yaml").completes("http")
	s.use(u, secondKey, "${K}")
	u.drain(0, "shop.yaml").changesNothing().hides(firstKey).hides(secondKey)
}

func TestAStoredKeyOfTheAPISectionIsMasked(t *testing.T) {
	t.Parallel()
	u, s := newUser(t), newShop(t)
	s.HandleFunc("/api", func(w http.ResponseWriter, r *http.Request) {
		send(w, object{"items": []object{{"id": 1, "link": "/product/1?api_key=" + r.FormValue("api_key")}}})
	})
	u.env = []string{"K=" + firstKey}
	profile := "url: " + s.list + "\napi: {url: '" + s.url + "/api?api_key=%s', records: $.items}"
	u.drain(0, u.write("shop.yaml", fmt.Sprintf(profile, firstKey)))
	u.drain(0, u.write("shop.yaml", fmt.Sprintf(profile, "${K}"))).says("new=0 changed=0 gone=0").hides(firstKey)
}
