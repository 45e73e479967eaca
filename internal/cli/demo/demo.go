// Package demo serves a small shop to try pagedrain on. Its page has no products in its HTML: a script scrolls
// through them, by a cursor, with a token from the page.
package demo

import (
	"crypto/rand"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// Products is how many the shop has.
const Products = 2400

//go:embed shop
var files embed.FS

// Shop is the running shop.
type Shop struct {
	Address string // of its list

	server  *http.Server
	serving sync.WaitGroup
}

// Serve starts the shop at host:port, or with "" at a free port on loopback.
func Serve(at string) (*Shop, error) {
	if at == "" {
		at = "127.0.0.1:0"
	}
	page, err := template.ParseFS(files, "shop/page.html")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", at)
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("serving the shop: %w", err), "name a free port, such as 127.0.0.1:8474")
	}
	token := rand.Text()
	routes := http.NewServeMux()
	routes.HandleFunc("GET /catalog", func(w http.ResponseWriter, _ *http.Request) { _ = page.Execute(w, token) })
	routes.Handle("GET /shop/shop.js", http.FileServerFS(files))
	routes.HandleFunc("GET /api/products", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Shop-Token") != token {
			http.Error(w, "the token is missing", http.StatusForbidden)
			return
		}
		sendProducts(w, r)
	})
	shop := &Shop{Address: "http://" + listener.Addr().String() + "/catalog", server: &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}}
	shop.serving.Go(func() { _ = shop.server.Serve(listener) }) // it ends with Close
	return shop, nil
}

// Close stops the shop.
func (s *Shop) Close() {
	_ = s.server.Close()
	s.serving.Wait()
}

func sendProducts(w http.ResponseWriter, r *http.Request) {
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
		answer.Products = append(answer.Products, productAt(n))
	}
	if to < Products {
		answer.Next = base64.RawURLEncoding.EncodeToString([]byte("product:" + strconv.Itoa(to)))
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // the client may be gone
}

type product struct {
	ID      int         `json:"id"`
	Name    string      `json:"name"`
	Price   json.Number `json:"price"`
	InStock bool        `json:"in_stock"`
	Added   string      `json:"added"`
}

var (
	colours   = strings.Fields("Slate Ochre Moss Ivory Cobalt Rust Plum Sand Charcoal Teal Coral")
	materials = strings.Fields("oak linen copper glass wool steel clay cork bamboo marble felt brass walnut")
	things    = strings.Fields("tray lamp bowl shelf vase bench hook jug mirror basket clock planter coaster bookend frame box stand")
)

func productAt(n int) product {
	pence := 450 + n*7919%18000
	return product{
		ID:      10007 + 3*n,
		Name:    colours[n%len(colours)] + " " + materials[n%len(materials)] + " " + things[n%len(things)],
		Price:   json.Number(fmt.Sprintf("%d.%02d", pence/100, pence%100)),
		InStock: n%7 != 3,
		Added:   time.Date(2026, time.March, 1, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -n/3).Format(time.DateOnly),
	}
}
