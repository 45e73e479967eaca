package filestore

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
)

// ErrNoPicture is the error for a path at which a site's folder has no raster image.
var ErrNoPicture = errors.New("there is no such picture")

// A Picture is an open file that holds a raster image.
type Picture struct {
	*os.File
	MediaType string
}

// OpenPicture opens a file that a record names, if it lies in the site's folder, dir, and is a raster image by its bytes.
// The path is not trusted: a record that was stored before its field had the type file holds a text of the site's.
func OpenPicture(dir, path string) (Picture, error) {
	name := filepath.Base(path)
	if dir == "" || path != filepath.Join(dir, name) {
		return Picture{}, ErrNoPicture
	}
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return Picture{}, ErrNoPicture
	}
	file, err := os.OpenInRoot(dir, name)
	if err != nil {
		return Picture{}, err
	}
	start := make([]byte, SniffLength)
	length, err := file.ReadAt(start, 0)
	if err != nil && err != io.EOF {
		return Picture{}, errors.Join(err, file.Close())
	}
	mediaType := rasterType(start[:length])
	if mediaType == "" {
		return Picture{}, errors.Join(ErrNoPicture, file.Close())
	}
	return Picture{file, mediaType}, nil
}

// rasterType returns the media type of an image that browsers show and that can hold no script, or "".
func rasterType(start []byte) string {
	if isAVIF(start) {
		return "image/avif"
	}
	if sniffed := http.DetectContentType(start); slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, sniffed) {
		return sniffed
	}
	return ""
}

// isAVIF reports whether a file begins with a box "ftyp" that has one of AVIF's brands. A box starts with its length in
// four bytes, and this one is short.
func isAVIF(start []byte) bool {
	if len(start) < 8 || !bytes.HasPrefix(start, []byte{0, 0, 0}) || string(start[4:8]) != "ftyp" {
		return false
	}
	for brand := range slices.Chunk(start[:min(int(start[3]), len(start))], 4) {
		if string(brand) == "avif" || string(brand) == "avis" {
			return true
		}
	}
	return false
}
