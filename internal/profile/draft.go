package profile

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/value"
)

// Draft returns a first profile for a person to edit. samples has a value for each field, by name, as the site gave it.
func Draft(p Profile, samples map[string]string) ([]byte, error) {
	site := p
	site.Fields, site.Detail, site.Gate = nil, nil, nil
	head, err := dump(encode(reflect.ValueOf(site)))
	if err != nil {
		return nil, err
	}
	fields, err := draftFields(p.Fields, samples)
	if err != nil {
		return nil, err
	}
	detail, err := draftDetail(p.Detail, samples)
	if err != nil {
		return nil, err
	}
	gate, err := draftGate(p.Gate)
	if err != nil {
		return nil, err
	}
	suggestions, err := draftSuggestions(p)
	if err != nil {
		return nil, err
	}
	return verifyLoads("# A first profile to edit. pagedrain check finds mistakes in it; docs/reference/profiles.md lists every key.\n" + head + fields + detail + gate + suggestions)
}

// draftFields writes the fields section, with each field's sample in a comment. The comments line up.
func draftFields(fields Fields, samples map[string]string) (string, error) {
	const (
		maxAlignedWidth = 60 // a longer line would push all the comments off the screen
		maxSampleLength = 50
	)
	if len(fields) == 0 {
		return "", nil
	}
	lines, width := make([]string, len(fields)), 0
	for i := range fields {
		line, err := dump(fields[i : i+1].encode())
		if err != nil {
			return "", err
		}
		lines[i] = "  " + strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\n", "\n  ")
		if length := utf8.RuneCountInString(lines[i]); length <= maxAlignedWidth {
			width = max(width, length)
		}
	}
	for i, field := range fields {
		sample := strings.Join(strings.Fields(oneLine(samples[field.Name])), " ")
		if sample != "" {
			padding := strings.Repeat(" ", max(width-utf8.RuneCountInString(lines[i]), 0))
			lines[i] += padding + " # " + value.Shorten(strings.ReplaceAll(sample, "${", "$ {"), maxSampleLength)
		}
	}
	return "\nfields:\n" + strings.Join(lines, "\n") + "\n", nil
}

// draftDetail writes the detail section, if there is one, with the samples of its fields.
func draftDetail(detail *Detail, samples map[string]string) (string, error) {
	if detail == nil {
		return "", nil
	}
	follow, err := dump(Detail{Follow: detail.Follow}.encode())
	if err != nil {
		return "", err
	}
	fields, err := draftFields(detail.Fields, samples)
	section := strings.TrimSpace(strings.TrimSpace(follow) + fields)
	return "\ndetail:\n  " + strings.ReplaceAll(section, "\n", "\n  ") + "\n", err
}

// draftGate writes the gate, if there is one, with what it is for.
func draftGate(gate *Gate) (string, error) {
	if gate == nil {
		return "", nil
	}
	limits, err := dump(gate.encode())
	return "\ngate: " + strings.TrimSpace(limits) + " # withhold a run that looks broken\n", err
}

// draftSuggestions shows the keys that people usually add next, as comments that work once their # is removed.
func draftSuggestions(p Profile) (string, error) {
	// The field names go through the YAML writer, which quotes them if need be.
	names, err := dump(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{
		inFlow(encode(reflect.ValueOf([]string{exampleField(p.Fields, transform.Money, "price")}))),
		textNode(exampleField(p.Fields, transform.URL, "url")),
	}})
	if err != nil {
		return "", err
	}
	tracked, followed, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(names, "- ")), "\n- ")
	added := "description"
	for slices.Contains(p.Fields.names(), added) {
		added = "full_" + added
	}
	detail := `# detail: # read each record's own page too
#   follow: ` + followed + `
#   fields:
#     ` + added + `: '#description'
`
	if p.Detail != nil {
		detail = ""
	}
	return `
# track: ` + tracked + ` # what counts as a change; by default every field
` + detail + `# delay: 2s # between two requests; by default 1s
`, nil
}

// exampleField returns the name of a single-valued field, preferably one of the given type or the usual name.
func exampleField(fields Fields, typ transform.Type, usualName string) string {
	single := slices.DeleteFunc(slices.Clone(fields), func(f transform.Field) bool { return f.All })
	if len(single) == 0 {
		return usualName
	}
	return single[max(slices.IndexFunc(single, func(f transform.Field) bool { return f.Type == typ || f.Name == usualName }), 0)].Name
}
