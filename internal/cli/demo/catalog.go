package demo

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Products is how many the shop has.
const Products = 2400

const (
	firstID, idStep = 10007, 3
	// saleSpacing puts every 800th product on sale, which makes three a day: few enough to read in an alert.
	saleSpacing = 800
	salePercent = 20
)

// A catalog is the shop's products. They are computed from their position and the day.
type catalog struct {
	daysPassed atomic.Int64
}

type product struct {
	ID       int         `json:"id"`
	Name     string      `json:"name"`
	Price    json.Number `json:"price"`
	InStock  bool        `json:"in_stock"`
	Added    string      `json:"added"`
	Material string      `json:"-"` // only on the product's own page
}

var (
	colours   = strings.Fields("Slate Ochre Moss Ivory Cobalt Rust Plum Sand Charcoal Teal Coral")
	materials = strings.Fields("oak linen copper glass wool steel clay cork bamboo marble felt brass walnut")
	things    = strings.Fields("tray lamp bowl shelf vase bench hook jug mirror basket clock planter coaster bookend frame box stand")
)

func (c *catalog) productAt(n int) product {
	pence := 450 + n*7919%18000
	if c.isOnSale(n) {
		pence -= pence * salePercent / 100
	}
	material := materials[n%len(materials)]
	return product{
		ID:       firstID + idStep*n,
		Name:     colours[n%len(colours)] + " " + material + " " + things[n%len(things)],
		Price:    json.Number(fmt.Sprintf("%d.%02d", pence/100, pence%100)),
		InStock:  n%7 != 3,
		Added:    time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -n/3).Format(time.DateOnly),
		Material: material,
	}
}

// isOnSale reports whether the nth product is marked down today. Nothing is on the first day, and a sale lasts a day.
func (c *catalog) isOnSale(n int) bool {
	days := int(c.daysPassed.Load())
	return days > 0 && n%saleSpacing == (days-1)%saleSpacing
}

func (c *catalog) find(id string) (product, bool) {
	number, _ := strconv.Atoi(id)
	n := (number - firstID) / idStep
	if n < 0 || n >= Products {
		return product{}, false
	}
	found := c.productAt(n)
	return found, found.ID == number
}

func (c *catalog) nextDay(w http.ResponseWriter, _ *http.Request) {
	day := c.daysPassed.Add(1) + 1
	_, _ = fmt.Fprintf(w, "Day %d: %d products are %d%% off.\n", day, Products/saleSpacing, salePercent)
}

func (c *catalog) sendBatch(w http.ResponseWriter, r *http.Request) {
	const maxBatch = 100
	limit, _ := strconv.Atoi(r.FormValue("limit"))
	cursor, _ := base64.RawURLEncoding.DecodeString(r.FormValue("after"))
	from, _ := strconv.Atoi(strings.TrimPrefix(string(cursor), "product:"))
	from = min(max(from, 0), Products)
	to := min(from+min(max(limit, 1), maxBatch), Products)
	answer := struct {
		Products []product `json:"products"`
		Total    int       `json:"total"`
		Next     string    `json:"next,omitempty"`
	}{Products: []product{}, Total: Products}
	for n := from; n < to; n++ {
		answer.Products = append(answer.Products, c.productAt(n))
	}
	if to < Products {
		answer.Next = base64.RawURLEncoding.EncodeToString([]byte("product:" + strconv.Itoa(to)))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // the client may be gone
}
