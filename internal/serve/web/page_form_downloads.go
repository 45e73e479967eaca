package web

import (
	"path/filepath"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/serve/siteform"
)

// DownloadFolder returns where the files of a column of the type file go. It is "" if the profile names no folder and
// the form may not choose one, as with PostgreSQL.
func (f *siteForm) DownloadFolder() string {
	allowed := f.server.daemon.OutputFolder()
	if f.written.Files != "" || allowed == "" {
		return f.written.Files
	}
	return filepath.Join(allowed, "downloads")
}

// provideDownloadFolder names a folder in a profile that has just been given something to download.
func (f *siteForm) provideDownloadFolder(editor *profile.Editor) {
	if !f.StartsDownloads(f.written) {
		return
	}
	if err := editor.SetFiles(f.DownloadFolder()); err != nil {
		f.refuse(siteform.ColumnsControl, err)
	}
}
