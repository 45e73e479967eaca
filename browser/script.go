package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// Our scripts run in an isolated world, which shares the document with the page's scripts and nothing else.
const (
	worldName   = "pagedrain"
	wakeBinding = "pagedrainWake" // js/changes.js calls this function when the document has changed
)

var (
	//go:embed js/tree.js
	treeScript string
	//go:embed js/changes.js
	changesScript string
	//go:embed js/chains.js
	chainsScript string
	//go:embed js/snapshot.js
	snapshotScript string
	//go:embed js/cards.js
	cardsScript string
	//go:embed js/context.js
	contextScript string
	//go:embed js/images.js
	imagesScript string
	//go:embed js/long-lists.js
	longListsScript string
	//go:embed js/scroll.js
	scrollScript string
	//go:embed js/controls.js
	controlsScript string
	//go:embed js/steps.js
	stepsScript string
	//go:embed js/storage.js
	storageScript string
	//go:embed js/rest.js
	restScript string
	//go:embed js/photo.js
	photoScript string
	//go:embed js/pending-work.js
	pendingWorkScript string
	//go:embed js/open-roots.js
	openRootsScript string
)

// worldScript is what the isolated world of each document is given. eslint.config.mjs lists the same files.
var worldScript = treeScript + changesScript + chainsScript + snapshotScript + cardsScript + contextScript + imagesScript +
	longListsScript + scrollScript + controlsScript + stepsScript + storageScript + restScript + photoScript

// errFrameGone is a command error, like the one that Chrome gives for a missing frame of the tab's own process.
var errFrameGone = &cdproto.Error{Message: "the frame is gone"}

// isCommandError reports whether Chrome answered a command with an error, which shows that Chrome is alive.
func isCommandError(err error) bool {
	_, ok := errors.AsType[*cdproto.Error](err)
	return ok
}

// run calls a function of our scripts in a frame. While the frame is between documents, the result is the zero value.
func run[T any](ctx context.Context, t *Tab, frame cdp.FrameID, function string, arguments ...any) (result T, err error) {
	list, err := json.Marshal(append([]any{}, arguments...))
	if err != nil {
		return result, err
	}
	var value []byte
	for range 2 { // if the cached world has gone with its document, the second try makes a new one
		if value, err = t.evaluate(ctx, frame, function+"(..."+string(list)+")"); !isCommandError(err) {
			break
		}
		delete(t.worlds, frame)
	}
	switch {
	case isCommandError(err) || err == nil && len(value) == 0:
		return result, nil
	case err != nil:
		return result, err
	}
	return result, json.Unmarshal(value, &result)
}

func (t *Tab) evaluate(ctx context.Context, frame cdp.FrameID, expression string) ([]byte, error) {
	session := cmp.Or(t.sessions[frame], t.target)
	world, known := t.worlds[frame]
	if !known {
		created, err := sendTo(ctx, t, session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: worldName})
		if err != nil {
			return nil, err
		}
		world, t.worlds[frame] = created.ExecutionContextID, created.ExecutionContextID
	}
	ask := func(expression string) (runtime.EvaluateResult, error) {
		return sendTo(ctx, t, session, runtime.Evaluate, runtime.EvaluateParams{
			Expression: expression, ContextID: world, ReturnByValue: new(true), AwaitPromise: new(true), UserGesture: new(true),
		})
	}
	evaluated, err := ask(expression)
	if err == nil && evaluated.ExceptionDetails != nil && strings.HasPrefix(describe(evaluated.ExceptionDetails), "ReferenceError") {
		evaluated, err = ask(worldScript + expression) // the document is new, and does not have our functions yet
	}
	if err != nil {
		return nil, err
	}
	if evaluated.ExceptionDetails != nil {
		return nil, fmt.Errorf("in the page: %s", describe(evaluated.ExceptionDetails))
	}
	return evaluated.Result.Value, nil
}

func describe(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	line, _, _ := strings.Cut(details.Exception.Description, "\n")
	return line
}
