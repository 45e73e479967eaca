package jsonpath_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
)

func TestAll(t *testing.T) {
	document := gjson.Parse(`{"a":[{"id":9007199254740993},{"id":1.50},{}],"odd.key":{"0":"zero"},"text":"{\"n\":[7]}","none":null}`)
	for path, want := range map[jsonpath.Path]string{
		"$.a[0].id":      "9007199254740993",
		"$.a[-2].id":     "1.50",
		"$.a[*].id":      "9007199254740993 1.50",
		`$["odd.key"].0`: `"zero"`,
		"$.text.n[0]":    "7",
		"$.none":         "null",
		"$.*.n[0]":       "7",
		"$.a.*":          "",
		"$.a[3]":         "",
		"$.a[-4]":        "",
		"$.a.0":          "",
		"$.a*":           "",
		"$.@this":        "",
		"":               "",
	} {
		var got []string
		for _, value := range path.All(document) {
			got = append(got, value.Raw)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s finds %s, want %s", path, got, want)
		}
	}
}

func TestBadPaths(t *testing.T) {
	for _, path := range []jsonpath.Path{"", "items", "$items", "$.", "$..a", "$.a[", "$.a[?(@.b)]", "$.a b"} {
		if _, err := path.Compile(); err == nil {
			t.Errorf("%q compiles", path)
		}
	}
}

func noise(random *rand.Rand) (text string) {
	pieces := strings.Split(`a é 😀 0 . * ? # @ | ! $ [ ] { } : , " \ - _`+" \x00 \n \x7f \u009b \u00a0", " ")
	for range random.IntN(5) {
		text += pieces[random.IntN(len(pieces))]
	}
	return text
}

func randomValue(random *rand.Rand, depth int) string {
	switch kind := random.IntN(4); {
	case depth == 0:
		return strconv.FormatUint(random.Uint64(), 10)
	case kind == 0:
		return "[" + randomValue(random, depth-1) + ", " + jsonpath.Quote(noise(random)) + "]"
	case kind == 1:
		return jsonpath.Quote(randomValue(random, depth-1))
	}
	var object jsonpath.Object
	for range random.IntN(4) {
		object.Add(noise(random), randomValue(random, depth-1))
	}
	return object.String()
}

func TestEachWalkedPathFindsItsValue(t *testing.T) {
	for seed := range uint64(500) {
		text := randomValue(rand.New(rand.NewPCG(seed, 1)), 3)
		if !json.Valid([]byte(text)) {
			t.Fatalf("seed %d: %s is no JSON", seed, text)
		}
		jsonpath.Walk(gjson.Parse(text), func(path jsonpath.Path, value gjson.Result) bool {
			if got := path.Get(gjson.Parse(text)); got.Raw != value.Raw {
				t.Fatalf("seed %d: %s in %s is %s, want %s", seed, path, text, got.Raw, value.Raw)
			}
			return true
		})
	}
}

func TestQuoteRoundTripsWithoutControls(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var got string
		text := noise(random)
		quoted := jsonpath.Quote(text)
		if err := json.Unmarshal([]byte(quoted), &got); err != nil || got != text || strings.ContainsAny(quoted, "\x7f\u009b") {
			t.Fatalf("%q is quoted as %q (%v)", text, quoted, err)
		}
	}
}

func TestObjectKeepsOrderAndFirstValue(t *testing.T) {
	var object jsonpath.Object
	object.Add("z", "1")
	object.Add("a", "2")
	object.Add("z", "3")
	if got := object.String(); got != `{"z":1,"a":2}` {
		t.Error(got)
	}
}
