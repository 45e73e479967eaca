// Package keymap remembers a little about each of millions of records, by the record's key. Start with [Map].
package keymap

import (
	"hash/maphash"
	"iter"
	"math"
	"slices"
)

// A Map is like a map[string]V that keeps only a 64-bit hash of each key. The zero value is empty.
//
// A Go map doubles as it grows, and so takes up to twice the memory of its contents. A Map takes at most an eighth more,
// because it keeps its entries in many sorted buckets that each grow in small steps.
type Map[V any] struct {
	buckets       []bucket[V] // by the first bits of the hash; nil until a key is added
	length        int
	firstCapacity int // of each bucket
}

type bucket[V any] struct {
	hashes []uint64 // sorted
	values []V      // in the order of hashes
}

// With bucketBits, a million keys make buckets of some 250 entries, in which an insertion has little to move.
const bucketBits = 12

var seed = maphash.MakeSeed()

// Hash returns the number that stands for a key in every Map of this process.
func Hash(key string) uint64 { return maphash.String(seed, key) }

// Expect says how many keys an empty map will get. Its buckets then seldom grow, which would leave gaps in the heap.
func (m *Map[V]) Expect(keys int) {
	mean := float64(keys) / (1 << bucketBits)
	m.firstCapacity = int(mean + math.Sqrt(mean)) // the root is the standard deviation
}

// Len returns the number of keys.
func (m *Map[V]) Len() int { return m.length }

// Find returns the value for a key, or nil. The pointer is valid until the next call of [Map.Add].
func (m *Map[V]) Find(key string) *V {
	if m.buckets == nil {
		return nil
	}
	if b, at, found := m.locate(Hash(key)); found {
		return &b.values[at]
	}
	return nil
}

// Add is like [Map.Find], but adds a missing key with the zero value.
func (m *Map[V]) Add(key string) (_ *V, isNew bool) {
	if m.buckets == nil {
		m.buckets = make([]bucket[V], 1<<bucketBits)
	}
	hash := Hash(key)
	b, at, found := m.locate(hash)
	if !found {
		var zero V
		b.hashes, b.values = insert(b.hashes, at, hash, m.firstCapacity), insert(b.values, at, zero, m.firstCapacity)
		m.length++
	}
	return &b.values[at], !found
}

// Values yields the values, in no order.
func (m *Map[V]) Values() iter.Seq[V] {
	return func(yield func(V) bool) {
		for _, b := range m.buckets {
			for _, value := range b.values {
				if !yield(value) {
					return
				}
			}
		}
	}
}

// locate returns the place that a hash has, or would have. Hashes are spread evenly, so their bits tell the place to
// within a few entries. A binary search would miss the processor's cache at nearly every step.
func (m *Map[V]) locate(hash uint64) (_ *bucket[V], at int, found bool) {
	b := &m.buckets[hash>>(64-bucketBits)]
	shareOfBucket := float64(hash<<bucketBits) / (1 << 64)
	at = int(shareOfBucket * float64(len(b.hashes)))
	for at > 0 && b.hashes[at-1] >= hash {
		at--
	}
	for at < len(b.hashes) && b.hashes[at] < hash {
		at++
	}
	return b, at, at < len(b.hashes) && b.hashes[at] == hash
}

// insert is [slices.Insert] with smaller steps of growth.
func insert[T any](list []T, at int, element T, minCapacity int) []T {
	const minGrowth = 8
	if len(list) == cap(list) {
		capacity := max(len(list)+max(len(list)/8, minGrowth), minCapacity)
		list = append(slices.Grow([]T(nil), capacity), list...) // unlike make, Grow uses all that the allocator hands out
	}
	return slices.Insert(list, at, element)
}
