// Package assistant offers pagedrain to an AI assistant, as a Model Context Protocol server. Start with [Serve];
// tools.go says what the assistant is told.
//
// It trusts neither side. The caller can name an address and selectors, but no file, variable, login or private
// address (target.go). A site's text is marked as data (result.go), and cannot make a result large (fit.go).
package assistant

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/system/version"
	"github.com/pagedrain/pagedrain/queue"
)

const (
	// maxArgumentBytes is ample for an address and a hundred fields. It also bounds the errors that quote an argument.
	maxArgumentBytes = 16 << 10
	// maxMessageBytes is far above that, because a longer message ends the session.
	maxMessageBytes = 4 << 20
)

// Options are the operator's choices. A call can narrow them, and never widen them.
type Options struct {
	Settings     runner.Settings
	Limit        func(engine.Job) engine.Job // applies the operator's limits to a job
	AllowPrivate bool
	OnReport     func(report.Report) // is called after each run, perhaps by several goroutines at once
}

type server struct {
	Options
	runner *runner.Runner
	queue  *queue.Queue
	turns  *turns
}

// Serve answers the client on standard input and output, until the input or ctx ends. By then every call has returned.
func Serve(ctx context.Context, r *runner.Runner, options Options) error {
	q, err := queue.Open(ctx, r.DB())
	if err != nil {
		return err
	}
	protocol := mcp.NewServer(&mcp.Implementation{Name: "pagedrain", Version: version.Number()}, &mcp.ServerOptions{
		Instructions: instructions,
		Capabilities: &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}}, // the default would offer logging
	})
	protocol.AddReceivingMiddleware(endingWith(ctx), refuseLongArguments)
	s := &server{Options: options, runner: r, queue: q, turns: newTurns()}
	addTool(protocol, runTool(), s.run)
	addTool(protocol, recordsTool(), s.records)
	addTool(protocol, inspectTool(), s.inspect)
	addTool(protocol, findAPITool(), s.findAPI)

	err = protocol.Run(ctx, &mcp.StdioTransport{MaxLineLength: maxMessageBytes})
	if err == nil || errors.Is(err, io.EOF) {
		return nil
	}
	return hint.Wrap(fmt.Errorf("talking to the assistant: %w", err),
		fmt.Sprintf("an MCP client starts this command, and sends it JSON-RPC messages of up to %d MiB, one on each line", maxMessageBytes>>20))
}

// addTool leaves the checking of arguments to the SDK, but not the encoding of results. The SDK would sort a record's
// columns, and drop the report of a run that has failed.
func addTool[Arguments any](protocol *mcp.Server, tool *mcp.Tool, handle func(context.Context, Arguments, *progress) (answer, error)) {
	mcp.AddTool(protocol, tool, func(ctx context.Context, request *mcp.CallToolRequest, arguments Arguments) (*mcp.CallToolResult, any, error) {
		progress, stop := reportProgress(ctx, request)
		defer stop()
		answered, err := handle(ctx, arguments, progress)
		if err != nil {
			return errorResult(err), nil, nil
		}
		return answered.result(), nil, nil
	})
}

// endingWith cancels the calls that are under way when the server's context ends. The SDK would wait for them.
func endingWith(serving context.Context) mcp.Middleware {
	return func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(serving, cancel)()
			return next(ctx, method, request)
		}
	}
}

func refuseLongArguments(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if call, ok := request.GetParams().(*mcp.CallToolParamsRaw); ok && call != nil && len(call.Name)+len(call.Arguments) > maxArgumentBytes {
			return errorResult(fmt.Errorf("the arguments are longer than %d KiB, the limit for a call", maxArgumentBytes>>10)), nil
		}
		return next(ctx, method, request)
	}
}
