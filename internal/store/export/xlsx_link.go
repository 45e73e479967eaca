package export

import (
	"bufio"
	"encoding/xml"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"github.com/pagedrain/pagedrain/internal/store/spool"
)

// Excel reports a file as damaged if it exceeds one of these limits.
const (
	maxLinks      = 65_530 // in a sheet
	maxLinkLength = 2_079
)

// links are the hyperlinks of a sheet. Excelize's own take a time that grows with the square of their number, so these
// are put into the archive directly. A link is an entry beside the cells, and never a formula.
type links struct {
	cells   []string    // the cell of each link, such as B2
	targets spool.Spool // the relationship of each link, as XML
	omitted int         // how many addresses came after the limit was reached
}

func (l *links) discard() { l.targets.Discard() }

// add makes a cell a link if its text is a web address, and reports whether it has. column and row count from 1.
func (l *links) add(column, row int, text string) bool {
	if !isLinkable(text) {
		return false
	} else if len(l.cells) == maxLinks {
		l.omitted++
		return false
	}
	cell, _ := excelize.CoordinatesToCellName(column, row) // the sheet's size has been checked
	l.cells = append(l.cells, cell)
	// The spool keeps any error, and writeTargets reports it.
	_, _ = fmt.Fprintf(&l.targets, `<Relationship Id="rId%d" Type="%s" TargetMode="External" Target="`, len(l.cells), excelize.SourceRelationshipHyperLink)
	_ = xml.EscapeText(&l.targets, []byte(text))
	_, _ = fmt.Fprint(&l.targets, `"/>`)
	return true
}

var plainHost = regexp.MustCompile(`^[\pL\pN_]+([.-]+[\pL\pN_]+)*(:\d{1,5})?$`)

// isLinkable reports whether a text is an http or https address that Excel accepts. An address with a user's name does
// not count, because in https://bank.example@other.example the name poses as the host.
func isLinkable(text string) bool {
	isWeb := strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	isUnfit := func(r rune) bool { return r == ' ' || r == '\\' || !unicode.IsPrint(r) }
	if !isWeb || len(text) > maxLinkLength || strings.ContainsFunc(text, isUnfit) {
		return false
	}
	address, err := url.Parse(text)
	return err == nil && address.User == nil && plainHost.MatchString(address.Host)
}

// writeCells writes the element of the sheet's XML that says which cells are links.
func (l *links) writeCells(w io.Writer) error {
	if len(l.cells) == 0 {
		return nil
	}
	out := bufio.NewWriter(w) // it keeps any error for Flush
	_, _ = fmt.Fprintf(out, `<hyperlinks xmlns:r="%s">`, excelize.SourceRelationship.Value)
	for i, cell := range l.cells {
		_, _ = fmt.Fprintf(out, `<hyperlink ref="%s" r:id="rId%d"/>`, cell, i+1)
	}
	_, _ = out.WriteString(`</hyperlinks>`)
	return out.Flush()
}

// writeTargets writes the part of the archive that says where the links lead.
func (l *links) writeTargets(w io.Writer) error {
	targets, err := l.targets.Reader()
	if err != nil {
		return temporaryFileError(err)
	}
	const start = xml.Header + `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	_, err = io.Copy(w, io.MultiReader(strings.NewReader(start), targets, strings.NewReader(`</Relationships>`)))
	return err
}
