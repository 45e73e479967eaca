package value

import (
	"embed"
	"io/fs"
	"iter"
	"path"
	"strconv"
	"strings"
)

// A phrasebook gives the meanings of phrases. The beginnings of a phrase are in it too, with no meaning,
// so that a search knows when to stop.
type phrasebook[T any] map[string]*T

// add enters a phrase, and returns its meaning for the caller to fill in.
func (book phrasebook[T]) add(phrase tokens) *T {
	var key []byte
	for i := 0; i < len(phrase); i = phrase.nextInPhrase(i) {
		key = phrase.appendKey(key, i)
		if book[string(key)] == nil {
			book[string(key)] = nil
		}
	}
	if book[string(key)] == nil {
		book[string(key)] = new(T)
	}
	return book[string(key)]
}

// each calls found with the end and the meaning of every phrase that begins at start, shortest first.
func (book phrasebook[T]) each(ts tokens, start int, found func(end int, meaning *T)) {
	key := make([]byte, 0, 64)
	for i := start; i < len(ts); i = ts.nextInPhrase(i) {
		key = ts.appendKey(key, i)
		meaning, known := book[string(key)]
		if !known {
			return
		}
		if meaning != nil {
			found(i+1, meaning)
		}
	}
}

// longest returns the longest phrase that begins at start, or a nil meaning.
func (book phrasebook[T]) longest(ts tokens, start int) (end int, meaning *T) {
	book.each(ts, start, func(e int, m *T) { end, meaning = e, m })
	return end, meaning
}

// nextInPhrase steps over the punctuation inside "a.m.", "avant-hier" and "aujourd'hui".
func (ts tokens) nextInPhrase(i int) int {
	if ts[i].kind == word && ts.at(i+1).isSign(".-'") && !ts[i+1].spaced && ts.at(i+2).kind == word {
		return i + 2
	}
	return i + 1
}

func (ts tokens) appendKey(key []byte, i int) []byte {
	t := ts[i]
	if len(key) > 0 && (t.spaced || t.kind != sign) { // "A$" is a currency, "a $5 fee" is not
		key = append(key, ' ')
	}
	if t.hasDigits(2, 2) {
		t.text = strings.TrimPrefix(t.text, "0")
	}
	return append(key, t.text...)
}

// phrase splits an entry of a word list.
func phrase(text string) tokens { return split(strings.TrimRight(Clean(text), ".॰׳")) }

//go:embed words/*.txt
var wordFiles embed.FS

// An entry is a line of a word list, such as "shift -1: yesterday, last night".
type entry struct {
	language, role string
	number         int
	phrases        []string
}

// entries yields every line of every language's word list.
func entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		files, _ := fs.Glob(wordFiles, "words/*") // embedded files cannot fail
		for _, file := range files {
			text, _ := wordFiles.ReadFile(file)
			for head, phrases := range lines(string(text)) {
				e := entry{language: strings.TrimSuffix(path.Base(file), ".txt"), role: head[0], phrases: phrases}
				if len(head) > 1 {
					e.number, _ = strconv.Atoi(head[1])
				}
				if !yield(e) {
					return
				}
			}
		}
	}
}

// lines yields the words before the colon and the list after it, for each line that is no comment.
func lines(text string) iter.Seq2[[]string, []string] {
	return func(yield func(head, list []string) bool) {
		for line := range strings.Lines(text) {
			head, list, ok := strings.Cut(line, ":")
			if !ok || line[0] == '#' {
				continue
			}
			if !yield(strings.Fields(head), strings.Split(strings.TrimSpace(list), ", ")) {
				return
			}
		}
	}
}
