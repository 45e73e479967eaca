// Package released gives tests the stored forms that the first release wrote, from testdata/releases/1/forms.
// Users' databases hold such data. When a test of one fails, mend the code and never the fixture.
package released

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// Read returns a fixture. It is for the tests of packages at the depth of internal/run/engine.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("../../../testdata/releases/1/forms", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Decode returns a JSON fixture as a T.
func Decode[T any](t testing.TB, name string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal(Read(t, name), &decoded); err != nil {
		t.Fatalf("decoding %s: %v", name, err)
	}
	return decoded
}

// RoundTrip decodes a JSON fixture as a T, and checks that encoding it again gives every value back under its
// stored name. T may have gained fields.
func RoundTrip[T any](t testing.TB, name string) T {
	t.Helper()
	decoded := Decode[T](t, name)
	encoded, err := json.Marshal(&decoded)
	if err != nil {
		t.Fatalf("encoding %s: %v", name, err)
	}
	var got any
	_ = json.Unmarshal(encoded, &got) // json.Marshal has just written it
	compare(t, name, got, Decode[any](t, name))
	return decoded
}

func compare(t testing.TB, path string, got, want any) {
	t.Helper()
	gotObject, _ := got.(map[string]any)
	gotArray, _ := got.([]any)
	if wantObject, ok := want.(map[string]any); ok && gotObject != nil {
		for name, value := range wantObject {
			compare(t, path+" ."+name, gotObject[name], value)
		}
	} else if wantArray, ok := want.([]any); ok && len(gotArray) == len(wantArray) {
		for i, value := range wantArray {
			compare(t, fmt.Sprintf("%s [%d]", path, i), gotArray[i], value)
		}
	} else if !reflect.DeepEqual(got, want) {
		t.Errorf("%s came back as %v, want %v", path, got, want)
	}
}
