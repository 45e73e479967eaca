package export

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/tidwall/gjson"
)

// declaredTypes has the type that a column of each kind has in every file, unless a value does not fit it.
var declaredTypes = map[Kind][]*parquetType{
	Text:     {textType},
	Integer:  {integerType},
	Number:   {doubleType},
	Money:    {moneyType},
	Boolean:  {booleanType},
	Date:     {dateType},
	DateTime: {instantType, localTimeType},
	Mixed:    {jsonType},
}

// The types that are tried, in this order, for a column that has no declared type or does not fit it.
// A text is never taken for a number, and for a time only if that loses nothing, not even its offset.
var (
	priceTypes    = []*parquetType{moneyType, fineDecimalType}
	inferredTypes = []*parquetType{
		dateType, utcTimeType, localTimeType, textType, bytesType, booleanType,
		integerType, hugeIntegerType, doubleType, moneyType, fineDecimalType, jsonType, jsonBytesType,
	}
)

// priceName matches the names under which APIs give money as a bare number, such as price and shippingCost.
var priceName = regexp.MustCompile(`(?i)(price|cost|amount)s?$`)

// A parquetColumn is a column and the type that it is written as.
type parquetColumn struct {
	Column
	valueType *parquetType // of its values or, if it is a list, of their elements
	isList    bool
}

// chooseParquetTypes gives each column the first type that holds every one of its values exactly.
func chooseParquetTypes(g *grid) ([]parquetColumn, error) {
	choices := make([]typeChoice, len(g.columns))
	for i, column := range g.columns {
		choices[i] = newTypeChoice(column)
	}
	for values, err := range g.rows() {
		if err != nil {
			return nil, err
		}
		for i, cell := range values {
			if cell.Type != gjson.Null {
				choices[i].observe(cell)
			}
		}
	}
	columns := make([]parquetColumn, len(choices))
	for i := range choices {
		columns[i] = choices[i].result()
	}
	return columns, nil
}

// A typeChoice is what a column's values so far say about its type.
type typeChoice struct {
	column          Column
	cells, elements candidates
	hasOnlyArrays   bool
}

func newTypeChoice(column Column) typeChoice {
	types := declaredTypes[column.Kind]
	if column.Kind == Money || column.Kind == Any && priceName.MatchString(column.Name) {
		types = priceTypes
	}
	return typeChoice{column: column, cells: newCandidates(types), elements: newCandidates(types), hasOnlyArrays: true}
}

func (c *typeChoice) observe(cell gjson.Result) {
	c.cells.keepThoseHolding(cell)
	c.hasOnlyArrays = c.hasOnlyArrays && cell.IsArray()
	if !c.hasOnlyArrays {
		return
	}
	for _, element := range cell.ForEach {
		if element.Type != gjson.Null {
			c.elements.keepThoseHolding(element)
		}
	}
}

func (c *typeChoice) result() parquetColumn {
	column := parquetColumn{Column: c.column, isList: c.column.IsList}
	if c.cells.hasValues {
		column.isList = c.hasOnlyArrays && c.column.Kind != Mixed
	}
	remaining := c.cells
	if column.isList {
		remaining = c.elements
	}
	column.valueType = remaining.types[0]
	if !remaining.hasValues && c.column.Kind == Any {
		column.valueType = textType
	}
	return column
}

// candidates are the types that hold all values so far, the preferred one first. The last one holds any value.
type candidates struct {
	types     []*parquetType
	hasValues bool
}

func newCandidates(preferred []*parquetType) candidates {
	others := slices.DeleteFunc(slices.Clone(inferredTypes), func(t *parquetType) bool { return slices.Contains(preferred, t) })
	return candidates{types: slices.Concat(preferred, others)}
}

func (c *candidates) keepThoseHolding(v gjson.Result) {
	c.hasValues = true
	c.types = slices.DeleteFunc(c.types, func(t *parquetType) bool { return !t.holds(v) })
}

// warning says why the column lacks the type that a reader expects. It is empty if the column has that type.
func (c *parquetColumn) warning() string {
	declared := declaredTypes[c.Kind]
	switch {
	case c.valueType == bytesType || c.valueType == jsonBytesType:
		return fmt.Sprintf("the column %q is written as bytes, because a value is not valid UTF-8", c.Name)
	case c.Kind == Any || c.Kind == Text: // a profile's field is of the kind Text also if it holds an API's objects
		return ""
	case !slices.Contains(declared, c.valueType):
		return fmt.Sprintf("the column %q is written as %s, because %s cannot hold all of its values", c.Name, c.valueType.name, declared[0].name)
	}
	return ""
}
