package route

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

// maxHeadBytes limits the size of a message's start line and headers.
const maxHeadBytes = 1 << 20

// A head is the start line and header fields of an HTTP/1 message, as raw lines. Package net/http would sort the
// fields, change their case, and refuse some addresses that a browser sends.
type head struct {
	startLine string
	fields    []string
}

func readHead(reader *bufio.Reader) (head, error) {
	var (
		lines []string
		line  []byte
	)
	for size := 0; size <= maxHeadBytes; {
		part, more, err := reader.ReadLine()
		if err != nil {
			return head{}, err
		}
		size += len(part) + len("\r\n")
		line = append(line, part...)
		switch {
		case more:
		case len(line) > 0:
			lines, line = append(lines, string(line)), line[:0]
		case len(lines) > 0:
			return head{lines[0], lines[1:]}, nil
		}
	}
	return head{}, fmt.Errorf("the headers exceeded %d bytes", maxHeadBytes)
}

func (h head) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, strings.Join(slices.Concat([]string{h.startLine}, h.fields), "\r\n")+"\r\n\r\n")
	return err
}

// status returns a response's status code, or 0 if the head is not that of a response.
func (h head) status() int {
	words := strings.Fields(h.startLine)
	if len(words) < 2 || !strings.HasPrefix(words[0], "HTTP/") {
		return 0
	}
	status, _ := strconv.Atoi(words[1])
	return status
}

// isInterim reports whether another head follows this one, as it does 100 Continue and 103 Early Hints.
func (h head) isInterim() bool {
	return h.status()/100 == 1 && h.status() != http.StatusSwitchingProtocols
}

func (h head) get(name string) string {
	for _, field := range h.fields {
		if key, value, _ := strings.Cut(field, ":"); strings.EqualFold(key, name) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// list returns the comma-separated values of all the fields with a name.
func (h head) list(name string) []string {
	var values []string
	for _, field := range h.fields {
		if key, value, _ := strings.Cut(field, ":"); strings.EqualFold(key, name) {
			for item := range strings.SplitSeq(value, ",") {
				values = append(values, strings.TrimSpace(item))
			}
		}
	}
	return values
}

func (h head) with(name, value string) head {
	return head{h.startLine, append(slices.Clip(h.fields), name+": "+value)}
}

func (h head) without(names ...string) head {
	return head{h.startLine, slices.DeleteFunc(slices.Clone(h.fields), func(field string) bool {
		key, _, _ := strings.Cut(field, ":")
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(key, name) })
	})}
}

// withConnectionClose marks the message as the last on its connection.
func (h head) withConnectionClose() head {
	return h.without("Connection", "Proxy-Connection", "Keep-Alive").with("Connection", "close")
}
