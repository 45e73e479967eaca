package fleet

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
)

// Server says how to reach Temporal. Any of the files, or an API key, implies TLS.
type Server struct {
	Address, Namespace    string
	APIKey                string
	TLS                   bool
	CAFile, Cert, KeyFile string
}

const dialTimeout = 10 * time.Second

// Dial connects to Temporal, and checks that the namespace can be used.
func Dial(ctx context.Context, server Server, log *slog.Logger) (client.Client, error) {
	options := client.Options{HostPort: server.Address, Namespace: server.Namespace, Logger: sdkLogger{log}}
	var err error
	if options.ConnectionOptions.TLS, err = server.tlsConfig(); err != nil {
		return nil, hint.Wrap(fmt.Errorf("the TLS files for Temporal: %w", err), "give --temporal-ca, --temporal-cert and --temporal-key files in PEM form, the last two together")
	}
	if server.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(server.APIKey)
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	temporal, err := client.DialContext(ctx, options)
	if err == nil {
		if _, err = temporal.WorkflowService().DescribeNamespace(ctx, &workflowservice.DescribeNamespaceRequest{Namespace: server.Namespace}); err == nil {
			return temporal, nil
		}
		temporal.Close()
	}
	if _, missing := errors.AsType[*serviceerror.NamespaceNotFound](err); missing {
		return nil, hint.Wrap(fmt.Errorf("there is no namespace %s in Temporal at %s", server.Namespace, server.Address),
			"name another with --temporal-namespace, or make it with: temporal operator namespace create")
	}
	return nil, hint.Wrap(fmt.Errorf("connecting to Temporal at %s: %w", server.Address, err),
		"check the host and the port in --temporal, and whether the server wants --temporal-tls, a certificate or an API key")
}

// tlsConfig returns nil for a connection without TLS.
func (s Server) tlsConfig() (*tls.Config, error) {
	if !s.TLS && s.APIKey+s.CAFile+s.Cert+s.KeyFile == "" {
		return nil, nil
	}
	config := &tls.Config{}
	if s.CAFile != "" {
		authorities, err := os.ReadFile(s.CAFile)
		if err != nil {
			return nil, err
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate", s.CAFile)
		}
	}
	if s.Cert+s.KeyFile == "" {
		return config, nil
	}
	// The files are read for each connection, because certificates are renewed in place.
	config.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
		pair, err := tls.LoadX509KeyPair(s.Cert, s.KeyFile)
		return &pair, err
	}
	_, err := config.GetClientCertificate(nil) // so that bad files fail at the start
	return config, err
}

// sdkLogger turns the SDK's routine messages down by one level. It drops the SDK's report of a failed activity,
// because the activity has logged the real reason.
type sdkLogger struct{ *slog.Logger }

func (sdkLogger) Debug(string, ...any) {}

func (l sdkLogger) Info(message string, args ...any) { l.Logger.Debug(message, args...) }

func (l sdkLogger) Error(message string, args ...any) {
	if message != "Activity error." {
		l.Logger.Error(message, args...)
	}
}
