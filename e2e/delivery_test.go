package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// changesIn returns each row's title and change, and the price before that.
func changesIn(rows string) string {
	var changes []string
	for row := range strings.Lines(rows) {
		changes = append(changes, gjson.Get(row, "[title,_change,_previous.price]").Raw)
	}
	return strings.Join(changes, " ")
}

func TestChangesThatMissedTheOutputComeWithTheNextRun(t *testing.T) {
	t.Parallel()
	news := func(output string) []string {
		return []string{"run", "shop.yaml", "--only", "new,changed", "-o", output}
	}
	for name, miss := range map[string]func(*user, *shop){
		"killed before the file is written": func(u *user, _ *shop) {
			// Opening a pipe blocks until it has a reader.
			if err := exec.Command("mkfifo", filepath.Join(u.folder, "pipe")).Run(); err != nil {
				u.Fatal(err)
			}
			c := u.start(news("pipe")...)
			eventually(u, "the run is published", func() bool { return strings.Contains(c.stderr.String(), "complete") })
			_ = c.Process.Kill()
			c.ends(-1)
		},
		"killed after the file is written": func(u *user, s *shop) {
			alerted := make(chan struct{}, 1)
			s.misbehave(func(_ http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == "/hook" {
					alerted <- struct{}{}
					body(r) // only then does the server notice that the client has gone
					<-r.Context().Done()
				}
				return r.URL.Path == "/hook"
			})
			u.write("alerting.yaml", "name: shop\n"+u.read("shop.yaml")+"notify: [{url: '"+strings.TrimSuffix(s.list, "/list")+"/hook', when: [new]}]")
			c := u.start("run", "alerting.yaml", "--only", "new,changed", "-o", "news.jsonl")
			eventually(u, "the alert is sent", func() bool { return len(alerted) > 0 })
			_ = c.Process.Kill()
			c.ends(-1)
		},
		"the disk is full": func(u *user, _ *shop) { u.run(1, news("/dev/full")...).says("the same command writes these changes") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			s, edit := editable(t)
			u.profile(s, typedFields+"mode: http\n")
			u.run(0, news("news.jsonl")...)
			first, second := products(0, 2)[0], products(0, 2)[1]
			edit("£"+first.Price, "£2.50", cardsOf([]product{second}), cardsOf([]product{second, {1, "Pan", "9.99"}}))
			miss(u, s)

			// The pan is gone again, and is still news to whoever reads the output.
			edit("£"+first.Price, "£2.50", "£"+second.Price, "£1.25")
			got := changesIn(u.run(0, news("-")...).says("run 2 did not finish its output").stdout.String())
			if want := fmt.Sprintf(`["Amber kettle","changed",%s] ["Blue ladle","changed",%s] ["Pan","new"]`, first.Price, second.Price); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
			if u.run(0, news("news.jsonl")...); u.read("news.jsonl") != "" {
				t.Errorf("delivered twice: %s", u.read("news.jsonl"))
			}
		})
	}
}

// Two commands that overlap write the same file, and the later one fails. Nobody may have read what that one wrote.
func TestACommandThatMeetsABusySiteDeliversNothing(t *testing.T) {
	t.Parallel()
	u, quick, slow := newUser(t), newKeyedShop(t), newKeyedShop(t)
	for name, s := range map[string]*keyedShop{"quick.yaml": quick, "slow.yaml": slow} {
		u.write(name, "url: "+s.list+"?api_key="+firstKey+"\nmode: http\n")
	}
	await := slow.stallAt(t, 4)
	other := u.startDrain("slow.yaml")
	await()
	u.run(1, "run", "quick.yaml", "slow.yaml", "--only", "new", "-o", "news.jsonl").says("another run of this site")
	_ = other.Process.Kill()
	other.ends(-1)
	u.run(0, "run", "quick.yaml", "slow.yaml", "--only", "new", "-o", "news.jsonl")
	if got := strings.Count(u.read("news.jsonl"), "\n"); got != 2*stock {
		t.Errorf("got %d new records, want %d", got, 2*stock)
	}
}

func TestAReleasesDatabaseIsReadWhereItCannotBeUpgraded(t *testing.T) {
	t.Parallel()
	folders, err := os.ReadDir(releases)
	if len(folders) == 0 {
		t.Fatal("there is no release:", err)
	}
	for _, folder := range folders {
		u := newUser(t)
		u.db = ""
		if err := os.CopyFS(u.folder, os.DirFS(filepath.Join(releases, folder.Name()))); err != nil {
			t.Fatal(err)
		}
		// A file's mode does not stop root. But SQLite never writes a file whose header asks for a write version above 2.
		const writeVersionOffset = 18
		content := []byte(u.read("pagedrain.db"))
		content[writeVersionOffset] = 3
		u.write("pagedrain.db", string(content))
		for file, command := range testimony {
			u.run(0, strings.Fields(command)...).stillSays(u.read(file))
		}
		if u.read("pagedrain.db") != string(content) {
			t.Errorf("the database of release %s was written", folder.Name())
		}
	}
}
