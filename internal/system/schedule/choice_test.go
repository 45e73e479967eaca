package schedule

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestSchedulesInPlainWords(t *testing.T) {
	for text, want := range map[string]string{
		"":                   "only on request",
		"@every 60s":         "every minute",
		"@every 1h30m":       "every 90 minutes",
		"@every 2d":          "every 48 hours",
		"*/15 * * * *":       "every 15 minutes",
		"@hourly":            "every hour",
		"@daily":             "every day at 00:00",
		" 30  7 * * MON-FRI": "every weekday at 07:30",
		"05 18 * * 7":        "every Sunday at 18:05",
		"0 6 * * wed":        "every Wednesday at 06:00",
		"@monthly":           "on day 1 of every month at 00:00",
	} {
		if got := Describe(text); got != want {
			t.Errorf("%q is described as %q, want %q", text, got, want)
		}
		if kept, err := ChoiceOf(text).Replace(text); kept != text || err != nil {
			t.Errorf("a form that is left alone turns %q into %q (%v)", text, kept, err)
		}
	}
}

func TestAScheduleWithoutPlainWordsStaysAsItIs(t *testing.T) {
	for _, text := range []string{"@every 90s", "*/7 * * * *", "0 8,20 * * *", "0 8 31 * *", "0 8 1 * mon", "0 8 * 6 *", "0 8 * * sat,sun", "0 8 * * */2", "@yearly"} {
		choice := ChoiceOf(text)
		if kept, err := choice.Text(); choice.Repeat != Custom || Describe(text) != text || kept != text || err != nil {
			t.Errorf("%q has become %+v, and then %q (%v)", text, choice, kept, err)
		}
	}
}

func TestAChoiceRunsWhenItSays(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		at := fmt.Sprintf("%02d:%02d", random.IntN(24), random.IntN(60))
		choices := []Choice{
			{Repeat: Minutes, Every: 1 + random.IntN(59)}, {Repeat: Hours, Every: 1 + random.IntN(100)},
			{Repeat: Daily, At: at}, {Repeat: Weekdays, At: at},
			{Repeat: Weekly, At: at, Weekday: time.Weekday(random.IntN(7))}, {Repeat: Monthly, At: at, Day: 1 + random.IntN(28)},
		}
		choice := choices[random.IntN(len(choices))]
		text, _ := choice.Text()
		times, err := Parse(text, time.UTC)
		if err != nil || ChoiceOf(text) != choice {
			t.Fatalf("%+v is written as %q, and read as %+v (%v)", choice, text, ChoiceOf(text), err)
		}
		next := times.Next(time.Date(2026, 1, random.IntN(365), 0, 0, 0, 0, time.UTC))
		pause, isOnTime := times.Next(next).Sub(next), next.Format("15:04") == at
		isRight := map[Repeat]bool{
			Minutes:  pause == time.Duration(choice.Every)*time.Minute,
			Hours:    pause == time.Duration(choice.Every)*time.Hour,
			Daily:    isOnTime && pause == 24*time.Hour,
			Weekdays: isOnTime && next.Weekday() != time.Saturday && next.Weekday() != time.Sunday,
			Weekly:   isOnTime && next.Weekday() == choice.Weekday,
			Monthly:  isOnTime && next.Day() == choice.Day,
		}
		if !isRight[choice.Repeat] {
			t.Errorf("%+v runs at %s, and again %s later", choice, next, pause)
		}
	}
}

func TestABadChoiceSaysWhatToGive(t *testing.T) {
	for choice, want := range map[Choice]string{
		{}:                           "how often",
		{Repeat: Minutes}:            "minutes between two runs",
		{Repeat: Daily, At: "25:00"}: "as in 07:30",
		{Repeat: Weekly, At: "07:30", Weekday: 7}: "day of the week",
		{Repeat: Monthly, At: "07:30", Day: 31}:   "from 1 to 28",
		{Repeat: Custom, Cron: "often"}:           "five fields",
	} {
		if _, err := choice.Text(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", choice, err, want)
		}
	}
}

// FuzzChoiceOf holds that a form can write back any valid schedule, and that a time of day keeps its meaning.
func FuzzChoiceOf(f *testing.F) {
	for _, text := range []string{"", "@daily", "@every 90m", "*/15 * * * *", "30 7 * * MON-FRI", "0 8 * * 7", "5 4 28 * *", "0 0 * * fri-sun/2"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		choice := ChoiceOf(text)
		before, err := Parse(text, time.UTC)
		if err != nil {
			return
		}
		written, err := choice.Text()
		if err != nil || Describe(written) != Describe(text) {
			t.Fatalf("%q is written as %q, %v", Describe(text), written, err)
		}
		if choice.At == "" {
			return // */15 and @every 15m start at different minutes
		}
		after, err := Parse(written, time.UTC)
		if err != nil {
			t.Fatal(err)
		}
		at := time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)
		for range 10 {
			if want, got := before.Next(at), after.Next(at); !got.Equal(want) {
				t.Fatalf("%q is next at %s, want %s", written, got, want)
			}
			at = before.Next(at)
		}
	})
}
