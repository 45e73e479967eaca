package visit

import (
	"maps"

	"github.com/pagedrain/pagedrain/internal/wire/message"
)

// Trust lets the profile's headers go to an API that discovery has found, provided that it is under the list's
// own domain. A third party's widget may show the same records, and must not get the user's key.
func (s *Session) Trust(api string) {
	if message.Site(api) != message.Site(s.Visit.Address) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trustedAPI = message.Origin(api)
}

// headersFor returns the profile's headers if they may go to an address, and else nil.
func (s *Session) headersFor(address string) map[string]string {
	if len(s.Visit.Headers) == 0 {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if origin := message.Origin(address); origin != message.Origin(s.Visit.Address) && origin != s.trustedAPI {
		return nil
	}
	return s.Visit.Headers
}

func (s *Session) withHeaders(request message.Request) message.Request {
	if headers := s.headersFor(request.URL); headers != nil {
		request = request.Clone()
		maps.Copy(request.Headers, headers)
	}
	return request
}
