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

// writeJSON leaves the array unclosed after an error, so that partial output is not valid JSON.
func writeJSON(w io.Writer, t Table) error {
	out := bufio.NewWriterSize(w, bufferSize)
	var line []byte
	separator, end := "[\n", "[]\n"
	for row, err := range t.objects() {
		if err != nil {
			return err
		}
		line = AppendCompact(append(line[:0], separator...), row)
		if _, err := out.Write(line); err != nil {
			return err
		}
		separator, end = ",\n", "\n]\n"
	}
	if _, err := out.WriteString(end); err != nil {
		return err
	}
	return out.Flush()
}

const (
	del    = 0x7f
	c1Lead = 0xc2 // in UTF-8, the C1 controls U+0080 to U+009F are this byte and then their own value
)

// needsInspection marks the bytes that [AppendCompact] cannot simply copy.
var needsInspection = func() (bytes [256]bool) {
	for b := range bytes {
		bytes[b] = b <= ' ' || b == '"' || b == '\\' || b == del || b == c1Lead
	}
	return bytes
}()

// AppendCompact appends JSON without its white space. It escapes DEL and the C1 controls, which are valid in JSON but
// which a terminal would act on.
func AppendCompact(line []byte, raw string) []byte {
	const hex = "0123456789abcdef"
	inString, copied := false, 0 // most JSON needs no change, and is copied in one go at the end
	for i := 0; i < len(raw); i++ {
		b := raw[i]
		if !needsInspection[b] {
			continue
		}
		switch {
		case b == '"':
			inString = !inString
		case b == '\\':
			i++
		case b == del:
			line, copied = append(append(line, raw[copied:i]...), `\u007f`...), i+1
		case b == c1Lead && i+1 < len(raw) && raw[i+1] >= 0x80 && raw[i+1] < 0xa0:
			line = append(line, raw[copied:i]...)
			i++
			line, copied = append(line, '\\', 'u', '0', '0', hex[raw[i]>>4], hex[raw[i]&15]), i+1
		case b <= ' ' && !inString:
			line, copied = append(line, raw[copied:i]...), i+1
		}
	}
	return append(line, raw[copied:]...)
}
