package cli

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

func (a *app) healthCommand() *cobra.Command {
	var listen string
	command := &cobra.Command{
		Use:     "health",
		Short:   "Ask a daemon whether it is well, for a container's health check",
		Example: `  pagedrain health --listen 127.0.0.1:8473`,
		Args:    argCount(0, 0, "no arguments"),
		RunE: func(command *cobra.Command, _ []string) error {
			host, port, err := net.SplitHostPort(listen)
			if err != nil {
				return usage(hint.Wrap(err, "give --listen as serve has it, such as "+defaultListen))
			} else if host == "" || net.ParseIP(host).IsUnspecified() {
				host = "127.0.0.1"
			}
			ctx, cancel := context.WithTimeout(command.Context(), 5*time.Second)
			defer cancel()
			request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+net.JoinHostPort(host, port)+"/healthz", nil)
			if err != nil {
				return usage(err)
			}
			answer, err := new(http.Transport).RoundTrip(request) // a new transport uses no proxy
			if err != nil {
				return hint.Wrap(fmt.Errorf("no daemon answers at %s: %w", listen, err), "start one with pagedrain serve")
			}
			defer func() { _ = answer.Body.Close() }()
			if answer.StatusCode != http.StatusOK {
				return fmt.Errorf("the daemon at %s answers %s", listen, answer.Status)
			}
			return nil
		},
	}
	command.Flags().StringVar(&listen, "listen", defaultListen, "the daemon's `host:port`")
	return command
}
