package e2e

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

const maxResultBytes = 40 << 10

// An assistant is the SDK's client, on the standard input and output of pagedrain mcp.
type assistant struct {
	*command
	session *mcp.ClientSession
	input   io.Closer
	output  io.Closer
	schemas map[string]*jsonschema.Resolved // of each tool's results

	mu       sync.Mutex
	progress []mcp.ProgressNotificationParams
}

func (u *user) assistant(flags ...string) *assistant {
	u.Helper()
	stdin, input, err := os.Pipe()
	if err != nil {
		u.Fatal(err)
	}
	defer func() { _ = stdin.Close() }()
	output, stdout := io.Pipe()
	server := u.prepare(append([]string{"mcp"}, flags...)...)
	server.Stdin, server.Stdout = stdin, io.MultiWriter(server.Stdout, stdout)
	a := &assistant{command: server.launch(), input: input, output: stdout, schemas: map[string]*jsonschema.Resolved{}}
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, request *mcp.ProgressNotificationClientRequest) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.progress = append(a.progress, *request.Params)
		},
	})
	ctx, cancel := context.WithTimeout(u.Context(), time.Minute)
	defer cancel()
	if a.session, err = client.Connect(ctx, &mcp.IOTransport{Reader: output, Writer: input}, nil); err != nil {
		u.Fatalf("%v:\n%s", err, &a.stderr)
	}
	u.Cleanup(func() { _ = stdout.Close(); _ = a.session.Close() })
	for tool, err := range a.session.Tools(ctx, nil) {
		if err != nil {
			u.Fatal(err)
		}
		var schema jsonschema.Schema
		text, _ := json.Marshal(tool.OutputSchema)
		_ = json.Unmarshal(text, &schema)
		if a.schemas[tool.Name], err = schema.Resolve(nil); err != nil {
			u.Fatal(err)
		}
	}
	return a
}

// try calls a tool, checks what holds for every result, and returns the JSON in its text.
func (a *assistant) try(ctx context.Context, tool string, arguments object) (_ gjson.Result, failed bool) {
	a.Helper()
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	params := &mcp.CallToolParams{Name: tool, Arguments: arguments}
	params.SetProgressToken(tool)
	result, err := a.session.CallTool(ctx, params)
	if err != nil {
		return gjson.Result{Raw: err.Error()}, true
	}
	text := result.Content[0].(*mcp.TextContent).Text
	lines := strings.Split(text, "\n")
	if result.IsError && strings.HasPrefix(text, "validating") { // the SDK's own refusal
		return gjson.Result{Raw: text}, true
	} else if len(lines) != 5 || lines[2] != "<untrusted_site_data>" || len(lines[3]) > maxResultBytes {
		a.Errorf("%s gave %d bytes in %d lines:\n%.1000s", tool, len(text), len(lines), text)
		return gjson.Result{}, true
	}
	if strings.Contains(lines[3], `"body":`+strings.Repeat("[", 60)) {
		a.Errorf("%s gave JSON that is nested too deeply for some clients", tool)
	}
	if structured := result.StructuredContent; structured != nil || !result.IsError {
		var fromText any
		_ = json.Unmarshal([]byte(lines[3]), &fromText)
		want, _ := json.Marshal(fromText)
		got, _ := json.Marshal(structured)
		if err := a.schemas[tool].Validate(fromText); err != nil || string(got) != string(want) {
			a.Errorf("the result of %s is not as its schema and its text say: %v\n%.1000s", tool, err, got)
		}
	}
	return gjson.Parse(lines[3]), result.IsError
}

func (a *assistant) call(tool string, arguments object) gjson.Result {
	a.Helper()
	result, failed := a.try(a.Context(), tool, arguments)
	if failed {
		a.Fatalf("%s %v failed: %s\n%s", tool, arguments, result.Raw, &a.stderr)
	}
	return result
}

func (a *assistant) isRefused(tool string, arguments object, phrase string) {
	a.Helper()
	if result, failed := a.try(a.Context(), tool, arguments); !failed || !strings.Contains(result.Raw, phrase) {
		a.Errorf("%s %.200v was not refused with %q: %.1000s", tool, arguments, phrase, result.Raw)
	}
}

// allRecords follows the cursors, and gives nothing but the site beside them.
func (a *assistant) allRecords(arguments object) (records []gjson.Result) {
	a.Helper()
	for {
		page := a.call("records", arguments)
		records = append(records, page.Get("records").Array()...)
		if !page.Get("next_cursor").Exists() {
			return records
		}
		arguments = object{"site": arguments["site"], "cursor": page.Get("next_cursor").Str}
	}
}

// expect checks values of a result, by their paths.
func (a *assistant) expect(result gjson.Result, want object) gjson.Result {
	a.Helper()
	for path, value := range want {
		if text, _ := json.Marshal(value); result.Get(path).Raw != string(text) {
			a.Errorf("%s is %.200s, want %s, in %.1500s", path, result.Get(path).Raw, text, result.Raw)
		}
	}
	return result
}

// ends waits for the server's exit status, and then lets the client see the end of its output.
func (a *assistant) ends(status int) *command {
	a.Helper()
	defer func() { _ = a.output.Close() }()
	return a.command.ends(status)
}

// hangUp ends the server's input, and checks that it has written nothing but the protocol.
func (a *assistant) hangUp() {
	a.Helper()
	_ = a.input.Close()
	for line := range strings.Lines(a.ends(0).stdout.String()) {
		if gjson.Get(line, "jsonrpc").Str != "2.0" || !gjson.Valid(line) {
			a.Errorf("standard output has %.200q", line)
		}
	}
}
