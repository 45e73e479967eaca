package preview

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/explain/cause"
	"github.com/pagedrain/pagedrain/internal/explain/hint"
	"github.com/pagedrain/pagedrain/internal/net/login"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/scrape/visit"
	"github.com/pagedrain/pagedrain/internal/wire/jsonpath"
	"github.com/pagedrain/pagedrain/internal/wire/secret"
)

// secrets keeps a profile's login, headers and variables out of all that a look shows.
type secrets struct {
	mask       secret.Mask
	ofMessages *secret.Scrubber
	// ofData is nil if the profile has no secrets. It does not know the values that the profile's steps spell out:
	// those are search terms, which the records repeat.
	ofData *secret.Scrubber
}

func secretsOf(site profile.Profile, v *visit.Visit) secrets {
	s := secrets{mask: site.Mask(), ofMessages: site.Scrubber()}
	s.ofMessages.LearnAllOf(v.Scrubber())
	ofLogin := login.Secrets(v.Login)
	if len(site.Variables)+len(site.Headers)+len(ofLogin) > 0 {
		site.Before = nil
		s.ofData = site.Scrubber()
		for _, value := range ofLogin {
			s.ofData.Learn(value)
		}
	}
	return s
}

func (s secrets) inMessage(text string) string { return s.ofMessages.Scrub(s.mask.Hide(text)) }

// inError returns an error with the same cause and hint, and with no secrets.
func (s secrets) inError(err error) error {
	if text, advice := s.inMessage(err.Error()), s.inMessage(hint.Of(err)); text != err.Error() || advice != hint.Of(err) {
		return hint.Wrap(cause.Of(err).Errorf("%s", text), advice)
	}
	return err
}

// inData returns a text of the site's without secrets.
func (s secrets) inData(text string) string {
	if text = s.mask.Hide(text); s.ofData == nil {
		return text
	}
	return s.ofData.Scrub(text)
}

// inJSON is inData for each text in a JSON value.
func (s secrets) inJSON(v gjson.Result) string {
	switch {
	case s.ofData == nil && s.mask.IsEmpty():
	case v.Type == gjson.String:
		return jsonpath.Quote(s.inData(v.Str))
	case v.IsArray():
		var elements []string
		for _, element := range v.Array() {
			elements = append(elements, s.inJSON(element))
		}
		return "[" + strings.Join(elements, ",") + "]"
	case v.IsObject():
		var object jsonpath.Object
		for name, member := range v.ForEach {
			object.Add(name.Str, s.inJSON(member))
		}
		return object.String()
	}
	return v.Raw
}
