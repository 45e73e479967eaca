package value

import (
	"strings"
	"time"
)

// zoneAt reads the zone that follows a clock time. After a time with seconds (exact), "-05:00" cannot be the end of a range.
func (r *reading) zoneAt(i int, exact bool) (zone *time.Location, end int) {
	if r.isNumber(i, 4, 4) { // "May 3 10:11:12 2024 +0200": the year is left for the date
		if zone, end = r.zoneHere(i+1, false); zone != nil && r.at(i+1).spaced {
			r.use(i+1, end)
			return zone, i
		}
		return nil, i
	}
	start := i
	if r.at(start).isSign("(,") {
		start++
	}
	if zone, end = r.zoneHere(start, exact); zone == nil {
		return nil, i
	}
	return zone, end
}

func (r *reading) zoneHere(i int, exact bool) (zone *time.Location, end int) {
	t := r.at(i)
	if t.kind != word {
		if t.isSign("+") || t.spaced || exact || r.at(i+1).hasDigits(4, 4) {
			return r.offsetAt(i)
		}
		return nil, i
	}
	if t.text == "utc" || t.text == "gmt" || t.text == "ut" || t.text == "z" && (t.capitals || !t.spaced) {
		if zone, end = r.offsetAt(i + 1); zone != nil {
			return zone, end
		}
		if r.at(i + 1).isSign("+") { // an offset that cannot be read is not UTC
			return nil, i
		}
		return time.UTC, i + 1
	}
	minutes, known := zoneOffset(t.text, r.locale.region)
	if !known || !t.capitals && t.text != "мск" {
		return nil, i
	}
	return time.FixedZone(strings.ToUpper(t.text), minutes*60), i + 1
}

// offsetAt reads +2, +0200 or +02:00.
func (r *reading) offsetAt(i int) (zone *time.Location, end int) {
	if !r.at(i).isSign("+-−–") || !r.isNumber(i+1, 1, 4) || r.at(i+1).spaced && !r.at(i).isSign("+") {
		return nil, i
	}
	hours, minutes, end := r.tokens[i+1].number(), 0, i+2
	if len(r.tokens[i+1].text) > 2 {
		hours, minutes = hours/100, hours%100
	} else if r.joins(end, ":") && r.isNumber(end+1, 2, 2) {
		minutes, end = r.tokens[end+1].number(), end+2
	}
	if hours > 14 || minutes > 59 || r.joins(end, ":./-") || r.is(end, am|pm|monthName) {
		return nil, i
	}
	seconds := hours*3600 + minutes*60
	if !r.tokens[i].isSign("+") {
		seconds = -seconds
	}
	return time.FixedZone("", seconds), end
}

// zoneOffset returns a zone's minutes east of UTC. A name that several zones share is decided by the region.
func zoneOffset(name, region string) (minutes int, known bool) {
	switch name + " " + region {
	case "cst US", "cst CA", "cst MX":
		return -6 * 60, true
	case "cst CN", "cst TW", "pst PH":
		return 8 * 60, true
	case "bst GB", "ist IE":
		return 60, true
	case "ist IN":
		return 5*60 + 30, true
	}
	hours, known := zoneHours[name]
	return int(hours * 60), known
}

var zoneHours = map[string]float32{
	"hst": -10, "akst": -9, "akdt": -8, "pst": -8, "pdt": -7, "mst": -7, "mdt": -6, "cdt": -5, "est": -5, "edt": -4, "brt": -3,
	"wet": 0, "west": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "wat": 1, "eet": 2, "eest": 3, "sast": 2, "eat": 3,
	"msk": 3, "мск": 3, "trt": 3, "pkt": 5, "ict": 7, "wib": 7, "wita": 8, "hkt": 8, "sgt": 8, "myt": 8, "pht": 8, "awst": 8,
	"jst": 9, "kst": 9, "acst": 9.5, "acdt": 10.5, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
}
