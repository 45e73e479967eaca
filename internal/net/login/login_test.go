package login_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pagedrain/pagedrain/internal/net/login"
)

func read(t *testing.T, text string) (string, error) {
	path := filepath.Join(t.TempDir(), "my login")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	storage, err := login.Read(path)
	return fmt.Sprint(storage), err
}

func TestBothFormatsAsPeopleSaveThem(t *testing.T) {
	for text, want := range map[string]string{
		"# Netscape HTTP Cookie File\n\nshop.test\tTRUE\t/\tTRUE\t2000000000\tsid\ta=b c\n#HttpOnly_.shop.test\tFALSE\t/x\tFALSE\t0\tempty\n": "{[{sid a=b c .shop.test / 2e+09 false true } {empty  shop.test /x -1 true false }] []}",
		`{"cookies": [{"name": "sid", "value": "é", "domain": ".shop.test", "expires": 1.5, "sameSite": "Lax", "partitionKey": "x"}],` + "\n" +
			`"origins": [{"origin": "https://shop.test", "localStorage": [{"name": "a", "value": "b"}]}]}`: "{[{sid é .shop.test / 1.5 false false Lax}] [{https://shop.test [{a b}] []}]}",
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), wide} {
			if got, err := read(t, saved); got != want || err != nil {
				t.Errorf("%q: got %s, %v", saved, got, err)
			}
		}
	}
}

func TestSpaceAroundAColumnIsNoPartOfACookie(t *testing.T) {
	const want = "{[{sid a .shop.test / -1 false true }] []}"
	if got, err := read(t, "# cookies\rshop.test \t TRUE \t/\tTRUE\t0\t sid \ta\t\r"); got != want || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAFileThatIsNoLoginIsRefusedWithoutBeingQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no cookie",
		"{}":                                "no cookie",
		"sid=hush":                          "line 1 is neither",
		"#\na\tTRUE\t/\tFALSE\thush\tn\tv":  "line 2 has no",
		"{\n\"cookies\": [hush":             "broken in line 2",
		`["hush"]`:                          "does not fit",
		"a\tTRUE\t/\tFALSE\tNaN\tn\thush":   "line 1 has no",
		"a\tTRUE\t/\tFALSE\t0\tn\t\x1bhush": "line 1 has no",
		"a\tTRUE\t/\tFALSE\t0\tn\tv\thush":  "line 1 has no",
		strings.Repeat("#", 16<<20+1):       "larger than 16 MiB",
		`{"cookies": [{"value": "hush"}]}`:  "cookie 1 has no domain",
		`{"cookies": [{"domain": "a", "value": "hush\r\nX: y"}]}`: "cookie 1",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%.80q: got %v", text, err)
		}
	}
}
