package record_test

import (
	"testing"

	"github.com/pagedrain/pagedrain/internal/records/record"
)

func TestUnsigned(t *testing.T) {
	for link, want := range map[string]string{
		"https://cdn.test/a.jpg?w=200&Expires=1767225600&Signature=abc&Key-Pair-Id=K1":       "https://cdn.test/a.jpg?w=200",
		"https://s3.test/a.jpg?X-Amz-Date=20260101T000000Z&X-Amz-Signature=0f3a&versionId=7": "https://s3.test/a.jpg?versionId=7",
		"/a.jpg?sv=2024&se=2026-01-01&sig=x%3D":                                              "/a.jpg",
		"/a.jpg?token=9f8e7d6c5b4a&id=4":                                                     "/a.jpg?id=4",
		"/item/5;jsessionid=A1?colour=red":                                                   "/item/5?colour=red",
		"/a.jpg?exp=1767225600&sign=x":                                                       "/a.jpg",
		"/a.jpg?exp=60&sign=9f8e7d6c5b4a":                                                    "/a.jpg",
		"/jobs?exp=3":                                                                        "/jobs?exp=3",
		"/horoscope?sign=leo":                                                                "/horoscope?sign=leo",
		"/a.jpg?v=2":                                                                         "/a.jpg?v=2",
		"/viewtopic.php?t=15&st=20&token=btc":                                                "/viewtopic.php?t=15&st=20&token=btc",
		"the sig=5 of a text":                                                                "the sig=5 of a text",
	} {
		if got := record.Unsigned(link); got != want {
			t.Errorf("%s: got %s", link, got)
		}
	}
}
