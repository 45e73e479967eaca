package profile

import (
	"fmt"
	"slices"
)

// mentionsOf returns the values that refer to a field by its name, in key, track, follow and notify.
func mentionsOf(field string, root *node) []*node {
	mentions := slices.Concat(root.child("key").texts(), root.child("track").texts(), root.child("detail").child("follow").texts())
	for _, hook := range root.child("notify").texts() {
		for _, trigger := range hook.child("when").texts() {
			mentions = append(mentions, trigger.child("field").texts()...)
		}
	}
	return slices.DeleteFunc(mentions, func(n *node) bool { return n.text != field })
}

// path returns the keys that lead from the root to a value.
func (n *node) path() []string {
	if n.parent == nil {
		return nil
	}
	return below(n.parent.path(), n.key)
}

// removeMentions takes a field out of track and notify. It refuses where that would quietly change what the profile does.
func (d *document) removeMentions(field string) error {
	for _, mention := range slices.Backward(mentionsOf(field, d.resolved())) {
		switch path := mention.path(); path[0] {
		case "key":
			return fmt.Errorf("%s tells the records apart, so it has to stay until the profile has another key", display(field))
		case "detail":
			return fmt.Errorf("%s leads to each record's own page, so it has to stay while those pages are read", display(field))
		case "notify":
			trigger := mention.parent
			if len(entriesOf(d.value(trigger.parent.path()))) == 1 {
				return fmt.Errorf("an alert watches only %s; change or remove that alert first", display(field))
			}
			d.remove(trigger.path(), dropComments)
		default:
			if len(entriesOf(d.value(path[:1]))) > 1 {
				d.remove(path, dropComments)
			} else {
				d.remove(path[:1], keepComments)
			}
		}
	}
	return nil
}
