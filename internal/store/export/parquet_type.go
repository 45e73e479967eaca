package export

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/tidwall/gjson"
)

// A parquetType is a type of Parquet's, and the way to it from a JSON value that is not null.
type parquetType struct {
	name    string // as in SQL
	node    parquet.Node
	holds   func(gjson.Result) bool          // whether the type keeps the value exactly
	convert func(gjson.Result) parquet.Value // for a value that it holds
}

var (
	booleanType = &parquetType{
		name: "BOOLEAN", node: parquet.Leaf(parquet.BooleanType), holds: gjson.Result.IsBool,
		convert: func(v gjson.Result) parquet.Value { return parquet.BooleanValue(v.Bool()) },
	}
	textType = &parquetType{
		name: "VARCHAR", node: withShortBounds(parquet.String()), convert: textValue,
		holds: func(v gjson.Result) bool { return v.Type == gjson.String && utf8.ValidString(v.Raw) },
	}
	jsonType = &parquetType{
		name: "JSON", node: withShortBounds(parquet.JSON()), convert: jsonValue,
		holds: func(v gjson.Result) bool { return utf8.ValidString(v.Raw) },
	}
	// Readers refuse a text or JSON that is not UTF-8, so it is written as bytes.
	bytesType = &parquetType{
		name: "BLOB", node: withShortBounds(parquet.Leaf(parquet.ByteArrayType)), convert: textValue,
		holds: func(v gjson.Result) bool { return v.Type == gjson.String },
	}
	jsonBytesType = &parquetType{
		name: "BLOB", node: withShortBounds(parquet.Leaf(parquet.ByteArrayType)), convert: jsonValue,
		holds: func(gjson.Result) bool { return true },
	}
)

func jsonValue(v gjson.Result) parquet.Value { return parquet.ByteArrayValue([]byte(v.Raw)) }

func textValue(v gjson.Result) parquet.Value {
	text := v.Str
	// Half of a surrogate pair, such as \ud83d, stands for U+FFFD. With it, gjson also drops an escape that follows.
	if strings.Contains(text, "\ufffd") && utf8.ValidString(text) {
		_ = json.Unmarshal([]byte(v.Raw), &text) // a failure leaves gjson's reading
	}
	return parquet.ByteArrayValue([]byte(text))
}

// clockPattern is a date and a time of day, to the microsecond. [time.Parse] alone would cut off further digits.
const clockPattern = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,6}0*)?`

var (
	dateType = timeType("DATE", parquet.Date(), time.DateOnly, `\d{4}-\d\d-\d\d`, daysValue)
	// localTimeType is for a time without an offset, which names no instant.
	localTimeType = timeType("TIMESTAMP", parquet.TimestampAdjusted(parquet.Microsecond, false),
		"2006-01-02T15:04:05", clockPattern, microsecondsValue)
	instantType = zonedTimeType(`(Z|[-+]\d\d:\d\d)`)
	utcTimeType = zonedTimeType(`(Z|\+00:00)`)
)

func zonedTimeType(zonePattern string) *parquetType {
	return timeType("TIMESTAMP WITH TIME ZONE", parquet.Timestamp(parquet.Microsecond), time.RFC3339, clockPattern+zonePattern, microsecondsValue)
}

func timeType(name string, node parquet.Node, layout, pattern string, convert func(time.Time) parquet.Value) *parquetType {
	form := regexp.MustCompile("^" + pattern + "$")
	return &parquetType{
		name: name, node: node,
		holds: func(v gjson.Result) bool {
			_, err := time.Parse(layout, v.Str)
			return err == nil && form.MatchString(v.Str)
		},
		convert: func(v gjson.Result) parquet.Value {
			moment, _ := time.Parse(layout, v.Str) // holds has checked it
			return convert(moment)
		},
	}
}

func daysValue(midnight time.Time) parquet.Value {
	const secondsPerDay = 24 * 60 * 60
	return parquet.Int32Value(int32(midnight.Unix() / secondsPerDay))
}

func microsecondsValue(moment time.Time) parquet.Value { return parquet.Int64Value(moment.UnixMicro()) }
