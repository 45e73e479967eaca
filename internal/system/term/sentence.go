package term

import "strings"

// Sentence gives an error's text a capital and a full stop.
func Sentence(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	firstWord, _, _ := strings.Cut(text, " ")
	if isPlainWord := strings.Trim(firstWord, "abcdefghijklmnopqrstuvwxyz") == ""; isPlainWord { // not an address or a file's name
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	if strings.ContainsAny(text[len(text)-1:], ".?!") {
		return text
	}
	return text + "."
}
