package keymap

import (
	"slices"
	"strconv"
	"testing"
)

func TestKeepsAValueForEachKey(t *testing.T) {
	const keys = 100_000 // enough for each bucket to grow several times
	var m Map[int]
	if m.Find("0") != nil {
		t.Fatal("an empty map has a key")
	}
	for i := range keys {
		value, isNew := m.Add(strconv.Itoa(i))
		if !isNew || *value != 0 {
			t.Fatalf("key %d: new is %t, with the value %d", i, isNew, *value)
		}
		*value = i
	}
	for i := range keys {
		key := strconv.Itoa(i)
		if value, isNew := m.Add(key); isNew || *value != i || m.Find(key) != value || m.Find("no "+key) != nil {
			t.Fatalf("key %d again: new is %t, with the value %d", i, isNew, *value)
		}
	}
	if distinct := slices.Compact(slices.Sorted(m.Values())); m.Len() != keys || len(distinct) != keys {
		t.Errorf("%d keys and %d values, want %d", m.Len(), len(distinct), keys)
	}
}
