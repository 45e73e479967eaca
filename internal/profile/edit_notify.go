package profile

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v4"
)

// AddWebhook adds an entry to the end of notify.
func (e *Editor) AddWebhook(hook Webhook) error {
	added := encode(reflect.ValueOf(hook))
	if when := entryOf(added, "when").value; when != nil {
		inFlow(when)
	}
	return e.edit(func(file *document) error {
		if count := len(e.site.Notify); count > 0 {
			file.put([]string{"notify", strconv.Itoa(count)}, added)
		} else {
			file.put([]string{"notify"}, &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{added}})
		}
		return nil
	})
}

// SetWebhook changes the entry of notify that has an index. What is as [Editor.AsWritten] gave it stays.
func (e *Editor) SetWebhook(index int, hook Webhook) error {
	path, err := e.webhookPath(index)
	if err != nil {
		return err
	}
	var old Webhook
	if written := e.AsWritten().Notify; index < len(written) {
		old = written[index]
	}
	return e.edit(func(file *document) error {
		file.setTriggers(below(path, "when"), old.When, hook.When)
		if hook.Once && !old.Once {
			file.put(below(path, "once"), plainNode("true"))
		} else if old.Once && !hook.Once {
			file.remove(below(path, "once"), keepComments)
		}
		if hook.Format != old.Format {
			if err := file.setText(hook.Format, below(path, "format")...); err != nil {
				return err
			}
		}
		return file.setText(hook.URL, below(path, "url")...)
	})
}

func (d *document) setTriggers(path []string, old, triggers []Trigger) {
	if len(triggers) == 0 {
		d.remove(path, keepComments)
		return
	}
	written, want := d.value(path), inFlow(&yaml.Node{Kind: yaml.SequenceNode})
	for _, trigger := range triggers {
		item := trigger.encode()
		// A trigger that stays is kept as it is written, which may be with a variable.
		if i := slices.IndexFunc(old, func(t Trigger) bool { return isSame(t.encode(), item) }); i >= 0 {
			item = written.Content[i]
		}
		want.Content = append(want.Content, item)
	}
	d.put(path, want)
}

// RemoveWebhook removes the entry of notify that has an index, with its comments.
func (e *Editor) RemoveWebhook(index int) error {
	path, err := e.webhookPath(index)
	if err != nil {
		return err
	}
	return e.edit(func(file *document) error {
		if len(e.site.Notify) == 1 {
			file.remove(path[:1], keepComments)
		} else {
			file.remove(path, dropComments)
		}
		return nil
	})
}

func (e *Editor) webhookPath(index int) ([]string, error) {
	if index < 0 || index >= len(e.site.Notify) {
		return nil, fmt.Errorf("notify has no entry %d", index+1)
	}
	return []string{"notify", strconv.Itoa(index)}, nil
}
