package leaf

import "unicode/utf8"

// splice returns the escaped form of value, given raw, the escaped form of old. Where the two values start or end alike,
// it keeps the bytes of raw, because sites differ in what they escape, and some insist on their own way.
// The function width tells how many bytes the next character or escape takes in raw, and how many it decodes to.
func splice(raw, old, value string, width func(raw string) (int, int), escape func(string) string) string {
	head, tail := commonEnds(old, value)
	// Walk raw and old in step up to the common tail, and note where the common head ends in each.
	rawAt, oldAt, rawHead, oldHead := 0, 0, 0, 0
	for rawAt < len(raw) && oldAt < len(old)-tail {
		rawWidth, oldWidth := width(raw[rawAt:])
		rawAt, oldAt = rawAt+rawWidth, oldAt+oldWidth
		if oldAt <= head {
			rawHead, oldHead = rawAt, oldAt
		}
	}
	if oldAt > len(old) {
		return escape(value)
	}
	keptTail := len(old) - oldAt
	return raw[:rawHead] + escape(value[oldHead:len(value)-keptTail]) + raw[rawAt:]
}

// commonEnds returns how many bytes two texts share at their start, in whole characters, and then at their end.
func commonEnds(old, value string) (head, tail int) {
	shorter := min(len(old), len(value))
	for head < shorter && old[head] == value[head] {
		head++
	}
	for head > 0 && head < len(value) && !utf8.RuneStart(value[head]) {
		head--
	}
	for tail < shorter-head && old[len(old)-1-tail] == value[len(value)-1-tail] {
		tail++
	}
	return head, tail
}
