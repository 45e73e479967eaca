package browser

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// A Chrome that we start keeps all of a tab's frames in one process. One that was already running isolates the frames
// of other sites: each has a process and a DevTools session of its own, and is missing from the tab's tree of frames.

// maxFrames bounds the frames that are read. Each costs time at every look, and a page with more is full of adverts.
const maxFrames = 20

// isolatedSessions holds the sessions of a tab's isolated frames, in the order in which they were opened.
type isolatedSessions struct {
	mu   sync.Mutex
	open []*chromedp.Target
}

// add holds a frame's session until the frame's context ends.
func (s *isolatedSessions) add(frame context.Context) {
	session := chromedp.FromContext(frame).Target
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open = append(s.open, session)
	context.AfterFunc(frame, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.open = slices.DeleteFunc(s.open, func(other *chromedp.Target) bool { return other == session })
	})
}

func (s *isolatedSessions) all() []*chromedp.Target {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.open)
}

// addIsolatedFrame sets a frame up as the tab itself was, before the frame's document is loaded. The errors are
// ignored: either the frame is gone, or the tab is lost, which its next command reports.
func (t *Tab) addIsolatedFrame(frame context.Context, userAgent string, storage Storage) {
	session := chromedp.FromContext(frame).Target
	_ = chromedp.Listen(frame, t.noteChange)
	_ = t.setUpSession(frame, session, userAgent, storage)
	t.isolated.add(frame)
}

// frames returns the tab's frames, the main one first, and notes the session of each.
func (t *Tab) frames(ctx context.Context) ([]cdp.FrameID, error) {
	var frames []cdp.FrameID
	for _, session := range append([]*chromedp.Target{t.target}, t.isolated.all()...) {
		tree, err := sendTo(ctx, t, session, page.GetFrameTree, cdp.Empty{})
		switch {
		case isCommandError(err) && session == t.target:
			return nil, nil // between documents
		case isCommandError(err):
			continue
		case err != nil:
			return nil, err
		case session != t.target && tree.FrameTree.Frame.URL == "":
			continue // it has no document yet, and a script would never be answered
		}
		for queue := []*page.FrameTree{tree.FrameTree}; len(queue) > 0 && len(frames) < maxFrames; queue = queue[1:] {
			id := queue[0].Frame.ID
			queue = append(queue, queue[0].ChildFrames...)
			if !slices.Contains(frames, id) { // a frame that is changing its process may be in two trees
				frames = append(frames, id)
			}
			if t.sessions[id] != session {
				t.sessions[id] = session
				delete(t.worlds, id) // a world's id means nothing in another process
			}
		}
	}
	return frames, nil
}

// sendTo runs a command of the DevTools protocol in the session of the tab or of an isolated frame. An isolated frame
// that is gone answers as any missing frame does.
func sendTo[P, R any](ctx context.Context, t *Tab, session *chromedp.Target, command cdp.Command[P, R], params P) (result R, err error) {
	err = t.command(ctx, commandTimeout, func(ctx context.Context) (err error) {
		result, err = cdp.Call(ctx, session, command, params)
		if session != t.target && errors.Is(err, chromedp.ErrTargetDetached) {
			return errFrameGone
		}
		return err
	})
	return result, err
}
