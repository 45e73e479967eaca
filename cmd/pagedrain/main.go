// Command pagedrain brings back every record of a list on the web, and says whether it got them all.
package main

import (
	"os"

	"github.com/pagedrain/pagedrain/internal/cli"
)

func main() { os.Exit(cli.Pagedrain(os.Args[1:])) }
