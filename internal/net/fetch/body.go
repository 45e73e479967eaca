package fetch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// MaxBody is the most bytes that an answer may have, before and after decompression.
const MaxBody = 64 << 20

const (
	acceptEncoding = "gzip, br, zstd"
	maxEncodings   = 4 // each costs memory before it has brought a byte
)

var errTooLarge = errors.New("too large")

func readWhole(answer *http.Response) ([]byte, error) {
	if answer.ContentLength > MaxBody && answer.Request.Method != http.MethodHead {
		return nil, errTooLarge
	}
	body, err := readUpTo(answer, MaxBody+1)
	if len(body) > MaxBody {
		return nil, errTooLarge
	}
	return body, err
}

// readUpTo returns the decompressed body, or its first limit bytes.
func readUpTo(answer *http.Response, limit int64) ([]byte, error) {
	if answer.StatusCode == http.StatusSwitchingProtocols {
		return nil, nil // its body is the bare connection, which no deadline would end
	}
	encodings := strings.FieldsFunc(strings.ToLower(strings.Join(answer.Header.Values("Content-Encoding"), ",")),
		func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(encodings) > maxEncodings {
		return nil, fmt.Errorf("it is compressed more than %d times", maxEncodings)
	}
	var body io.Reader = answer.Body
	for _, encoding := range slices.Backward(encodings) {
		decoder, err := decode(encoding, bufio.NewReader(&capped{body, MaxBody}))
		if err != nil {
			return nil, err
		}
		defer func() { _ = decoder.Close() }()
		body = decoder
	}
	return io.ReadAll(io.LimitReader(body, limit))
}

func decode(encoding string, body *bufio.Reader) (io.ReadCloser, error) {
	start, err := body.Peek(2)
	if len(start) == 0 && err == io.EOF {
		return http.NoBody, nil // as with HEAD and 204, which name an encoding all the same
	}
	if err != nil && err != io.EOF {
		return nil, err
	}
	switch encoding {
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "br":
		return io.NopCloser(brotli.NewReader(body)), nil
	case "zstd":
		decoder, err := zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(MaxBody))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	case "deflate":
		// The standard wants a zlib header, which some servers leave out.
		if len(start) == 2 && start[0]&0x0f == 8 && (int(start[0])<<8|int(start[1]))%31 == 0 {
			return zlib.NewReader(body)
		}
		return flate.NewReader(body), nil
	}
	return io.NopCloser(body), nil // browsers pass over what they do not know, such as "utf-8"
}

// capped fails a reader that goes on too long, which stops endless input that decompresses to nothing.
type capped struct {
	io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.left -= n
	if c.left < 0 {
		return n, errTooLarge
	}
	return n, err
}

// discard reads a body that is known to be short, so that its connection can be used again.
func discard(answer *http.Response) {
	if answer.ContentLength > 0 && answer.ContentLength <= 16<<10 {
		_, _ = io.Copy(io.Discard, answer.Body)
	}
}
