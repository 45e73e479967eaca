// Package demo serves a small shop to try pagedrain on. Its page has no products in its HTML: a script scrolls
// through them, by a cursor, with a token from the page.
//
// So that changes and alerts can be tried too, POST /next-day changes some prices, and /alerts is a webhook
// that shows what it was sent.
package demo

import (
	"crypto/rand"
	"embed"
	"fmt"
	"html/template"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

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
	pages, err := template.ParseFS(files, "shop/*.html")
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", at)
	if err != nil {
		return nil, hint.Wrap(fmt.Errorf("serving the shop: %w", err), "name a free port, such as 127.0.0.1:8474")
	}
	token, products, alerts := rand.Text(), &catalog{}, &inbox{}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /catalog", func(w http.ResponseWriter, _ *http.Request) { _ = pages.ExecuteTemplate(w, "page.html", token) })
	routes.HandleFunc("GET /products/{id}", func(w http.ResponseWriter, r *http.Request) {
		found, ok := products.find(r.PathValue("id"))
		if !ok {
			http.NotFound(w, r)
			return
		}
		_ = pages.ExecuteTemplate(w, "product.html", found)
	})
	routes.Handle("GET /shop/shop.js", http.FileServerFS(files))
	routes.HandleFunc("GET /api/products", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Shop-Token") != token {
			http.Error(w, "the token is missing", http.StatusForbidden)
			return
		}
		products.sendBatch(w, r)
	})
	routes.HandleFunc("POST /next-day", products.nextDay)
	routes.HandleFunc("POST /alerts", alerts.receive)
	routes.HandleFunc("GET /alerts", alerts.show)
	shop := &Shop{Address: "http://" + listener.Addr().String() + "/catalog", server: &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}}
	shop.serving.Go(func() { _ = shop.server.Serve(listener) }) // it ends with Close
	return shop, nil
}

// Close stops the shop.
func (s *Shop) Close() {
	_ = s.server.Close()
	s.serving.Wait()
}
