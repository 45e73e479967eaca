package profile

import (
	"cmp"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

func TestOnlyCredentialsAreMaskedInAStoredAddress(t *testing.T) {
	const random = "k1Zq8vX3mN7pL2wR"
	for _, c := range []struct {
		written, name, value string
		want                 string // "" if the address is stored as it is written
	}{
		{"https://a.example/?api_key=${K}", "K", random, ""},
		{"https://a.example/1234?api_key=${K}", "K", "1234", ""},
		{"https://a.example/?k=${K}", "K", random, ""},
		{"https://a.example/?key=${K}", "K", "sesame", ""},
		{"https://a.example/?appid=${WEATHER}", "WEATHER", random, ""},
		{"https://a.example/?t=${SHOP_KEY}", "SHOP_KEY", "ab+cd/ef==", ""},
		{"https://a.example/bot${TOKEN}/updates", "TOKEN", "12:" + random, ""},
		{"${URL}", "URL", "https://a.example/?c=teas&token=" + random, "https://a.example/?c=teas&token=${URL.token}"},
		{"${BASE}/teas", "BASE", "https://a.example/" + random, "https://a.example/" + random + "/teas"},
		{"https://a.example/?c=${CATEGORY}", "CATEGORY", random, "https://a.example/?c=" + random},
		{"https://a.example/?key=${PROJECT}", "PROJECT", "KETTLES", "https://a.example/?key=KETTLES"},
		{"https://a.example/?sort_key=${S}", "S", "price-down", "https://a.example/?sort_key=price-down"},
		{"https://a.example/?id=${X}", "X", random, "https://a.example/?id=" + random},
		{"https://a.example/${SHOP}", "SHOP", random, "https://a.example/" + random},
		{"https://a.example/?q=${X}", "X", "green-teas", "https://a.example/?q=green-teas"},
	} {
		t.Setenv(c.name, c.value)
		p, err := Parse("a.yaml", []byte("url: "+c.written))
		if err != nil {
			t.Fatal(err)
		}
		stored := p.StoredLists()[0]
		if want := cmp.Or(c.want, c.written); stored != want {
			t.Errorf("%s with %s is stored as %s, want %s", c.written, c.value, stored, want)
		}
		if revealed := p.Mask().RevealLink(stored); revealed != p.URL[0] {
			t.Errorf("%s comes back as %s, want %s", stored, revealed, p.URL[0])
		}
	}
}

func TestWrittenCredentialsAreFoundByTheirParameters(t *testing.T) {
	const query = "?api-key=k1Zq8vX3mN7p&auth=true&list=k2Ty5bH9cJ4dF6gS&page_token=k3Ue1aK0oV8i&secret=k4Wd7sA2xC9v"
	site := Profile{URL: Strings{"https://shop.example/" + query}, Credentials: []secret.Credential{{Name: "SHOP_SECRET", Value: "k4Wd7sA2xC9v"}}}
	want := secret.Credential{Name: "API_KEY", Value: "k1Zq8vX3mN7p", Parameter: "api-key"}
	if got := site.WrittenCredentials(); len(got) != 1 || got[0] != want {
		t.Errorf("got %v, want only %v", got, want)
	}
}
