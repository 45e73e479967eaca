package transform

// FileFields returns the names of the fields of the type file. Here their value is the file's address.
// The path takes its place when the record is published.
func (rs *Rules) FileFields() (names []string) {
	for _, rules := range [...][]*rule{rs.list, rs.detail} {
		for _, r := range rules {
			if r.Type == File {
				names = append(names, r.Name)
			}
		}
	}
	return names
}

// SourceColumn returns the name of the column that holds the address of a field of the type file.
func SourceColumn(field string) string { return field + "_source_url" }
