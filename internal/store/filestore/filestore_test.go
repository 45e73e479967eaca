package filestore

import (
	"path/filepath"
	"testing"
)

func TestASiteCannotChooseAHarmfulExtension(t *testing.T) {
	const png, zip, program = "\x89PNG\r\n\x1a\n", "PK\x03\x04", "MZ\x90\x00\x03"
	for _, c := range []struct{ start, declaredType, address, want string }{
		{png, "text/html", "/a.exe", ".png"},
		{png, "image/jpeg", "/a.jpg", ".png"},
		{zip, "application/octet-stream", "/a.DOCX?v=2", ".docx"},
		{zip, "application/java-archive", "/a.jar", ".zip"},
		{"\x00\x00\x00\x1cftypavif", "image/avif", "/a", ".avif"},
		{"a,b\n1,2", "text/csv", "/export.php", ".csv"},
		{program, "application/x-msdownload", "/a.pdf.exe", ".bin"},
		{"<svg onload=go()>", "image/svg+xml", "/a.svg", ".bin"},
		{"#!/bin/sh", "../../x.sh", "/..%2f..%2fa.sh", ".bin"},
	} {
		if got := Extension([]byte(c.start), c.declaredType, "https://shop.example"+c.address); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestASitesFolderIsInTheRoot(t *testing.T) {
	for site, want := range map[string]string{"shop.example": "shop.example", "..": "-.", "../a/b": "-.-a-b", `c:\чай`: "c--чай"} {
		if got := Dir("root", site); got != filepath.Join("root", want) {
			t.Errorf("%s: got %s, want %s", site, got, want)
		}
	}
}

// A release's folder must still be found by later ones.
func TestNamesDoNotChange(t *testing.T) {
	if got := (&Folder{site: "shop"}).stem("https://shop.example/a.png"); got != "faabcd469674d6fd8390cc1c0133f31c" {
		t.Errorf("got %s", got)
	}
}
