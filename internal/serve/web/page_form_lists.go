package web

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
)

// A listState is the part of a new site's form that belongs to one of the page's lists.
type listState struct {
	Draft, DraftName string
	Columns          []siteform.Column
	Details          bool
	Follow           string
}

// leftLists has the lists that were taken and then left for another, by their numbers.
type leftLists map[int]listState

// String returns the value of their hidden field.
func (l leftLists) String() string {
	text, _ := json.Marshal(l) // it has only texts and truth values
	return string(text)
}

// takeList makes a look's list that of a new site. A list that was taken before comes back with its columns as they
// were left. The name, the schedule and the alerts stay as they were entered.
func (f *siteForm) takeList(status daemon.LookStatus) error {
	editor, err := profile.NewEditor("the draft", []byte(status.Text))
	if err != nil {
		return err
	}
	draftName := "draft-" + strings.ToLower(rand.Text())
	if err := editor.SetName(draftName); err != nil {
		return fmt.Errorf("naming the draft: %w", err)
	}
	drafted := siteform.Read(editor.AsWritten())
	if isFirst := f.Draft == ""; isFirst {
		f.Form = drafted
	} else {
		if f.LeftLists == nil {
			f.LeftLists = leftLists{}
		}
		f.LeftLists[f.List] = listState{f.Draft, f.DraftName, f.Columns, f.Details, f.Follow}
	}
	for _, list := range status.Look.Lists {
		if list.Taken {
			f.List = list.Number
		}
	}
	state, wasLeft := f.LeftLists[f.List]
	if !wasLeft {
		state = listState{editor.Text(), draftName, drafted.Columns, drafted.Details, drafted.Follow}
	}
	delete(f.LeftLists, f.List)
	f.Draft, f.DraftName, f.Columns, f.Details, f.Follow = state.Draft, state.DraftName, state.Columns, state.Details, state.Follow
	return nil
}
