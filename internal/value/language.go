package value

import (
	"errors"
	"slices"
	"time"
	"unicode/utf8"
)

// A match is a phrase of any language at its place in a text.
type match struct {
	start, end int
	senses     []sense
	inflected  bool // only the word's stem matched
}

// A tag gives a token the sense of the phrase that it is part of.
type tag struct {
	sense
	start, end int
	used       bool
}

// A candidate is a language, scored by how much of the text it knows.
type candidate struct {
	language languageID
	score    int
}

// readInBestLanguage takes the date from the languages that know most of the text's words.
// Languages that know equally much must agree on the date, but the locale's language outranks English.
func (l Locale) readInBestLanguage(ts tokens, now time.Time) (Moment, error) {
	matches := findMatches(ts)
	r := reading{tokens: ts, tags: make([]tag, len(ts)), locale: l, now: now}
	r.thai = l.language == "th" || slices.ContainsFunc(ts, func(t token) bool { return isThai(t.firstRune()) })
	candidates := l.candidates(matches)
	for i := range candidates {
		candidates[i].score = r.tagIn(candidates[i].language, matches)
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.score - a.score })

	var best Moment
	bestErr, bestScore := errNoDate, 0
	for _, c := range candidates {
		if bestErr != errNoDate && (c.score < bestScore || l.language != "") {
			break
		}
		r.tagIn(c.language, matches)
		m, err := r.moment()
		switch {
		case err == errNoDate:
		case err == nil && bestErr == nil && dateOf(m.Time) != dateOf(best.Time), // "listopad" is October or November
			err == nil && bestErr == nil && m.HasClock && best.HasClock && !m.Equal(best.Time):
			return Moment{}, errLanguages
		case errors.Is(err, ErrAmbiguous):
			return Moment{}, err
		case bestErr == errNoDate, err == nil && !best.HasClock:
			best, bestErr, bestScore = m, err, c.score
		}
	}
	return best, bestErr
}

func (l Locale) candidates(matches []match) []candidate {
	candidates := make([]candidate, 0, 16)
	if l.language != "" {
		if id := dateWords().languages[l.language]; id > english {
			candidates = append(candidates, candidate{language: id})
		}
		return append(candidates, candidate{language: english})
	}
	candidates = append(candidates, candidate{language: english})
	listed := [maxLanguages]bool{everyLanguage: true, english: true}
	for _, m := range matches {
		for _, s := range m.senses {
			if !listed[s.language] {
				listed[s.language] = true
				candidates = append(candidates, candidate{language: s.language})
			}
		}
	}
	return candidates
}

// findMatches returns the phrases in a text, from left to right, and at one place the best first.
func findMatches(ts tokens) []match {
	book := dateWords().phrases
	matches := make([]match, 0, 8)
	for i, t := range ts {
		first := len(matches)
		book.each(ts, i, func(end int, senses *[]sense) { matches = append(matches, match{start: i, end: end, senses: *senses}) })
		slices.Reverse(matches[first:])
		const maxEnding = 3
		for text, cut := t.text, 0; t.kind == word && cut < maxEnding && len(text) > 4; cut++ {
			_, size := utf8.DecodeLastRuneInString(text)
			text = text[:len(text)-size]
			if book[text] != nil {
				matches = append(matches, match{start: i, end: i + 1, senses: *book[text], inflected: true})
			}
		}
	}
	return matches
}

func (m match) senseIn(language languageID) (found sense) {
	for _, s := range m.senses {
		switch {
		case s.language != language && s.language != everyLanguage:
		case !m.inflected:
			found.merge(s)
		case s.roles&stem != 0:
			return sense{roles: monthName | loose, month: s.month}
		}
	}
	return found
}

// tagIn tags the tokens anew in a language, and returns the language's score: 2 for each word that it knows,
// less 1 for a month that it knows only by the beginning of its name.
func (r *reading) tagIn(language languageID, matches []match) (score int) {
	clear(r.tags)
	r.guessed = r.locale.language == "" && language != english
	r.known, r.unknown = 0, 0
	next := 0
	for _, m := range matches {
		if m.start < next {
			continue
		}
		s := m.senseIn(language)
		if s.roles == 0 {
			continue
		}
		for i := m.start; i < m.end; i++ {
			r.tags[i] = tag{sense: s, start: m.start, end: m.end}
			if r.tokens[i].kind != sign {
				score += 2
			}
		}
		if s.roles&loose != 0 {
			score--
		}
		r.known++
		next = m.end
	}
	for i := range r.tokens {
		if r.isUnknownWord(i) {
			r.unknown++
		}
	}
	return score
}
