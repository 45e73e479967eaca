// Package pagedrain brings back every record of a list on the web, and says whether that was all.
//
// Start with [Open]. Give [Client.Run] the address of a list, and range over [Client.Records]:
//
//	client, err := pagedrain.Open(ctx, pagedrain.Options{DB: "shop.db"})
//	if err != nil {
//		return err
//	}
//	defer client.Close()
//	report, err := client.Run(ctx, pagedrain.URL("https://shop.example/catalog"))
//	if err != nil {
//		return err // also if records may be missing
//	}
//	for row, err := range client.Records(ctx, report.Site) {
//		if err != nil {
//			return err
//		}
//		fmt.Println(row.Text("title"), row.Text("price"))
//	}
//
// The client finds the list, its columns and its pagination by itself: next links, a "load more" button, infinite
// scroll or the API behind them. It starts Chrome only for a list that needs it. [Client.Inspect] shows what it would
// take, and a [Profile] tells it what to take.
//
// The package obeys robots.txt, and by default sends a host one request a second. It prints nothing, handles no
// signals, and reads neither the command's PAGEDRAIN_ variables nor its settings file. It shares its database with the
// command, which can export what a program has stored.
package pagedrain
