package web

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pagedrain/pagedrain/internal/store/dataset"
	"github.com/pagedrain/pagedrain/internal/system/term"
)

// A point is a labelled position in an SVG drawing.
type point struct {
	X, Y float64
	Text string
}

// scale maps a value in the range from low to high to a coordinate between from and to, rounded to one decimal. If the
// range is empty, it returns the midpoint.
func scale(value, low, high, from, to float64) float64 {
	share := 0.5
	if high > low {
		share = (value - low) / (high - low)
	}
	return math.Round(10*(from+share*(to-from))) / 10
}

const sparklineRuns = 30

// A sparkline shows a site's number of records after each run, in an SVG viewBox of 120 by 28.
type sparkline struct {
	Points, Summary string
	Last            point
	Broken          []point
}

func sparklineOf(newestFirst []dataset.Result) *sparkline {
	newestFirst = slices.DeleteFunc(slices.Clone(newestFirst), func(result dataset.Result) bool { return result.Cancelled })
	if len(newestFirst) == 0 {
		return nil
	}
	const left, right, top, bottom = 4, 116, 4, 24
	low, high := math.MaxInt, 0
	for _, result := range newestFirst {
		low, high = min(low, result.Stored), max(high, result.Stored)
	}
	s := &sparkline{Summary: fmt.Sprintf("from %s to %s records in %s", term.Number(low), term.Number(high), term.Count(len(newestFirst), "run"))}
	// Make the axis span at least a tenth of the count, or losing one record in 10,000 would look like a collapse.
	padding := max(0, float64(high)/10-float64(high-low)) / 2
	oldest := max(len(newestFirst)-1, 1)
	for age, result := range slices.Backward(newestFirst) {
		s.Last = point{
			X: scale(float64(age), 0, float64(oldest), right, left),
			Y: scale(float64(result.Stored), float64(low)-padding, float64(high)+padding, bottom, top),
		}
		s.Points += fmt.Sprint(s.Last.X, ",", s.Last.Y, " ")
		if !result.Success {
			s.Broken = append(s.Broken, s.Last)
		}
	}
	return s
}

// A sample is the amount that a field had from a time on.
type sample struct {
	at     time.Time
	amount float64
	text   string
}

// A chart is a step chart of samples, with positions in percent. Levels are the grid lines, and Times the ends of the
// time axis.
type chart struct {
	Path         string
	Dots, Levels []point
	Times        []time.Time
}

func chartOf(samples []sample, isMoney bool) chart {
	const (
		left, right, top, bottom = 0, 100, 0, 100
		gridSteps                = 3 // roughly; the step is rounded
	)
	first, last := samples[0].at, samples[len(samples)-1].at
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range samples {
		low, high = min(low, s.amount), max(high, s.amount)
	}
	// The axis spans at least 5% of the amount, and at least a cent, so that a tiny change looks tiny.
	span := max(high-low, math.Abs(high)/20, 0.01)
	step := roundStep(span / gridSteps)
	decimals := max(0, -int(math.Floor(math.Log10(step))))
	if isMoney && decimals == 1 { // a price is 12 or 12.50, and never 12.5
		decimals = 2
	}
	low, high = (math.Ceil(low/step)-1)*step, (math.Floor(high/step)+1)*step
	x := func(t time.Time) float64 {
		return scale(t.Sub(first).Seconds(), 0, last.Sub(first).Seconds(), left, right)
	}
	c := chart{Times: slices.CompactFunc([]time.Time{first, last}, time.Time.Equal)}
	var path strings.Builder
	for i, s := range samples {
		dot := point{x(s.at), scale(s.amount, low, high, bottom, top), s.text + " on " + s.at.Format("2 Jan 2006 15:04 MST")}
		c.Dots = append(c.Dots, dot)
		if i == 0 {
			fmt.Fprint(&path, "M", dot.X, " ", dot.Y)
		}
		fmt.Fprint(&path, "H", dot.X, "V", dot.Y)
	}
	for i := range int(math.Round((high-low)/step)) + 1 {
		level := low + float64(i)*step
		c.Levels = append(c.Levels, point{Y: scale(level, low, high, bottom, top), Text: strconv.FormatFloat(level, 'f', decimals, 64)})
	}
	c.Path = path.String()
	return c
}

// roundStep rounds a step up to 1, 2 or 5 times a power of ten.
func roundStep(step float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, times := range []float64{1, 2, 5} {
		if times*unit >= step {
			return times * unit
		}
	}
	return 10 * unit
}
