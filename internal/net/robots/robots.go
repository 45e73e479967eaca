// Package robots reads robots.txt by RFC 9309, with the common Crawl-delay extension.
// Start with [Parse]. It fetches nothing: what a missing, unreachable or oversized file means is the caller's business.
package robots

import (
	"math"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// longestDelay keeps an absurd Crawl-delay from overflowing the clock arithmetic of callers.
const longestDelay = 24 * time.Hour

// Rules are what a robots.txt asks of one agent. The zero value allows everything.
type Rules struct {
	Delay time.Duration // the Crawl-delay, at most a day; zero if there is none
	rules []rule
}

// Allows reports whether the agent may fetch u. Only the path and the query count.
func (r Rules) Allows(u *url.URL) bool {
	target := u.EscapedPath()
	if !strings.HasPrefix(target, "/") {
		target = "/" + target
	}
	if u.RawQuery != "" || u.ForceQuery {
		target += "?" + u.RawQuery
	}
	target = normalize(target)
	if target == "/robots.txt" {
		return true
	}
	plain, _ := withPlainQuery(target)
	best := rule{allow: true}
	for _, rule := range r.rules {
		spelling := target
		if rule.hasQuery {
			spelling = plain
		}
		if rule.outranks(best) && rule.matches(spelling) {
			best = rule
		}
	}
	return best.allow
}

// Parse returns the rules for agent, of which the first word counts, as in "pagedrain/1.0": those of all the groups
// that name it or, if none does, those for "*". Lines that make no sense are passed over.
func Parse(text []byte, agent string) Rules {
	own, everyone := audience{name: productToken(agent)}, audience{name: "*"}
	for _, line := range lines(text) {
		line, _, _ = strings.Cut(line, "#")
		key, value, ok := strings.Cut(line, ":")
		if !ok {
			continue
		}
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t")
		own.read(key, value)
		everyone.read(key, value)
	}
	if own.named {
		return own.Rules
	}
	return everyone.Rules
}

func lines(text []byte) []string {
	return strings.FieldsFunc(strings.TrimPrefix(string(text), "\ufeff"), func(r rune) bool { return r == '\r' || r == '\n' })
}

// An audience gathers the lines that are meant for one name.
type audience struct {
	Rules
	name  string
	named bool
	// A Crawl-delay does not end a group's run of User-agent lines (RFC 9309, 2.2.4),
	// yet its author means only the agents just above it. So it has a scope of its own.
	ruleScope, delayScope scope
}

// A scope tracks whether the latest run of User-agent lines named an audience.
type scope struct{ applies, closed bool }

func (s *scope) add(named bool) {
	s.applies = named || s.applies && !s.closed
	s.closed = false
}

func (a *audience) read(key, value string) {
	switch key {
	case "user-agent":
		named := a.name != "" && strings.EqualFold(productToken(value), a.name)
		a.named = a.named || named
		a.ruleScope.add(named)
		a.delayScope.add(named)
	case "allow", "disallow":
		a.ruleScope.closed, a.delayScope.closed = true, true
		if a.ruleScope.applies && value != "" {
			a.rules = append(a.rules, newRule(value, key == "allow"))
		}
	case "crawl-delay":
		a.delayScope.closed = true
		if a.delayScope.applies {
			a.Delay = max(a.Delay, parseDelay(value))
		}
	}
}

// productToken drops a version or a comment from an agent's name, as in "pagedrain/1.0".
func productToken(agent string) string {
	if end := strings.IndexAny(agent, "/ \t;,("); end >= 0 {
		agent = agent[:end]
	}
	if agent == "*" {
		return agent
	}
	return strings.TrimRight(agent, "*")
}

func parseDelay(value string) time.Duration {
	seconds, err := strconv.ParseFloat(value, 64)
	if err != nil || seconds < 0 || math.IsNaN(seconds) || math.IsInf(seconds, 0) {
		return 0
	}
	return time.Duration(math.Round(min(seconds, longestDelay.Seconds()) * float64(time.Second)))
}
