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

// maxDelay keeps an absurd Crawl-delay from overflowing the clock arithmetic of callers.
const maxDelay = 24 * time.Hour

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

// Parse returns the rules for a user agent. Only the agent's product token counts, such as pagedrain in
// "pagedrain/1.0". The rules come from all groups that name the token or, if none does, from the groups for "*".
// Malformed lines are ignored.
func Parse(text []byte, agent string) Rules {
	specific, everyone := agentRules{name: productToken(agent)}, agentRules{name: "*"}
	for _, line := range lines(text) {
		line, _, _ = strings.Cut(line, "#")
		key, value, ok := strings.Cut(line, ":")
		if !ok {
			continue
		}
		key, value = strings.ToLower(strings.TrimSpace(key)), strings.Trim(value, " \t")
		specific.addLine(key, value)
		everyone.addLine(key, value)
	}
	if specific.named {
		return specific.Rules
	}
	return everyone.Rules
}

func lines(text []byte) []string {
	return strings.FieldsFunc(strings.TrimPrefix(string(text), "\ufeff"), func(r rune) bool { return r == '\r' || r == '\n' })
}

// agentRules collects the lines of a robots.txt that apply to one agent's name.
type agentRules struct {
	Rules
	name  string
	named bool // some User-agent line has named the agent
	// A Crawl-delay does not end a group's run of User-agent lines (RFC 9309, 2.2.4),
	// yet its author means only the agents just above it. So it has a scope of its own.
	ruleScope, delayScope scope
}

// A scope tracks whether the latest run of User-agent lines named the agent. It is closed once another line ends that
// run.
type scope struct{ applies, closed bool }

func (s *scope) addAgent(named bool) {
	s.applies = named || (s.applies && !s.closed)
	s.closed = false
}

func (a *agentRules) addLine(key, value string) {
	switch key {
	case "user-agent":
		named := a.name != "" && strings.EqualFold(productToken(value), a.name)
		a.named = a.named || named
		a.ruleScope.addAgent(named)
		a.delayScope.addAgent(named)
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
	return time.Duration(math.Round(min(seconds, maxDelay.Seconds()) * float64(time.Second)))
}
