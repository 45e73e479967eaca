package notify

import (
	"database/sql"
	"os"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/explain/doubt"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/store/database"
	"github.com/pagedrain/pagedrain/internal/store/migrate"
	"github.com/pagedrain/pagedrain/internal/testkit/mailserver"
	"github.com/pagedrain/pagedrain/internal/testkit/servers"
	"github.com/pagedrain/pagedrain/internal/value"
)

func TestMain(m *testing.M) { os.Exit(servers.Main(m)) }

// A step is some news, and the subjects of the mails that arrive after it.
type step struct {
	news News
	want string
	then string // SQL, run before anything is sent
}

var (
	fails     = News{Fails: Reading}
	works     = News{Works: Reading}
	cancelled = News{}
)

const (
	expire = `UPDATE alerts SET raised_at = 1`
	giveUp = `DELETE FROM alerts`
	delay  = `UPDATE alerts SET next_at = 9000000000000`
	resume = `UPDATE alerts SET next_at = 0`
)

func doubting(causes ...doubt.Cause) News {
	news := works
	for _, cause := range causes {
		news.Doubts = append(news.Doubts, doubt.Doubt{Cause: cause, Text: "check it"})
	}
	return news
}

func TestWhatLastsIsAlertedToOnce(t *testing.T) {
	const once = "when: [broken, recovered, doubt], once: true"
	for name, c := range map[string]struct {
		entry string
		steps []step
	}{
		"once":      {once, []step{{news: works}, {news: fails, want: "broken"}, {news: fails}, {news: cancelled}, {news: fails}, {news: works, want: "recovered"}, {news: works}, {news: fails, want: "broken"}}},
		"each time": {"when: [broken]", []step{{news: fails, want: "broken"}, {news: fails, want: "broken"}, {news: works}}},
		"recovery":  {"when: [recovered]", []step{{news: cancelled}, {news: works}, {news: fails}, {news: cancelled}, {news: works, want: "recovered"}}},
		"lost":      {once, []step{{news: fails, then: expire}, {news: fails, then: giveUp}, {news: fails, want: "broken"}, {news: fails}}},
		"waiting":   {once, []step{{news: fails, then: delay}, {news: fails, then: resume, want: "broken"}, {news: fails}}},
		"output": {once, []step{{news: works}, {news: News{Fails: Writing}, want: "broken"}, {news: works}, {news: News{Fails: Writing}},
			{news: works}, {news: News{Works: Writing}, want: "recovered"}}},
		"doubts": {once, []step{{news: doubting(doubt.Rival), want: "1 doubt"}, {news: doubting(doubt.Rival)}, {news: fails, want: "broken"},
			{news: doubting(doubt.Rival, doubt.Emptied), want: "recovered, 1 doubt"}, {news: works}, {news: doubting(doubt.Rival), want: "1 doubt"}}},
	} {
		t.Run(name, func(t *testing.T) { newMailedSite(t, c.entry, mailserver.Options{}).follow(c.steps) })
	}
}

func TestWhoAsksToBeToldOnceWhileASiteIsBrokenIsTold(t *testing.T) {
	for _, before := range []string{"new", "recovered"} {
		s := newMailedSite(t, "once: true, when: ["+before+"]", mailserver.Options{})
		s.follow([]step{{news: fails}})
		s.site.Notify[0].When = []profile.Trigger{{Event: profile.Broken}, {Event: profile.Recovered}}
		s.follow([]step{{news: fails, want: "broken"}, {news: fails}, {news: works, want: "recovered"}, {news: works}})
	}
}

func TestARefusedMailboxIsAlertedAgainAndTheOthersAreNot(t *testing.T) {
	s := newMailedSite(t, "once: true", mailserver.Options{Reply: func(command string) string {
		return map[bool]string{true: "550 no such user"}[strings.Contains(command, "nobody@")]
	}})
	s.site.Notify[0].URL += ",nobody@mail.example"
	s.follow([]step{{news: fails, want: "broken"}, {news: fails}, {news: fails}})
	if len(s.givenUp) != 3 {
		t.Errorf("%d alerts were given up, want one for each run", len(s.givenUp))
	}
}

type mailedSite struct {
	*testing.T
	db      *sql.DB
	site    profile.Profile
	server  *mailserver.Server
	givenUp chan error
}

func newMailedSite(t *testing.T, entry string, behaviour mailserver.Options) *mailedSite {
	s := &mailedSite{T: t, server: mailserver.Start(t, behaviour), givenUp: make(chan error, 10)}
	address := "smtp://" + s.server.Address + "?from=me@mail.example&to=you@mail.example"
	var err error
	s.site, err = profile.Parse("shop.yaml", []byte("url: https://shop.example\noutput: shop.csv\nnotify: [{url: '"+address+"', "+entry+"}]"))
	s.must(err)
	s.db, err = database.Open(t.Context(), servers.Database(t))
	s.must(err)
	t.Cleanup(func() { s.must(s.db.Close()) })
	return s
}

func (s *mailedSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *mailedSite) follow(steps []step) {
	sender := Sender{DB: s.db, OnTry: func(_ string, failure error, givenUp bool) {
		if givenUp {
			s.givenUp <- failure
		}
	}}
	for i, step := range steps {
		before := len(s.server.Mails())
		s.must(migrate.Transact(s.Context(), s.db, func(tx *sql.Tx) error { return Raise(s.Context(), tx, s.site, step.news) }))
		if step.then != "" {
			_, err := s.db.Exec(step.then)
			s.must(err)
		}
		_, err := sender.SendDue(s.Context(), func(string) (profile.Profile, bool) { return s.site, true })
		s.must(err)
		var subjects []string
		for _, mail := range s.server.Mails()[before:] {
			subjects = append(subjects, strings.TrimPrefix(mail.Subject, "shop: "))
		}
		if got := strings.Join(subjects, "; "); got != step.want {
			s.Errorf("step %d brought %q, want %q", i+1, got, step.want)
		}
	}
}

func TestWhichValuesAreBelowABound(t *testing.T) {
	site, err := profile.Parse("p", []byte("url: https://shop.example\nnotify: [{url: 'https://hook.example', when: [{field: price, below: 100}]}]"))
	if err != nil {
		t.Fatal(err)
	}
	for stored, want := range map[string]bool{
		`99.99`: true, `100`: false, `"£99.99"`: true, `"99,99 €"`: true, `"1.299 €"`: false, `"1.299,00 TL"`: false, `"$1,299"`: false,
		`"Sold out"`: false, `null`: false, ``: false, `""`: false, `[1]`: false,
	} {
		if got := boundsOf(site.Notify[0].When)[0].isPassedBy(stored, value.Locale{}); got != want {
			t.Errorf("%s is below 100: %t", stored, got)
		}
	}
}
