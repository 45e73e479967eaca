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

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// MaxBody limits the size of a response's body in bytes, both before and after decompression.
const MaxBody = message.MaxBody

const (
	acceptEncoding = "gzip, br, zstd"
	maxEncodings   = 4 // each decoder allocates memory before it produces any output
)

// ErrTooLarge is how a reader or a [Carrier] says that a body is over its limit.
var ErrTooLarge = errors.New("too large")

func readWhole(response *http.Response) ([]byte, error) {
	if response.ContentLength > MaxBody && response.Request.Method != http.MethodHead {
		return nil, ErrTooLarge
	}
	body, err := readUpTo(response, MaxBody+1)
	if len(body) > MaxBody {
		return nil, ErrTooLarge
	}
	return body, err
}

// readUpTo returns the decompressed body, or its first limit bytes.
func readUpTo(response *http.Response, limit int64) (body []byte, err error) {
	if response.StatusCode == http.StatusSwitchingProtocols {
		return nil, nil // its body is the bare connection, which no deadline would end
	}
	err = withDecompressed(response, func(decompressed io.Reader) (err error) {
		body, err = io.ReadAll(io.LimitReader(decompressed, limit))
		return err
	})
	return body, err
}

// withDecompressed calls read with the decompressed body. It is for read to limit how much of that it takes.
func withDecompressed(response *http.Response, read func(io.Reader) error) error {
	encodings := strings.FieldsFunc(strings.ToLower(strings.Join(response.Header.Values("Content-Encoding"), ",")),
		func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(encodings) > maxEncodings {
		return fmt.Errorf("it is compressed more than %d times", maxEncodings)
	}
	var body io.Reader = response.Body
	for _, encoding := range slices.Backward(encodings) {
		decoder, err := decode(encoding, bufio.NewReader(&strictLimitReader{body, MaxBody}))
		if err != nil {
			return err
		}
		defer func() { _ = decoder.Close() }()
		body = decoder
	}
	return read(body)
}

func decode(encoding string, body *bufio.Reader) (io.ReadCloser, error) {
	start, err := body.Peek(2)
	if len(start) == 0 && err == io.EOF {
		return http.NoBody, nil // responses to HEAD, and 204s, may name an encoding and have no body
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
		if isZlibHeader(start) {
			return zlib.NewReader(body)
		}
		return flate.NewReader(body), nil
	}
	return io.NopCloser(body), nil // like a browser, ignore an unknown encoding, such as "utf-8"
}

// isZlibHeader checks the compression method and the checksum of a stream's first two bytes (RFC 1950, 2.2).
func isZlibHeader(start []byte) bool {
	const methodDeflate = 8
	return len(start) == 2 && start[0]&0x0f == methodDeflate && (int(start[0])<<8|int(start[1]))%31 == 0
}

// A strictLimitReader fails at its limit, where an [io.LimitedReader] would report EOF. It stops endless input that
// decompresses to nothing.
type strictLimitReader struct {
	io.Reader
	left int
}

func (c *strictLimitReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.left -= n
	if c.left < 0 {
		return n, ErrTooLarge
	}
	return n, err
}

// drainBody reads and discards a body that is known to be short, so that its connection can be reused.
func drainBody(response *http.Response) {
	const maxDrainBytes = 16 << 10 // beyond this, a new connection is cheaper
	if response.ContentLength > 0 && response.ContentLength <= maxDrainBytes {
		_, _ = io.Copy(io.Discard, response.Body)
	}
}
