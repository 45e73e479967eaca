package preview

import (
	"fmt"
	"image"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// membersPage repeats a visitor's key, cookie and password wherever it can, and always in red. Its list shows once the
// password has been given.
func membersPage(r *http.Request) string {
	session, err := r.Cookie("member")
	if err != nil {
		return "<h1>For members only</h1>"
	}
	key, password := r.URL.Query().Get("key"), r.PostFormValue("password")
	page := `<style>.echo{color:red;font:bold 24px monospace}</style>
		<form method="post"><input class="echo" name="password" value="` + password + `"><button id="enter">Enter</button></form>`
	if password == "" {
		return page
	}
	page += fmt.Sprintf(`<p class="echo">%s</p><div class="echo" style="width:20px">%s</div><p><span class="echo" style="display:contents">%[1]s</span></p>
		<select class="echo"><option>%[3]s</select>`, key, session.Value, password)
	echoes := strings.NewReplacer(`">Sencha`, "?key="+key+`">Sencha`, "oak", session.Value, "elm", password)
	return page + "<main>" + echoes.Replace(cardsFrom(0, teasPerBatch)) + "</main>"
}

func TestASitesSecretsAreNotShown(t *testing.T) {
	s := newShop(t, browser.Options{})
	const key, session, password = "k3yK3y9xQ2mZ", "s3ss10nV4lu3", "correcthorse"
	site := profile.ForAddress(s.url + "/members?key=" + key)
	site.Variables, site.Credentials = []string{key, password}, []secret.Credential{{Name: "KEY", Value: key, Parameter: "key"}}
	site.Before = []profile.Step{{Fill: "input", Value: password}, {Click: "#enter"}}
	site.Auth = filepath.Join(t.TempDir(), "login.json")
	s.must(os.WriteFile(site.Auth, []byte(`[{"name": "member", "value": "`+session+`", "domain": "127.0.0.1", "path": "/"}]`), 0o600))

	l := s.look(jobFor(site))
	mistyped := l.Draft.Profile
	mistyped.Fields = profile.Fields{{Name: "shelf", CSS: ".shelf", Type: "date"}}
	shown := fmt.Sprint(s.rows(l, l.Draft.Profile), s.rows(l, mistyped), l.Picks(l.Draft.Profile), l.Lists, l.Doubts, l.Draft.examples)
	for _, value := range []string{key, session, password} {
		if strings.Contains(shown, value) || !strings.Contains(shown, "?key=${KEY}") {
			t.Errorf("of %s, the look shows %s", value, shown)
		}
	}
	if at, found := findRed(s.picture(l)); found {
		t.Errorf("the picture shows a secret at %v", at)
	}
}

func findRed(picture image.Image) (_ image.Point, found bool) {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xc000 && g < 0x5000 && b < 0x5000 {
				return image.Pt(x, y), true
			}
		}
	}
	return image.Point{}, false
}
