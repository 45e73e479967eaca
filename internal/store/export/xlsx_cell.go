package export

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"github.com/xuri/excelize/v2"
)

// The limits within which Excel stores and shows a number exactly.
const (
	maxDigits      = 15
	smallestNumber = 2.2251e-308
	largestNumber  = 9.99999999999999e307
	// From this size on, Excel's General format uses an exponent, and would show a barcode as 4.00638E+12.
	smallestAbbreviated = 1e11
	smallestInexact     = 1e15 // the first whole number with more than maxDigits digits
)

// Excel wrongly counts a 29 February 1900, so spreadsheet programs disagree about all earlier dates.
var firstSafeDate = time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC)

type styles struct{ header, boolean, date, dateTime, wholeNumber, wholeMoney, money, link int }

func newStyles(book *excelize.File) (s styles, err error) {
	add := func(style excelize.Style) int {
		id, failure := book.NewStyle(&style)
		err = errors.Join(err, failure)
		return id
	}
	s.header = add(excelize.Style{Font: &excelize.Font{Bold: true, Family: "Calibri", Size: 11}})
	s.boolean = add(excelize.Style{CustomNumFmt: new(`"TRUE";"TRUE";"FALSE"`)}) // without it, LibreOffice shows 1 and 0
	s.date = add(excelize.Style{CustomNumFmt: new(`yyyy\-mm\-dd`)})
	s.dateTime = add(excelize.Style{CustomNumFmt: new(`yyyy\-mm\-dd\ hh:mm:ss`)})
	s.wholeNumber = add(excelize.Style{NumFmt: 1}) // the built-in format "0"
	s.wholeMoney = add(excelize.Style{CustomNumFmt: new(`#,##0`)})
	s.money = add(excelize.Style{CustomNumFmt: new(`#,##0.00######`)}) // further decimals show only if there are any
	s.link = add(excelize.Style{Font: &excelize.Font{Color: "0563C1", Underline: "single", Family: "Calibri", Size: 11}})
	return s, err
}

// cell returns what excelize is to write for a value.
func (s *sheet) cell(column int, value gjson.Result) any {
	switch value.Type {
	case gjson.Null:
		return nil
	case gjson.True, gjson.False:
		return excelize.Cell{StyleID: s.styles.boolean, Value: value.Bool()}
	case gjson.Number:
		if !isExact(value) {
			break
		}
		if s.columns[column].Kind == Money {
			return s.moneyCell(column, value)
		}
		if size := math.Abs(value.Num); size >= smallestAbbreviated && size < smallestInexact && size == math.Trunc(size) {
			return excelize.Cell{StyleID: s.styles.wholeNumber, Value: value.Num}
		}
		return value.Num
	case gjson.String:
		kind := s.columns[column].Kind
		if moment, ok := sheetTime(kind, value.Str); ok && kind == Date {
			return excelize.Cell{StyleID: s.styles.date, Value: moment}
		} else if ok {
			return excelize.Cell{StyleID: s.styles.dateTime, Value: moment}
		}
	}
	text := sheetText(value)
	if column < s.ownColumns && s.links.add(column+1, s.rows+1, text) {
		return excelize.Cell{StyleID: s.styles.link, Value: s.text(column, text)}
	}
	return s.text(column, text)
}

func (s *sheet) moneyCell(column int, amount gjson.Result) excelize.Cell {
	if s.hasCents[column] || hasFraction(amount) {
		return excelize.Cell{StyleID: s.styles.money, Value: amount.Num}
	}
	return excelize.Cell{StyleID: s.styles.wholeMoney, Value: amount.Num}
}

func hasFraction(number gjson.Result) bool { return number.Num != math.Trunc(number.Num) }

// sheetText is [cellText], but writes an array of texts as a person would: green, loose leaf. Texts with commas are
// separated by semicolons. If they have both, the array stays JSON, which shows where each text ends.
func sheetText(value gjson.Result) string {
	if !value.IsArray() {
		return cellText(value)
	}
	var texts []string
	for _, element := range value.Array() {
		if element.Type != gjson.String {
			return value.Raw
		}
		texts = append(texts, element.Str)
	}
	for _, separator := range []string{", ", "; "} {
		if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, separator) }) {
			return strings.Join(texts, separator)
		}
	}
	return value.Raw
}

func (s *sheet) text(column int, text string) string {
	kept := truncateUTF16(text, excelize.TotalCellChars)
	if len(kept) < len(text) {
		s.truncated[column]++
	}
	return s.escapes.substitute(kept)
}

// truncateUTF16 cuts text to at most limit UTF-16 units, between characters.
func truncateUTF16(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for i, r := range text {
		limit -= utf16.RuneLen(r)
		if limit < 0 {
			return text[:i]
		}
	}
	return text
}

// isExact reports whether Excel keeps every digit of a number. Trailing zeros of a whole number count as digits, so
// that long ids are all written as text, whichever digits they end in.
func isExact(number gjson.Result) bool {
	mantissa := number.Raw
	if i := strings.IndexAny(mantissa, "eE"); i >= 0 {
		mantissa = mantissa[:i]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := len(strings.TrimLeft(whole+strings.TrimRight(fraction, "0"), "-0"))
	size := math.Abs(number.Num)
	inRange := size >= smallestNumber && size <= largestNumber
	return digits == 0 || digits <= maxDigits && inRange
}

// sheetTime returns the time that text stands for in a column of this kind, if a sheet can hold it.
func sheetTime(kind Kind, text string) (time.Time, bool) {
	var layout string
	switch {
	case kind == Date:
		layout = time.DateOnly
	case kind != DateTime:
		return time.Time{}, false
	case len(text) == len(time.DateOnly): // a late record may lack the time that the others have
		layout = time.DateOnly
	case strings.ContainsAny(text[min(len(text), len(time.DateOnly)):], "Z+-"): // a zone follows the date
		layout = time.RFC3339
	default:
		layout = "2006-01-02T15:04:05"
	}
	moment, err := time.Parse(layout, text)
	moment = moment.UTC()
	// The last half second would be shown as the year 10000, which Excel does not have.
	return moment, err == nil && !moment.Before(firstSafeDate) && moment.Round(time.Second).Year() <= 9999
}
