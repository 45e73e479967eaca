package visit

import (
	"context"

	"github.com/pagedrain/pagedrain/internal/net/fetch"
	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Download streams a file to save, with no second try. A file's address may be anything that a user of the site
// has typed, so the login and the profile's headers go only to the list's own origin.
func (s *Session) Download(ctx context.Context, address string, save fetch.SaveFunc) error {
	origin := message.Origin(s.Visit.Address)
	// Many image servers refuse a request that has no Referer. Like a browser's, this one names only the origin.
	request := message.Request{URL: address, Headers: map[string]string{"Accept": "*/*", "Referer": origin + "/"}}
	if message.Origin(address) == origin {
		request = s.withHeaders(request)
	}
	s.mu.Lock()
	client := s.client
	s.mu.Unlock()
	return client.Download(ctx, request, origin, save)
}
