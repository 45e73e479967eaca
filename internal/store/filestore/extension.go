package filestore

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// extensions has the only extensions that a file can get, by media type, besides unknownExtension. It leaves out
// whatever runs when it is opened, such as programs, HTML and SVG.
var extensions = map[string]string{
	"image/jpeg": ".jpg", "image/png": ".png", "image/gif": ".gif", "image/webp": ".webp", "image/avif": ".avif",
	"image/heic": ".heic", "image/tiff": ".tiff", "image/bmp": ".bmp", "image/x-icon": ".ico",
	"audio/mpeg": ".mp3", "audio/wave": ".wav", "application/ogg": ".ogg", "video/mp4": ".mp4", "video/webm": ".webm",
	"text/plain": ".txt", "text/csv": ".csv", "text/calendar": ".ics", "application/json": ".json",
	"application/zip": ".zip", "application/x-gzip": ".gz",

	"application/pdf":               ".pdf",
	"application/epub+zip":          ".epub",
	"application/rtf":               ".rtf",
	"application/msword":            ".doc",
	"application/vnd.ms-excel":      ".xls",
	"application/vnd.ms-powerpoint": ".ppt",

	"application/vnd.openxmlformats-officedocument.wordprocessingml.document":   ".docx",
	"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":         ".xlsx",
	"application/vnd.openxmlformats-officedocument.presentationml.presentation": ".pptx",
	"application/vnd.oasis.opendocument.text":                                   ".odt",
	"application/vnd.oasis.opendocument.spreadsheet":                            ".ods",
	"application/vnd.oasis.opendocument.presentation":                           ".odp",
}

const unknownExtension = ".bin"

// SniffLength is how many of a file's first bytes [Extension] needs.
const SniffLength = 512

// Extension picks a file's extension by its first bytes. Where those leave the kind open, the media type that the
// server has declared decides, and then the address. None of them can give an extension that is not in the table.
func Extension(start []byte, declaredType, address string) string {
	sniffedType, _, _ := strings.Cut(http.DetectContentType(start), ";")
	sniffed, declared, inAddress := extensions[sniffedType], extensions[declaredType], ExtensionIn(address)
	switch sniffed {
	case ".zip": // an office document is a zip archive
		return cmp.Or(declared, inAddress, sniffed)
	case ".txt", "": // a script or an SVG drawing is text too
		return cmp.Or(declared, inAddress, unknownExtension)
	}
	return sniffed
}

// ExtensionIn returns the extension that an address ends in, if a file can have that one, and else "".
func ExtensionIn(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	written := strings.Replace(strings.ToLower(path.Ext(parsed.Path)), ".jpeg", ".jpg", 1)
	for _, extension := range extensions {
		if extension == written {
			return extension
		}
	}
	return ""
}
