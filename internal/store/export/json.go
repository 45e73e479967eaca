package export

import (
	"bufio"
	"io"
)

const bufferSize = 1 << 16

func writeJSONLines(w io.Writer, t Table) error {
	out := bufio.NewWriterSize(w, bufferSize)
	var line []byte
	for row, err := range t.objects() {
		if err != nil {
			return err
		}
		line = append(AppendCompact(line[:0], row), '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return out.Flush()
}

// writeJSON leaves the array open after an error, so that a part cannot be taken for the whole.
func writeJSON(w io.Writer, t Table) error {
	out := bufio.NewWriterSize(w, bufferSize)
	var line []byte
	before, end := "[\n", "[]\n"
	for row, err := range t.objects() {
		if err != nil {
			return err
		}
		line = AppendCompact(append(line[:0], before...), row)
		if _, err := out.Write(line); err != nil {
			return err
		}
		before, end = ",\n", "\n]\n"
	}
	if _, err := out.WriteString(end); err != nil {
		return err
	}
	return out.Flush()
}

// notable is the bytes that [AppendCompact] may not simply copy.
var notable = func() (bytes [256]bool) {
	for b := range bytes {
		bytes[b] = b <= ' ' || b == '"' || b == '\\' || b == 0x7f || b == 0xc2
	}
	return bytes
}()

// AppendCompact appends JSON without its white space, and with the controls escaped that JSON allows and a terminal obeys.
func AppendCompact(line []byte, raw string) []byte {
	const hex = "0123456789abcdef"
	quoted := false
	for i := 0; i < len(raw); i++ {
		from := i
		for i < len(raw)-1 && !notable[raw[i]] {
			i++
		}
		line = append(line, raw[from:i]...)
		switch b := raw[i]; {
		case b == '\\' && i+1 < len(raw):
			line = append(line, b, raw[i+1])
			i++
		case b == 0x7f:
			line = append(line, `\u007f`...)
		case b == 0xc2 && i+1 < len(raw) && raw[i+1] >= 0x80 && raw[i+1] < 0xa0:
			i++
			line = append(line, '\\', 'u', '0', '0', hex[raw[i]>>4], hex[raw[i]&15])
		case quoted || b > ' ':
			quoted = quoted != (b == '"')
			line = append(line, b)
		}
	}
	return line
}
