package payload

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Version 2 of turbo-stream is what React Router 7 and Remix answer with, at addresses that end in .data. The first line
// is a [table] whose keys are indexes too, as in {"_1":2}. Each later line settles a promise, and adds entries to
// that table: P5:[…] gives the value of the promise at index 5, and E5:[…] its error.

var (
	turbo2Start   = regexp.MustCompile(`^\[(\[[-\d,]+\],)?\{"_\d+":-?\d+[,}]`)
	turbo2Settles = regexp.MustCompile(`^([PE])(\d{1,9}):`)
)

func isTurbo2(b body) bool { return turbo2Start.MatchString(b.text) }

func decodeTurbo2(b body) (string, error) {
	root, err := readTurbo2(b.text)
	if err != nil {
		return "", err
	}
	return root.toJSON(len(b.text))
}

func readTurbo2(text string) (*datum, error) {
	if countValues(text) > maxValues {
		return nil, errTooManyValues
	}
	line, rest, _ := strings.Cut(text, "\n")
	entries, err := parseLine(line, rest == "")
	if err != nil {
		return nil, errOtherFormat
	}
	t := &table{dialect: dialect{lowestIndex: -7, negativeZero: -4, key: turbo2Key, tagged: turbo2Tagged}}
	root := t.add(entries)
	if !t.isSound() {
		return nil, errOtherFormat
	}
	for rest != "" {
		line, rest, _ = strings.Cut(rest, "\n")
		if err := settleTurbo2(t, line, rest == ""); err != nil {
			return nil, err
		}
	}
	return root, nil
}

func settleTurbo2(t *table, line string, isLast bool) error {
	head := turbo2Settles.FindStringSubmatch(line)
	if head == nil {
		return errDamaged
	}
	entries, err := parseLine(line[len(head[0]):], isLast)
	if err != nil {
		return err
	}
	value := t.add(entries)
	index, _ := strconv.Atoi(head[2]) // the pattern admits only a short number
	if t.isMisfit || index >= len(t.data) || t.data[index].kind != pending {
		return errDamaged
	}
	if head[1] == "E" {
		value = newRejection()
	}
	*t.data[index] = *newAlias(value)
	return nil
}

func turbo2Key(t *table, key string) *datum {
	index, isIndex := strings.CutPrefix(key, "_")
	if !isIndex {
		return t.misfit()
	}
	return t.at(gjson.Result{Raw: index})
}

func turbo2Tagged(t *table, tag string, arguments []gjson.Result) *datum {
	var first gjson.Result
	if len(arguments) > 0 {
		first = arguments[0]
	}
	switch tag {
	case "D":
		return newDateFromMillis(first.Raw)
	case "B", "U", "R", "Y", "E": // a BigInt, URL, RegExp, Symbol or Error, given by its text
		return newText(first.Str)
	case "S":
		return newArray(t.allAt(arguments)...)
	case "M":
		return t.mapAt(arguments)
	case "N": // an object with no prototype
		if !first.IsObject() {
			return t.misfit()
		}
		return t.decode(first)
	case "P":
		return &datum{kind: pending}
	}
	// The tag is Z, for a value that was sent before, or a plugin's, such as React Router's SingleFetchClassInstance.
	return unwrapped(t.allAt(arguments))
}

// unwrapped returns what stands for an instance of a class that a site has registered: the values that it is made from.
func unwrapped(arguments []*datum) *datum {
	switch len(arguments) {
	case 0:
		return newNull()
	case 1:
		return newAlias(arguments[0])
	}
	return newArray(arguments...)
}
