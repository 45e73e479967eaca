package leaf_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/leaf"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

func FuzzLeaves(f *testing.F) {
	f.Add(uint16(5), "page/2/a-1.json?a=1&a=%32+&v=%7B%22after%22%3A%22x%22%7D#top", "", "c=eyJvIjoyMH0%3D&n=1", "items=0-19")
	f.Add(uint16(5), "", "application/json", `{"a":[null,1.5,"\ud83d\ude00\/"],"u":"/b/1?p=2","q":"{ f(n: 2, s: \"x\") }"}`, "2024-01-02T03:04:05Z|7")
	f.Add(uint16(5), "?", "", "{\"a\":1}\n[2]\n", "")
	f.Add(uint16(5), "", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=\"p\"\r\n\r\n2\r\n--b--\r\n", "")
	f.Fuzz(func(t *testing.T, pick uint16, path, contentType, body, header string) {
		before := message.Request{URL: site + "/" + path, Body: body, Headers: map[string]string{"Content-Type": contentType, "X-A": header}}
		leaves := leaf.Flat(leaf.Of(before))
		if len(leaf.Index(leaf.Of(before))) != len(leaves) {
			t.Fatal("two leaves have one address")
		}
		l := leaves[int(pick)%len(leaves)]
		same, err := leaf.Set(before, l.Address, l.Value)
		if l.Null {
			same, err = leaf.SetNull(before, l.Address)
		}
		if err != nil || !reflect.DeepEqual(same, before) {
			t.Fatalf("writing %s back gives %q, %v", l.Address, same, err)
		}
		set, setErr := leaf.Set(before, l.Address, `4"2`)
		removed, removeErr := leaf.Remove(before, l.Address)
		if setErr != nil || removeErr != nil {
			t.Fatalf("changing %s: %v, %v", l.Address, setErr, removeErr)
		}
		isObject := contentType == "" && json.Valid([]byte(body)) && body[0] == '{' && l.Address != "body"
		if isObject && (!json.Valid([]byte(set.Body)) || !json.Valid([]byte(removed.Body))) {
			t.Fatalf("changing %s breaks the JSON: %q, %q", l.Address, set.Body, removed.Body)
		}
		each := leaf.SetEach(before, `4"2`, func(other leaf.Leaf) bool { return other.Address == l.Address })
		if !reflect.DeepEqual(each, before) && !reflect.DeepEqual(each, set) {
			t.Fatalf("at %s, SetEach gives %q and Set gives %q", l.Address, each, set)
		}
	})
}
