package profile

import "reflect"

// Adopt gives a profile that has no fields those of a draft, with the card and the locale that they were made for.
// It does the same for the fields of detail. Whatever the profile says already stays.
func (e *Editor) Adopt(draft Profile) error {
	site := e.site
	return e.edit(func(file *document) error {
		if site.Card == "" && draft.Card != "" {
			file.put([]string{"card"}, textNode(draft.Card))
			if draft.Alike {
				file.put([]string{"alike"}, encode(reflect.ValueOf(true)))
			}
		}
		if site.Locale == "" && draft.Locale != "" {
			file.put([]string{"locale"}, textNode(draft.Locale))
		}
		if len(site.Fields) == 0 && len(draft.Fields) > 0 {
			file.put(fieldsPath(false), draft.Fields.encode())
		}
		if site.Detail.FindsFields() && draft.Detail != nil && len(draft.Detail.Fields) > 0 {
			file.put([]string{"detail"}, draft.Detail.encode())
		}
		return nil
	})
}
