package web

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/http"
	"time"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/serve/daemon"
	"github.com/pagedrain/pagedrain/internal/store/filestore"
)

// sendPicture sends a raster image that was downloaded for a record. The request names the record, its field and the
// number of the file in that field, and never a path.
func (s *server) sendPicture(w http.ResponseWriter, r *http.Request) error {
	site, field := r.PathValue("site"), r.URL.Query().Get("field")
	number, numberErr := positiveParam(r, "number", 1, math.MaxInt32)
	schema, schemaErr := s.daemon.Schema(r.Context(), site)
	if err := cmp.Or(schemaErr, numberErr); err != nil {
		return err
	}
	fields, err := s.daemon.Fields(r.Context(), site, r.URL.Query().Get("key"))
	if err != nil {
		return err
	}
	notFound := fmt.Errorf("%w such picture of %s", daemon.ErrNotFound, site)
	paths := gjson.Parse(fields).Map()[field].Array()
	if schema.Type(field) != transform.File || int(number) > len(paths) {
		return notFound
	}
	picture, err := filestore.OpenPicture(s.daemon.FilesDir(site), paths[number-1].Str)
	if errors.Is(err, filestore.ErrNoPicture) {
		return notFound
	} else if err != nil {
		return err
	}
	defer func() { _ = picture.Close() }()
	info, err := picture.Stat()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", picture.MediaType)
	// A browser may keep the picture, but must ask each time: the record may name another by then, or the user have logged out.
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	http.ServeContent(w, r, "", time.Time{}, picture)
	return nil
}
