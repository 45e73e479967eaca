package leaf_test

import (
	"encoding/base64"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// noise is a text made of all that the codecs treat specially.
func noise(random *rand.Rand) (text string) {
	for range random.IntN(10) {
		text += pick(random, "a", "Z", "7", "0", "é", "😀", " ", "+", "%", "%2", "%2f", "&", "=", "/", "?", ".", ",", ":", `"`, `'`, `\`, `\ud83d`,
			"{", "}", "[", "]", "null", "\n", "\xff", "eyJvIjoyMH0", `{"a":1}`, "://")
	}
	return text
}

// A layer packs a value among others, as a site might. It returns the steps that lead to the value.
type layer func(value string) (text, steps string)

func randomLayer(random *rand.Rand) layer {
	quote := func(text string) string { quoted, _ := json.Marshal(text); return string(quoted) }
	other, space := noise(random), pick(random, "", " ", "\n\t")
	object := func(raw string) (string, string) {
		return space + `{"id":18446744073709551615,` + space + `"other":` + quote(other) + `,"v":` + space + raw + `,"x":1.50e0}`, ".v"
	}
	return pick[layer](random,
		func(value string) (string, string) { return object(quote(value)) },
		func(value string) (string, string) {
			if !json.Valid([]byte(value)) {
				value = quote(value)
			}
			return object(value)
		},
		func(value string) (string, string) { return "[9007199254740993," + space + quote(value) + "]", ".1" },
		func(value string) (string, string) {
			return "z=%7e&v=" + url.QueryEscape(value) + "&other=" + url.QueryEscape(other), ".v"
		},
		func(value string) (string, string) {
			return base64.StdEncoding.EncodeToString([]byte(`{"v":` + quote(value) + "}")), ".base64.v"
		})
}

// randomRequest returns the way to build a request around a value, some layers deep, and the value's address.
func randomRequest(random *rand.Rand) func(value string) (message.Request, string) {
	var layers []layer
	for range 1 + random.IntN(3) {
		layers = append(layers, randomLayer(random))
	}
	place := random.IntN(4)
	return func(value string) (r message.Request, address string) {
		for _, pack := range layers {
			var steps string
			value, steps = pack(value)
			address = steps + address
		}
		r = message.Request{URL: site + "/a%2Fb/?b=%2c&a=+", Headers: map[string]string{"Cookie": `s="x y"; t=%3d`}}
		switch place {
		case 0:
			r.URL += "&v=" + url.QueryEscape(value)
			return r, "query.v" + address
		case 1:
			r.URL = site + "/" + strings.ReplaceAll(url.QueryEscape(value), "+", "%20") + "/end"
			return r, "path.1" + address
		case 2:
			r.Headers["X-State"] = value
			return r, "header.X-State" + address
		}
		r.Body = value
		return r, "body" + address
	}
}

// Setting a leaf must give the very bytes that the site would have written for the new value.
func TestSettingChangesOnlyThatLeaf(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		build := randomRequest(random)
		old, value := strconv.FormatUint(random.Uint64(), 10), strconv.FormatUint(random.Uint64()>>random.IntN(64), 10)
		before, address := build(old)
		want, _ := build(value)
		if got := leaf.Index(leaf.Of(before))[address].Value; got != old {
			t.Fatalf("seed %d: %s is %q, want %s, in %v", seed, address, got, old, before)
		}
		if got, err := leaf.Set(before, address, value); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: setting %s: %v\n got %v\nwant %v", seed, address, err, got, want)
		}
	}
}

func TestWritingBackChangesNoByte(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 2))
		before, _ := randomRequest(random)(noise(random))
		if seed%2 == 0 {
			before = message.Request{URL: site + "/" + noise(random), Body: noise(random), Headers: map[string]string{"X-A": noise(random)}}
		}
		for _, l := range leaf.Flat(leaf.Of(before)) {
			after, err := leaf.Set(before, l.Address, l.Value)
			if l.Null {
				after, err = leaf.SetNull(before, l.Address)
			}
			if err != nil || !reflect.DeepEqual(after, before) {
				t.Fatalf("seed %d: writing %s back: %v\n got %q\nwant %q", seed, l.Address, err, after, before)
			}
			if _, err := leaf.Remove(before, l.Address); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
		}
	}
}

// However oddly the old value was escaped, a server must read the new one.
func TestServersReadWhatWasSet(t *testing.T) {
	for seed := range uint64(3000) {
		random := rand.New(rand.NewPCG(seed, 3))
		raw := strings.NewReplacer("&", "%26", "\xff", "").Replace(noise(random))
		for address, before := range map[string]message.Request{"query.v": request("/?v=" + raw), "body.v": request(`{"v":"` + raw + `"}`)} {
			old, found := leaf.Index(leaf.Of(before))[address]
			if !found || address == "body.v" && !json.Valid([]byte(before.Body)) {
				continue
			}
			letters := []rune(old.Value)
			at := random.IntN(len(letters) + 1)
			value := string(letters[:at]) + strings.ToValidUTF8(noise(random), "") + string(letters[at:])
			after, err := leaf.Set(before, address, value)
			if got := leaf.Index(leaf.Of(after))[address].Value; err != nil || got != value {
				t.Fatalf("seed %d: %q became %q, which reads %q, want %q (%v)", seed, textOf(before), textOf(after), got, value, err)
			}
		}
	}
}
