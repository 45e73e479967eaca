package export

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
)

func parquetSchema(columns []parquetColumn) *parquet.Schema {
	var root orderedGroup
	for _, column := range columns {
		node := parquet.Optional(column.valueType.node)
		if column.isList {
			node = parquet.Optional(parquet.List(node))
		}
		root.fields = append(root.fields, parquet.Group{column.Name: node}.Fields()...)
	}
	return parquet.NewSchema("schema", root)
}

// An orderedGroup keeps its fields in their order, where a [parquet.Group] sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// renameInvalid spells out the bytes of names that are not UTF-8, as in caf\xe9, since readers refuse a file with such a
// name. It returns a warning for each.
func renameInvalid(columns []parquetColumn) (warnings []string) {
	taken := map[string]bool{}
	for _, column := range columns {
		taken[column.Name] = true
	}
	for i, column := range columns {
		if utf8.ValidString(column.Name) {
			continue
		}
		name := strings.Trim(strconv.Quote(column.Name), `"`)
		for taken[name] {
			name += "_"
		}
		columns[i].Name, taken[name] = name, true
		warnings = append(warnings, fmt.Sprintf("a column's name is not valid UTF-8, and is written as %s", name))
	}
	return warnings
}
