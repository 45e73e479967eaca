package cards_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestACurrencyInAHeading(t *testing.T) {
	var rows strings.Builder
	for i, name := range strings.Fields("Ferry Tram Funicular Airship Sleeper") {
		fmt.Fprintf(&rows, `<tr><td><a href="/ride/%d">%s pass</a><td>%d.50`, i, name, 12+i*7)
	}
	for heading, want := range map[string]string{
		"Fare (€)": "€", "Fare [in CHF]": "CHF", "Fare, £": "£", "Fare (US$) ▲": "US$",
		"Fare": "", "Luggage (pounds)": "", "Range (KM)": "", "Fare (VAT)": "", "Fare (thousands of $)": "",
	} {
		layout := learn(t, parse(t, `<table><tr><th>Ticket<th>`+heading+rows.String()+`</table>`))
		if got := strings.Join(slices.Collect(maps.Values(layout.Currencies)), " "); got != want {
			t.Errorf("%s: got %q", heading, got)
		}
		for name := range layout.Currencies {
			if layout.Places(name) == nil {
				t.Errorf("%s: no field is called %s", heading, name)
			}
		}
	}
}

func TestAPageWithOneMonthKeepsItsHeading(t *testing.T) {
	var talks strings.Builder
	for i, name := range strings.Fields("Moths Lichens Tides Comets Glaciers") {
		fmt.Fprintf(&talks, `<article><h3><a href="/talk/%d">All about %s</a></h3><p>Room %d</p></article>`, i, name, 3+i*2)
	}
	for heading, isKept := range map[string]bool{"May 2031": true, "marzo de 2031": true, "Talks 2031": false} {
		records := recordsOf(t, `<section><h2>`+heading+`</h2>`+talks.String()+`</section>`)
		if strings.Contains(records[4], heading) != isKept {
			t.Errorf("%s: got %s", heading, records[4])
		}
	}
}
