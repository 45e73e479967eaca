package mend

import (
	"slices"
	"strings"

	"github.com/pagedrain/pagedrain/internal/records/transform"
)

// findings decides on each field, and then reads the mended ones together.
func (b *bench) findings() []Finding {
	findings, readings := make([]Finding, len(b.subjects)), make([]reading, len(b.subjects))
	for i, s := range b.subjects {
		findings[i], readings[i] = b.decide(s)
	}
	b.followSharedSources(findings, readings)
	b.refuseTakenSources(findings, readings)
	b.confirmTogether(findings, readings)
	for i, s := range b.subjects {
		if findings[i].Status == Unmended {
			findings[i].Examples = firstExamples(s.storedTexts())
		} else {
			findings[i].Examples = firstExamples(readings[i].values)
		}
	}
	return findings
}

// firstExamples returns the first few different values, for people. They are given in their comparable form.
func firstExamples(values []string) (examples []string) {
	const maxExamples = 3
	for _, text := range values {
		text = strings.ReplaceAll(text, elementSeparator, ", ")
		if text != "" && len(examples) < maxExamples && !slices.Contains(examples, text) {
			examples = append(examples, text)
		}
	}
	return examples
}

// followSharedSources mends a field by another one that read the same text. A currency is the same on every record,
// and so proves no selector by itself, but it is wherever its price has gone.
func (b *bench) followSharedSources(findings []Finding, readings []reading) {
	for i, s := range b.subjects {
		for j, other := range b.subjects {
			if findings[i].Status != Unmended || findings[j].Status != Mended || sourceOf(s.Field) != sourceOf(other.Field) {
				continue
			}
			r := b.read(s, sourceOf(findings[j].Field).of(s.Field))
			if t := b.tallyOf(s, r, make([]bool, len(s.stored))); t.agreed > 0 && t.mismatches() == 0 {
				findings[i], readings[i] = Finding{Field: r.field, Status: Mended, Why: "is that of " + other.Name + ", as the old one was"}, r
			}
		}
	}
}

// refuseTakenSources takes back a selector that reads what another field still does. After a sale, the price is what
// the old price was. That does not make the price's selector the old price's.
func (b *bench) refuseTakenSources(findings []Finding, readings []reading) {
	for j, other := range b.subjects {
		mayBeIntact := findings[j].Status == Intact || findings[j].Status == Unmended && b.stillReadsFigures(other)
		for i, s := range b.subjects {
			readsSame := slices.Equal(readings[i].values, other.own.values) && !readings[i].readsApartFrom(other.own)
			if findings[i].Status == Mended && mayBeIntact && readsSame && !slices.Equal(s.stored, other.stored) {
				findings[i] = s.unmended("its stored values are now those of %s", other.Name)
			}
		}
	}
}

// confirmTogether reads the mended fields as a run of the mended profile would. That may give other values than
// trying them one by one did, since a field with a label lifts its value out of the card for all the others.
func (b *bench) confirmTogether(findings []Finding, readings []reading) {
	spec := transform.Spec{Locale: b.spec.Locale}
	for _, finding := range findings {
		spec.Fields = append(spec.Fields, finding.Field)
	}
	rules, _ := transform.Compile(spec) // each field has compiled on its own
	b.open(rules)
	for i, s := range b.subjects {
		if findings[i].Status == Mended && !slices.Equal(b.read(s, findings[i].Field).values, readings[i].values) {
			findings[i] = s.unmended("%s gives its values, but not together with the other fields", Describe(findings[i].Field))
		}
	}
}

// countHollow counts the samples that show no stored record, and lack most of the fields that every stored one has.
// A pager's row is such a sample, if the redesign has made it look like the cards.
func (b *bench) countHollow(findings []Finding) (hollow int) {
	var alwaysFilled []reading
	for i, s := range b.subjects {
		if findings[i].Status != Unmended && len(s.examples()) == len(b.known) {
			alwaysFilled = append(alwaysFilled, b.read(s, findings[i].Field))
		}
	}
	for sample := len(b.known); sample < len(b.probes); sample++ {
		blank := 0
		for _, r := range alwaysFilled {
			if r.values[sample] == "" {
				blank++
			}
		}
		if 2*blank > len(alwaysFilled) {
			hollow++
		}
	}
	return hollow
}
