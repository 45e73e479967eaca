package e2e

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

var repository = os.DirFS("..")

// A manualPage is one Markdown file of the manual.
type manualPage struct {
	path           string // from the repository's root
	blocks         []codeBlock
	links, anchors []string
}

type codeBlock struct{ language, text string }

// readManual parses README.md and every page under docs.
func readManual(t *testing.T) []manualPage {
	pages := []manualPage{readManualPage(t, "README.md")}
	err := fs.WalkDir(repository, "docs", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".md" {
			pages = append(pages, readManualPage(t, name))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

func readManualPage(t *testing.T, name string) manualPage {
	source, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	page := manualPage{path: name}
	document := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.FencedCodeBlock:
			page.blocks = append(page.blocks, codeBlock{string(node.Language(source)), string(node.Lines().Value(source))})
		case *ast.Heading:
			page.addAnchor(string(node.Lines().Value(source)))
		case *ast.Link:
			page.links = append(page.links, string(node.Destination))
		case *ast.Image:
			page.links = append(page.links, string(node.Destination))
		}
		return ast.WalkContinue, nil
	})
	return page
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)

// addAnchor names a heading as GitHub does, which numbers those that repeat.
func (p *manualPage) addAnchor(heading string) {
	first := strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
	anchor := first
	for n := 1; slices.Contains(p.anchors, anchor); n++ {
		anchor = first + "-" + strconv.Itoa(n)
	}
	p.anchors = append(p.anchors, anchor)
}

func TestTheManualsLinksResolve(t *testing.T) {
	t.Parallel()
	pages := readManual(t)
	anchors, linked := map[string][]string{}, map[string]bool{"README.md": true}
	for _, page := range pages {
		anchors[page.path] = page.anchors
	}
	for _, page := range pages {
		for _, link := range page.links {
			address, err := url.Parse(link)
			if err != nil {
				t.Errorf("%s: %v", page.path, err)
				continue
			}
			if address.IsAbs() {
				continue
			}
			target := page.path
			if address.Path != "" {
				target = path.Join(path.Dir(page.path), address.Path)
				linked[target] = true
			}
			if _, err := fs.Stat(repository, target); err != nil {
				t.Errorf("%s links to %s, which is not there", page.path, link)
			} else if address.Fragment != "" && !slices.Contains(anchors[target], address.Fragment) {
				t.Errorf("%s links to %s, and that page has only %v", page.path, link, anchors[target])
			}
		}
	}
	for _, page := range pages {
		if !linked[page.path] {
			t.Errorf("no page links to %s", page.path)
		}
	}
}
