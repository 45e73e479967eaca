package secret

import "testing"

func TestAMaskGivesEachSpellingBack(t *testing.T) {
	mask := NewMask(Credential{Name: "K", Value: "ab+cd/ef=="}, Credential{Name: "PIN", Value: "1234", Parameter: "pin"})
	for plain, masked := range map[string]string{
		"?key=ab+cd/ef==":                         "?key=${K}",
		"?key=ab%2Bcd%2Fef%3D%3D":                 "?key=%24%7BK%7D",
		"?back=%3Fk%3Dab%252Bcd%252Fef%253D%253D": "?back=%3Fk%3D%2524%257BK%257D",
		`{"price":1234,"url":"?pin=1234"}`:        `{"price":1234,"url":"?pin=${PIN}"}`,
	} {
		if got := mask.Hide(plain); got != masked {
			t.Errorf("Hide(%s) = %s, want %s", plain, got, masked)
		}
		if got := mask.Reveal(masked); got != plain {
			t.Errorf("Reveal(%s) = %s, want %s", masked, got, plain)
		}
	}
}

func TestALinkGetsOnlyItsOwnSitesCredential(t *testing.T) {
	mask := NewMask(Credential{Name: "K", Value: "k1Zq8vX3", Site: "shop.example"})
	for link, want := range map[string]string{
		"https://img.shop.example/?k=${K}": "https://img.shop.example/?k=k1Zq8vX3",
		"https://other.example/?k=${K}":    "https://other.example/?k=${K}",
	} {
		if got := mask.RevealLink(link); got != want {
			t.Errorf("RevealLink(%s) = %s, want %s", link, got, want)
		}
	}
}
