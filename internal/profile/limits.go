package profile

// Limits on a profile. Each is far above what people write, and keeps a file that is not a profile from stalling
// a daemon. Package span limits the number of lists, and package transform the size of a regex.
const (
	MaxFileSize   = 4 << 20 // in bytes
	maxTextLength = 256 << 10
	maxNameLength = 255 // the same as for a file name

	maxDepth             = 32
	maxValues            = 500_000 // keys count too
	maxAliased           = 100_000 // values that aliases repeat
	bytesPerAliasedValue = 64      // a long text counts as several values
	maxEntries           = 1000    // of fields, steps, headers and the like; not of addresses, proxies or a field's map

	maxMistakes = 100

	// After each syntax error the whole file is parsed again.
	maxParseAttempts = 200
	maxBytesParsed   = 32 << 20 // by all attempts together
)

// checkEntryCount rejects a list or a mapping that has too many entries, and reports whether the node is usable.
func (r *reader) checkEntryCount(n *node) bool {
	if len(n.children) > maxEntries {
		r.reject(n, "%s has %d entries, and takes %d at most; leave some out", n.subject(), len(n.children), maxEntries)
	}
	return n.usable()
}
