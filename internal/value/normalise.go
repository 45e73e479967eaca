package value

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const hanDigits = "〇一二三四五六七八九"

// hanToDigits turns the numerals of "二〇二四年五月二十三日" into digits, in place.
func hanToDigits(ts tokens) tokens {
	out := ts[:0]
	for i := 0; i < len(ts); i++ {
		t, written := ts[i], ""
		for end := i; end < len(ts) && (end == i || !ts[end].spaced); end++ {
			digit := hanDigit(ts, end)
			if digit == "" {
				break
			}
			written, i = written+digit, end
		}
		if tens, ones, ok := strings.Cut(written, "十"); ok {
			written = cmp.Or(tens, "1") + cmp.Or(strings.ReplaceAll(ones, "十", "0"), "0")
		}
		if written != "" {
			t.text, t.kind = written, digits
		}
		out = append(out, t)
	}
	return out
}

func hanDigit(ts tokens, i int) string {
	switch text := ts[i].text; {
	case len(text) != len("十"):
	case text == "十":
		return text
	case text == "零":
		return "0"
	case text == "元" && ts.at(i+1).text == "年": // the first year of an era
		return "1"
	case strings.Contains(hanDigits, text):
		return strconv.Itoa(strings.Index(hanDigits, text) / len(text))
	}
	return ""
}

// separateClock splits the date and hour that run together when two elements' texts are joined: "3 May 202410:30".
func separateClock(ts tokens) tokens {
	for i, t := range ts {
		afterMonth := ts.at(i-1).text == "月" || ts.joins(i-1, "-/.") && ts.at(i-4).hasDigits(4, 4)
		if ts.joins(i+1, ":") && (t.hasDigits(5, 6) || t.hasDigits(4, 4) && afterMonth) {
			cut := 4
			if afterMonth {
				cut = 2
			}
			ts[i].text = t.text[:cut]
			return slices.Insert(ts, i+1, token{text: t.text[cut:], kind: digits, spaced: true})
		}
	}
	return ts
}
