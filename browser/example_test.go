package browser_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"

	"github.com/pagedrain/pagedrain/browser"
)

func Example() {
	site := serve(loadsMore)
	defer site.Close()

	ctx := context.Background()
	chrome, err := browser.Start(ctx, browser.Options{NoSandbox: true})
	if err != nil {
		log.Fatal(err)
	}
	defer chrome.Close()
	tab, err := chrome.Open(ctx, site.URL, browser.TabOptions{})
	if err != nil {
		log.Fatal(err)
	}
	defer tab.Close()

	var page browser.Page
	err = tab.Await(ctx, func(frames []browser.Page) bool {
		if len(frames) > 0 {
			page = frames[0]
		}
		return strings.Contains(page.HTML, "<li")
	})
	list := tab.List(page, browser.ListOptions{Card: "li"})
	for err == nil {
		err = list.Next(ctx, func(update browser.Update) bool {
			for _, card := range update.Cards {
				fmt.Println(card.HTML)
			}
			return len(update.Cards) > 0
		})
	}
	if !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
	// Output:
	// <li>one</li>
	// <li>two</li>
	// <li>three</li>
}
