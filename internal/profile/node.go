package profile

import (
	"slices"

	"go.yaml.in/yaml/v4"
)

// A node is a value of the profile, with its aliases, merges and variables resolved.
type node struct {
	kind      yaml.Kind
	key       string // in a list, the index
	parent    *node
	children  []*node
	text      string
	written   string // the text before its variables were filled in
	variables []filledVariable

	at, keyAt position
	origin    position // differs from at for an alias: where the anchored value stands

	// How the value was written.
	null         bool
	plain        bool // without quotes
	flow         bool // in {…} or […]
	doubleQuoted bool
	keyOnly      bool // a key inside {…} with no colon
	hashFollows  bool // a comment follows that looks like part of the value, as #id does
	fromVariable bool // so messages must not quote it

	// What reading has found out about it.
	required         bool // its key cannot be left out
	broken           bool // a mistake in it was reported, so later checks skip it
	hasUnreadEntries bool // some of its entries were not understood, so a key that seems missing may be among them
}

// usable reports whether the value exists and has no known mistake. Like isBroken and child, it may be called on nil.
func (n *node) usable() bool { return n != nil && !n.broken }

func (n *node) isBroken() bool { return n != nil && n.broken }

func (n *node) isEmptyText() bool {
	return n.usable() && n.kind == yaml.ScalarNode && !n.null && n.text == ""
}

func (n *node) isFilledList() bool { return n.kind == yaml.SequenceNode && len(n.children) > 0 }

// isLostToComment reports whether YAML took the whole value for a comment, as in css: #id.
func (n *node) isLostToComment() bool { return n.null && n.written == "" && n.hashFollows }

func (n *node) child(key string) *node {
	if n != nil {
		if i := slices.IndexFunc(n.children, func(c *node) bool { return c.key == key }); i >= 0 {
			return n.children[i]
		}
	}
	return nil
}

// entries returns the children of a node that may be nil.
func (n *node) entries() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

// follow returns the node at a path of keys. If there is none, it returns the last node on the way.
func (n *node) follow(path []string) (_ *node, found bool) {
	for _, key := range path {
		next := n.child(key)
		if !n.usable() || next == nil {
			return n, false
		}
		n = next
	}
	return n, true
}

// texts returns the usable entries of a [Strings].
func (n *node) texts() []*node {
	if !n.usable() {
		return nil
	} else if n.kind == yaml.ScalarNode {
		return []*node{n}
	}
	return slices.DeleteFunc(slices.Clone(n.children), (*node).isBroken)
}

// findVariable returns the first node at or below n that came from a variable and matches, or nil.
func (n *node) findVariable(matches func(*node) bool) *node {
	if n == nil || n.fromVariable && matches(n) {
		return n
	}
	for _, child := range n.children {
		if found := child.findVariable(matches); found != nil {
			return found
		}
	}
	return nil
}

// subject names the value in a message.
func (n *node) subject() string {
	switch {
	case n.parent == nil:
		return "a profile"
	case n.parent.kind == yaml.SequenceNode:
		return "an entry of " + n.parent.subject()
	}
	return display(n.key)
}

// shown is the value as a message may quote it: as written, without the values of its variables.
func (n *node) shown() string {
	switch n.kind {
	case yaml.SequenceNode:
		return "a list"
	case yaml.MappingNode:
		return "keys with values"
	}
	return display(n.written)
}
