package preview

import (
	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/browser"
	"github.com/pagedrain/pagedrain/internal/page/cards"
	"github.com/pagedrain/pagedrain/internal/page/dom"
	"github.com/pagedrain/pagedrain/internal/records/record"
	"github.com/pagedrain/pagedrain/internal/records/transform"
	"github.com/pagedrain/pagedrain/internal/scrape/discover"
	"github.com/pagedrain/pagedrain/internal/scrape/survey"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// List is one of a page's lists.
type List struct {
	Number, Count int
	Taken         bool
	Sample        string // what its first record is called
	Box           Box    // around its cards; zero if it is not in the picture
	Cards         []Box
}

// A heldPage is what the looks at the lists of one page share. It does not change once the picture is taken.
// It holds markup and not parsed pages, which take ten times the memory.
type heldPage struct {
	secrets   secrets
	lists     []heldList
	picture   *Picture
	noPicture string
	pictured  []browser.Page // the frames behind the picture, with their boxes
	// dataBytes is the size of the answers that records may come from. A record's JSON is a substring of its answer,
	// and keeps all of that in memory.
	dataBytes int
}

type heldList struct {
	List
	card    string
	isClear bool
	// markup is the page that a run would read the list's cards from. It is nil if a run may read them from JSON,
	// which has more columns, and which takes a look of its own to find.
	markup   *message.Response
	isServed bool // markup is as plain HTTP brings it, and not as Chrome showed it
}

func holdPage(inspection discover.Inspection, secrets secrets) *heldPage {
	p := &heldPage{secrets: secrets, dataBytes: dataBytesOf(inspection.Snapshot)}
	for _, c := range inspection.Survey {
		sample := record.Label("", secrets.inJSON(gjson.Parse(c.Sample())))
		list := heldList{List: List{Number: c.Number, Count: c.Count, Sample: sample}, card: c.Card, isClear: c.Clear}
		switch {
		case c.Card == "" || c.IsFed() || c.Number == inspection.Choice.Number:
		case inspection.Snapshot.Serves(c):
			list.markup, list.isServed = new(inspection.Snapshot.Served.Response), true
		default:
			list.markup = new(c.Page.Response)
		}
		p.lists = append(p.lists, list)
	}
	return p
}

func dataBytesOf(snapshot *survey.Snapshot) (size int) {
	if snapshot == nil {
		return 0
	}
	if snapshot.Data != nil {
		size += len(snapshot.Data.Body)
	}
	if snapshot.Served != nil {
		size += len(snapshot.Served.Body)
	}
	for _, call := range snapshot.Calls {
		size += len(call.Body)
	}
	return size
}

func (p *heldPage) outlineLists(frames []*dom.Page) {
	for i, list := range p.lists {
		_, found := findCards(frames, cards.Layout{Card: list.card, Alike: true})
		p.lists[i].Box = boxOf(edgesAround(found))
		for _, card := range found {
			if edges := edgesOf(card); !edges.Empty() {
				p.lists[i].Cards = append(p.lists[i].Cards, boxOf(edges))
			}
		}
	}
}

func (p *heldPage) listsWith(taken int) (lists []List) {
	for _, list := range p.lists {
		list.Taken = list.Number == taken
		lists = append(lists, list.List)
	}
	return lists
}

func (p *heldPage) size() int {
	size := p.dataBytes
	if p.picture != nil {
		size += len(p.picture.Image)
	}
	for _, frame := range p.pictured {
		size += len(frame.HTML)
	}
	bodies := map[*byte]int{} // most lists share theirs
	for _, list := range p.lists {
		if list.markup != nil {
			bodies[&list.markup.Body[0]] = len(list.markup.Body)
		}
	}
	for _, length := range bodies {
		size += length
	}
	return size
}

// Switch returns the look at another list of the page, with no request. It returns nil if what is held is not enough
// for that list, and then [Take] must look again. Otherwise the caller must call the new look's [Look.ReadOwnPages].
func (l *Look) Switch(number int) *Look {
	if number < 1 || number > len(l.page.lists) || l.page.lists[number-1].markup == nil {
		return nil
	}
	inspection, err := l.page.lists[number-1].inspect(l.plan.Address)
	if err != nil || len(inspection.Records) == 0 {
		return nil
	}
	other := &Look{Picture: l.Picture, NoPicture: l.NoPicture, job: l.job, page: l.page, seen: l.seen}
	other.job.List = number
	other.takeList(inspection, number)
	other.how, other.Total = "", 0 // nothing was tried for this list, and the page's count is most likely another's
	other.draft(inspection, new(transform.Rules))
	return other
}

func (list heldList) inspect(address string) (discover.Inspection, error) {
	page, err := survey.ServedPage(*list.markup)
	if err != nil {
		return discover.Inspection{}, err
	}
	snapshot := &survey.Snapshot{Address: address, AtRest: survey.View{page}}
	if list.isServed {
		snapshot.Served, snapshot.AtRest = page, nil
	}
	return discover.InspectSnapshot(address, snapshot, survey.Wanted{Card: list.card, Alike: true})
}
