package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Choice is a schedule as a form offers it. Each kind of Repeat uses only some of the other fields.
type Choice struct {
	Repeat  Repeat
	Every   int          // for Minutes and Hours
	At      string       // for Daily, Weekdays, Weekly and Monthly: a time of day, such as 07:30
	Weekday time.Weekday // for Weekly
	Day     int          // for Monthly
	Cron    string       // for Custom
}

// Repeat says how often a site runs.
type Repeat string

// The kinds of [Choice].
const (
	OnRequest Repeat = "request"
	Minutes   Repeat = "minutes"
	Hours     Repeat = "hours"
	Daily     Repeat = "daily"
	Weekdays  Repeat = "weekdays"
	Weekly    Repeat = "weekly"
	Monthly   Repeat = "monthly"
	Custom    Repeat = "custom" // any schedule that the others cannot express
)

const (
	maxEvery          = 100_000 // far more than anyone means, and far from overflowing a Duration
	lastDayEveryMonth = 28      // cron skips a month that lacks the day
)

// Text returns the schedule as a profile has it, which is "" for a site that runs only on request.
func (c Choice) Text() (string, error) {
	switch c.Repeat {
	case OnRequest:
		return "", nil
	case Minutes:
		return c.interval("m")
	case Hours:
		return c.interval("h")
	case Daily:
		return c.onDays("* * *")
	case Weekdays:
		return c.onDays("* * mon-fri")
	case Weekly:
		if c.Weekday < time.Sunday || c.Weekday > time.Saturday {
			return "", errors.New("choose a day of the week")
		}
		return c.onDays("* * " + weekdayNames[c.Weekday])
	case Monthly:
		if c.Day < 1 || c.Day > lastDayEveryMonth {
			return "", fmt.Errorf("choose a day from 1 to %d, which every month has", lastDayEveryMonth)
		}
		return c.onDays(fmt.Sprintf("%d * *", c.Day))
	case Custom:
		_, err := Parse(c.Cron, time.UTC)
		return c.Cron, err
	}
	return "", errors.New("choose how often the site runs")
}

// Replace is like [Choice.Text], but returns the stored schedule if that already means the same. So a form in which
// nothing was changed does not rewrite @daily as 0 0 * * *.
func (c Choice) Replace(stored string) (string, error) {
	text, err := c.Text()
	if err == nil && ChoiceOf(text) == ChoiceOf(stored) {
		return stored, nil
	}
	return text, err
}

func (c Choice) interval(unit string) (string, error) {
	if c.Every < 1 || c.Every > maxEvery {
		return "", fmt.Errorf("give the %s between two runs as a whole number from 1 to %d", c.Repeat, maxEvery)
	}
	return fmt.Sprintf("@every %d%s", c.Every, unit), nil
}

func (c Choice) onDays(days string) (string, error) {
	at, err := time.Parse("15:04", strings.TrimSpace(c.At))
	if err != nil {
		return "", errors.New("give the time of day as in 07:30 or 18:00")
	}
	return fmt.Sprintf("%d %d %s", at.Minute(), at.Hour(), days), nil
}

// cronWords has the cron fields that a word stands for.
var cronWords = map[string]string{
	"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *",
}

var (
	// atOneTime captures the minute, the hour, the day and the weekday of a schedule that is the same in every month.
	atOneTime = regexp.MustCompile(`^(\d+) (\d+) (\d+|\*) \* (\S+)$`)
	// inMinuteSteps captures the step of */15 * * * *. A step that does not divide the hour gives uneven pauses.
	inMinuteSteps = regexp.MustCompile(`^\*(?:/(1|2|3|4|5|6|10|12|15|20|30))? \* \* \* \*$`)
)

// ChoiceOf returns the choice that a profile's schedule stands for. It is Custom if no other fits.
func ChoiceOf(text string) Choice {
	tidy := strings.ToLower(strings.Join(strings.Fields(text), " "))
	tidy = cmp.Or(cronWords[tidy], tidy)
	parsed, err := Parse(text, time.UTC)
	custom := Choice{Repeat: Custom, Cron: text}
	switch {
	case tidy == "":
		return Choice{Repeat: OnRequest}
	case err != nil:
		return custom
	case tidy == cronWords["@hourly"]:
		return Choice{Repeat: Hours, Every: 1}
	case inMinuteSteps.MatchString(tidy):
		return Choice{Repeat: Minutes, Every: max(number(inMinuteSteps.FindStringSubmatch(tidy)[1]), 1)}
	case parsed.every > 0:
		return cmp.Or(intervalChoice(parsed.every), custom)
	}
	return cmp.Or(timeOfDayChoice(tidy), custom)
}

// intervalChoice returns the choice for @every, or zero if there is none.
func intervalChoice(every time.Duration) Choice {
	switch {
	case every%time.Hour == 0 && every <= maxEvery*time.Hour:
		return Choice{Repeat: Hours, Every: int(every / time.Hour)}
	case every%time.Minute == 0 && every <= maxEvery*time.Minute:
		return Choice{Repeat: Minutes, Every: int(every / time.Minute)}
	}
	return Choice{}
}

// timeOfDayChoice returns the choice for valid cron fields that name one time of day, or zero if there is none.
func timeOfDayChoice(fields string) Choice {
	found := atOneTime.FindStringSubmatch(fields)
	if found == nil {
		return Choice{}
	}
	at, day, weekday := fmt.Sprintf("%02d:%02d", number(found[2]), number(found[1])), found[3], sundayAsZero(found[4])
	switch {
	case day == "*" && weekday == "*":
		return Choice{Repeat: Daily, At: at}
	case day == "*" && slices.Contains([]string{"mon-fri", "1-5", "1,2,3,4,5", "mon,tue,wed,thu,fri"}, weekday):
		return Choice{Repeat: Weekdays, At: at}
	case day == "*" && weekdayNumber(weekday) >= 0:
		return Choice{Repeat: Weekly, At: at, Weekday: time.Weekday(weekdayNumber(weekday))}
	case weekday == "*" && number(day) <= lastDayEveryMonth:
		return Choice{Repeat: Monthly, At: at, Day: number(day)}
	}
	return Choice{}
}

// number reads digits that a pattern has matched. It is 0 for none.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// Describe returns a profile's schedule in plain words, such as "every weekday at 07:30", or else as it is.
func Describe(text string) string {
	switch c := ChoiceOf(text); c.Repeat {
	case OnRequest:
		return "only on request"
	case Minutes, Hours:
		if c.Every == 1 {
			return "every " + strings.TrimSuffix(string(c.Repeat), "s")
		}
		return fmt.Sprintf("every %d %s", c.Every, c.Repeat)
	case Daily:
		return "every day at " + c.At
	case Weekdays:
		return "every weekday at " + c.At
	case Weekly:
		return fmt.Sprintf("every %s at %s", c.Weekday, c.At)
	case Monthly:
		return fmt.Sprintf("on day %d of every month at %s", c.Day, c.At)
	}
	return text
}
