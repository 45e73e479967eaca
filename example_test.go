package pagedrain_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/pagedrain/pagedrain"
)

func Example() {
	shop := newShop() // 15 teas on 3 pages
	defer shop.Close()
	ctx := context.Background()

	// The shop is our own. For another's site, leave the delay at its default.
	client, err := pagedrain.Open(ctx, pagedrain.Options{Delay: pagedrain.NoDelay})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	report, err := client.Run(ctx, pagedrain.URL(shop.URL+"/teas"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Loaded)

	for row, err := range client.Records(ctx, report.Site) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(row.Text("title"), row.Text("price"))
		if row.Text("title") == "Tea no. 2" {
			break
		}
	}
	// Output:
	// complete 15
	// Tea no. 1 $1.50
	// Tea no. 2 $2.50
}

func ExampleProfile() {
	shop := newShop()
	defer shop.Close()
	ctx := context.Background()
	client, err := pagedrain.Open(ctx, pagedrain.Options{Delay: pagedrain.NoDelay})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	job := pagedrain.Profile(`
name: teas
url: ` + shop.URL + `/teas
card: li.tea
fields:
  name: h2
  price: {css: .price, type: number}
`)
	job.MaxRecords = 2
	report, err := client.Run(ctx, job)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s\n", report.Verdict, report.Reason)

	for row, err := range client.Records(ctx, "teas") {
		var tea struct {
			Name  string
			Price float64
		}
		if err == nil {
			err = row.Decode(&tea)
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%+v\n", tea)
	}
	// Output:
	// capped: stopped at Job.MaxRecords 2
	// {Name:Tea no. 1 Price:1.5}
	// {Name:Tea no. 2 Price:2.5}
}

// A list that breaks off is an error. A caller who can use a part of it must say so.
func ExampleClient_Run_incomplete() {
	shop := httptest.NewServer(failingAt("3", http.StatusForbidden))
	defer shop.Close()
	ctx := context.Background()
	client, err := pagedrain.Open(ctx, pagedrain.Options{Delay: pagedrain.NoDelay})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	report, err := client.Run(ctx, pagedrain.URL(shop.URL+"/teas"))
	if errors.Is(err, pagedrain.ErrMissingRecords) && report.Verdict == pagedrain.Incomplete {
		fmt.Println("going on with", report.Loaded, "records; cause:", report.Cause)
	} else if err != nil {
		log.Fatal(err)
	}
	// Output: going on with 10 records; cause: auth
}

func ExampleClient_Inspect() {
	shop := newShop()
	defer shop.Close()
	ctx := context.Background()
	client, err := pagedrain.Open(ctx, pagedrain.Options{Delay: pagedrain.NoDelay})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = client.Close() }()

	survey, err := client.Inspect(ctx, pagedrain.URL(shop.URL+"/teas"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(survey.Mode, survey.Card, len(survey.Records))
	fmt.Println(survey.Records[0].Text("title"))
	// Output:
	// http li.tea 5
	// Tea no. 1
}
