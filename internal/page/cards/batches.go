package cards

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/pagedrain/pagedrain/internal/page/dom"
)

// withBatches adds the cards that stand in a bare wrapper right beside the members. A page that loads more often
// leaves its first cards as they are, and puts each later batch in a wrapper of its own.
func (f *finder) withBatches(members []*html.Node) []*html.Node {
	model := members[len(members)/2]
	if signature(model) == model.Data {
		return members // without a class, a nested list would pass for a batch
	}
	isMember := setOf(members)
	// A stretch is cards and batches with no other text between them. Only a stretch that has a member is kept.
	var all, stretch []*html.Node
	endStretch := func() {
		if slices.ContainsFunc(stretch, func(n *html.Node) bool { return isMember[n] }) {
			all = append(all, stretch...)
		}
		stretch = nil
	}
	for _, parent := range parentsOf(members) {
		for child := range dom.Children(parent) {
			switch batch := f.batchIn(child, model); {
			case batch != nil:
				stretch = append(stretch, batch...)
			case isMember[child]:
				stretch = append(stretch, child)
			case stretch != nil && f.of(child).text > 0:
				endStretch()
			}
		}
		endStretch()
	}
	if len(all) <= len(members) {
		return members
	}
	return all
}

// batchIn returns the children of a wrapper that holds only cards like the model, or else nil.
func (f *finder) batchIn(wrapper, model *html.Node) (batch []*html.Node) {
	if signature(wrapper) == signature(model) {
		return nil
	}
	for child := range dom.Children(wrapper) {
		switch {
		case signature(child) == signature(model) && likeness(f.of(child).parts, f.of(model).parts) >= relatedKind:
			batch = append(batch, child)
		case f.of(child).text > 0:
			return nil
		}
	}
	if len(batch) < 2 || f.isSideMatter(wrapper) {
		return nil
	}
	return batch
}
