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

// A mark is a place in a drawing, with what it stands for.
type mark struct {
	X, Y float64
	Text string
}

// scale puts a value that lies from low to high between two coordinates. With no range, it is halfway.
func scale(value, low, high, from, to float64) float64 {
	share := 0.5
	if high > low {
		share = (value - low) / (high - low)
	}
	return math.Round(10*(from+share*(to-from))) / 10
}

const runsDrawn = 30

// A sparkline is a site's number of records after each run, in a box of 120 by 28.
type sparkline struct {
	Points, Summary string
	Last            mark
	Broken          []mark
}

func sparklineOf(newestFirst []dataset.Result) *sparkline {
	if len(newestFirst) == 0 {
		return nil
	}
	low, high := math.MaxInt, 0
	for _, result := range newestFirst {
		low, high = min(low, result.Stored), max(high, result.Stored)
	}
	s := &sparkline{Summary: fmt.Sprintf("from %s to %s records in %s", term.Number(low), term.Number(high), term.Count(len(newestFirst), "run"))}
	// Or one record in ten thousand would look like a collapse.
	slack := max(0, float64(high)/10-float64(high-low)) / 2
	for age, result := range slices.Backward(newestFirst) {
		s.Last = mark{X: scale(float64(age), 0, float64(max(len(newestFirst)-1, 1)), 116, 4), Y: scale(float64(result.Stored), float64(low)-slack, float64(high)+slack, 24, 4)}
		s.Points += fmt.Sprint(s.Last.X, ",", s.Last.Y, " ")
		if !result.Success {
			s.Broken = append(s.Broken, s.Last)
		}
	}
	return s
}

// A reading is an amount, from a time on.
type reading struct {
	at     time.Time
	amount float64
	text   string
}

// A chart is readings as steps, in a box of 720 by 240.
type chart struct {
	Path                string
	Dots, Levels, Times []mark
}

func chartOf(readings []reading) *chart {
	const left, right, top, bottom = 64, 704, 14, 208
	first, last := readings[0].at, readings[len(readings)-1].at
	low, high := math.Inf(1), math.Inf(-1)
	for _, r := range readings {
		low, high = min(low, r.amount), max(high, r.amount)
	}
	step := roundStep(max(high-low, math.Abs(high)/20, 0.01) / 3)
	low, high = (math.Ceil(low/step)-1)*step, (math.Floor(high/step)+1)*step
	x := func(t time.Time) float64 {
		return scale(t.Sub(first).Seconds(), 0, last.Sub(first).Seconds(), left, right)
	}
	c, layout := &chart{}, "2 Jan 2006"
	if last.Sub(first) < 72*time.Hour {
		layout = "2 Jan 15:04"
	}
	var path strings.Builder
	for i, r := range readings {
		dot := mark{x(r.at), scale(r.amount, low, high, bottom, top), r.text + " on " + r.at.Format("2 Jan 2006 15:04")}
		c.Dots = append(c.Dots, dot)
		if i == 0 {
			fmt.Fprint(&path, "M", dot.X, " ", dot.Y)
		}
		fmt.Fprint(&path, "H", dot.X, "V", dot.Y)
	}
	for i := range int(math.Round((high-low)/step)) + 1 {
		level := low + float64(i)*step
		c.Levels = append(c.Levels, mark{Y: scale(level, low, high, bottom, top), Text: strconv.FormatFloat(level, 'f', max(0, -int(math.Floor(math.Log10(step)))), 64)})
	}
	c.Path = path.String()
	c.Times = slices.Compact([]mark{{X: x(first), Text: first.Format(layout)}, {X: x(last), Text: last.Format(layout)}})
	return c
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on that is no less than a step.
func roundStep(step float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, times := range []float64{1, 2, 5} {
		if times*unit >= step {
			return times * unit
		}
	}
	return 10 * unit
}
