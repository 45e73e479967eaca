// Command netcapture shows the calls that a page makes, and finds the one that feeds its list.
package main

import (
	"os"

	"github.com/pagedrain/pagedrain/internal/cli"
)

func main() { os.Exit(cli.Netcapture(os.Args[1:])) }
