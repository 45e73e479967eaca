package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"
)

const (
	formPageSize = 5
	formPages    = (stock + formPageSize - 1) / formPageSize
	statePrefix  = "wEPDwUKMTY+/" // of every view state
)

var noChrome = []string{"--browser", "/no/such/chrome"}

// A formPager draws the controls of a page, and tells which page a posted form asks for.
type formPager struct {
	draw  func(page int) string
	asked func(r *http.Request, from int) int
}

func postbackLink(target, argument, text string) string {
	return fmt.Sprintf(`<a href="javascript:__doPostBack(&#39;%s&#39;,&#39;%s&#39;)">%s</a> `, target, argument, text)
}

// windowOfNumbers draws ten numbers, with dots for the pages before and after them.
func windowOfNumbers(link func(page int, text string) string) func(int) string {
	return func(page int) (controls string) {
		low := (page - 1) / 10 * 10
		for n := max(low, 1); n <= min(low+11, formPages); n++ {
			switch n {
			case page:
				controls += fmt.Sprintf("<span>%d</span> ", n)
			case low, low + 11:
				controls += link(n, "...")
			default:
				controls += link(n, strconv.Itoa(n))
			}
		}
		return controls
	}
}

func nextIfSent(field string) func(*http.Request, int) int {
	return func(r *http.Request, from int) int {
		if r.PostForm.Has(field) {
			return min(from+1, formPages)
		}
		return from
	}
}

var (
	gridPager = formPager{
		windowOfNumbers(func(n int, text string) string { return postbackLink("ctl00$grid", fmt.Sprint("Page$", n), text) }),
		func(r *http.Request, _ int) int {
			page, _ := strconv.Atoi(strings.TrimPrefix(r.PostFormValue("__EVENTARGUMENT"), "Page$"))
			return page
		},
	}
	linkPager = formPager{
		windowOfNumbers(func(n int, text string) string { return postbackLink(fmt.Sprint("pager$ctl", n), "", text) }),
		func(r *http.Request, _ int) int {
			page, _ := strconv.Atoi(strings.TrimPrefix(r.PostFormValue("__EVENTTARGET"), "pager$ctl"))
			return page
		},
	}
	buttonPager = formPager{
		func(page int) string {
			disabled := map[bool]string{true: "disabled"}
			return fmt.Sprintf(`<input type=submit name=back value=Previous %s><input type=submit name=on value=Next %s>`, disabled[page == 1], disabled[page == formPages])
		},
		nextIfSent("on"),
	}
)

// A formShop has its page in a view state that it hands out at random, as WebForms does.
type formShop struct {
	*shop
	states sync.Map // the page of each view state
}

// newFormShop serves the list. With a script, the pager works only by asynchronous postbacks, which a delta answers.
func newFormShop(t *testing.T, pager formPager, script string) *formShop {
	s := &formShop{shop: newShop(t)}
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		number, isPost := 1, r.Method == http.MethodPost
		if isPost {
			from, isKnown := s.states.Load(r.PostFormValue("__VIEWSTATE"))
			isAsync := r.Header.Get("X-MicrosoftAjax") != "" && r.PostFormValue("manager") == "panel|"+r.PostFormValue("__EVENTTARGET")
			if !isKnown || isAsync != (script != "") || r.PostFormValue("sort") != "price" || r.PostForm.Has("search") {
				http.Error(w, "Invalid postback", http.StatusInternalServerError)
				return
			}
			number = pager.asked(r, from.(int))
		}
		state := statePrefix + rand.Text()
		s.states.Store(state, number)
		panel := `<div id="cards">` + cardsOf(products((number-1)*formPageSize, formPageSize)) + `</div><div>` + pager.draw(number) + `</div>`
		if isPost && script != "" {
			write(w, "text/plain", fmt.Sprintf("1|#||4|%d|updatePanel|panel|%s|%d|hiddenField|__VIEWSTATE|%s|", len(utf16.Encode([]rune(panel))), panel, len(state), state))
			return
		}
		write(w, "text/html", page(`<form method="post" action="./list"><input type=hidden name=__VIEWSTATE value="`+state+`">
			<input name=q><select name=sort><option>name<option selected>price</select><input type=submit name=search value=Search>
			<div id="panel">`+panel+`</div></form>`, script))
	})
	return s
}

// onPost has a function answer the nth form that is posted.
func (s *formShop) onPost(n int, answer http.HandlerFunc) {
	var mu sync.Mutex
	posts := 0
	s.misbehave(func(w http.ResponseWriter, r *http.Request) bool {
		mu.Lock()
		if r.Method == http.MethodPost {
			posts++
		}
		isNth := r.Method == http.MethodPost && posts == n
		mu.Unlock()
		if isNth {
			answer(w, r)
		}
		return isNth
	})
}

func TestPostbacksNeedNoChrome(t *testing.T) {
	t.Parallel()
	for name, pager := range map[string]formPager{
		"a grid's page events":    gridPager,
		"a target for each page":  linkPager,
		"Next, disabled at last":  buttonPager,
		"Next, which stays there": {func(int) string { return `<input type=image name=on alt="Next page" src="data:,">` }, nextIfSent("on.x")},
		"a command link of Faces": {
			func(page int) string {
				if page == formPages {
					return ""
				}
				return `<a href="#" onclick="mojarra.jsfcljs(document.getElementById('f'),{'f:j_idt9':'f:j_idt9'},'');return false">Next</a>`
			},
			nextIfSent("f:j_idt9"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, u := newFormShop(t, pager, ""), newUser(t)
			u.drain(0, s.list, noChrome...).completes("http")
			u.drain(0, s.list, noChrome...).completes("http").says("as in the last run").keepsSecret(statePrefix)
		})
	}
}

func TestPostbacksOfAnUpdatePanel(t *testing.T) {
	t.Parallel()
	s, u := newFormShop(t, linkPager, `window.__doPostBack = async (target, argument) => {
		const form = document.forms[0], body = new URLSearchParams(new FormData(form));
		Object.entries({manager: 'panel|' + target, __EVENTTARGET: target, __EVENTARGUMENT: argument, __ASYNCPOST: true}).forEach((field) => body.set(...field));
		const delta = (await (await fetch(form.action, {method: 'POST', headers: {'X-MicrosoftAjax': 'Delta=true'}, body})).text()).split('|');
		document.getElementById('panel').innerHTML = delta[7];
		form.__VIEWSTATE.value = delta[11];
	}`), newUser(t)
	u.drain(0, s.list).completes("api")
	u.drain(0, s.list, noChrome...).completes("api").keepsSecret(statePrefix)
}

func TestPostbacksBeginAnewAfterAKill(t *testing.T) {
	t.Parallel()
	s, u := newFormShop(t, gridPager, ""), newUser(t)
	stalled := make(chan struct{})
	s.onPost(6, func(_ http.ResponseWriter, r *http.Request) {
		body(r) // only then does the server notice that the client has gone
		close(stalled)
		<-r.Context().Done()
	})
	first := u.startDrain(s.list, noChrome...)
	<-stalled
	_ = first.Process.Kill()
	first.ends(-1).keepsSecret(statePrefix)
	u.drain(0, s.list, noChrome...).completes("http").says("resuming")
}

func TestAViewStateThatExpires(t *testing.T) {
	t.Parallel()
	s := newFormShop(t, gridPager, "")
	s.onPost(6, func(w http.ResponseWriter, r *http.Request) {
		s.states.Clear()
		s.ServeHTTP(w, r)
	})
	newUser(t).drain(0, s.list, noChrome...).completes("http")
}

func TestALostSessionIsNotTheEnd(t *testing.T) {
	t.Parallel()
	s := newFormShop(t, formPager{buttonPager.draw, func(_ *http.Request, from int) int { return from%6 + 1 }}, "")
	newUser(t).drain(3, s.list, noChrome...).concludes("incomplete", "stuck").keepsSecret(statePrefix)
}

func TestAFailedNextSkipsNoPage(t *testing.T) {
	t.Parallel()
	var current sync.Map // the page of each visitor, which the server keeps
	s := newFormShop(t, formPager{buttonPager.draw, func(r *http.Request, _ int) int {
		page, _ := current.LoadOrStore(r.Header.Get("Cookie"), 1)
		current.Store(r.Header.Get("Cookie"), page.(int)+1)
		return page.(int) + 1
	}}, "")
	var failure sync.Once
	s.misbehave(func(w http.ResponseWriter, r *http.Request) (failed bool) {
		if r.Header.Get("Cookie") == "" {
			http.SetCookie(w, &http.Cookie{Name: "visitor", Value: rand.Text()})
		}
		if page, _ := current.Load(r.Header.Get("Cookie")); page == 4 {
			failure.Do(func() {
				current.Store(r.Header.Get("Cookie"), 5)
				w.WriteHeader(http.StatusBadGateway)
				failed = true
			})
		}
		return failed
	})
	newUser(t).drain(0, s.list, noChrome...).completes("http").says("has turned the page")
}

func TestPagerThatPostsAPlainForm(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		offset := after(r.PostFormValue("state"))
		list := products(offset, batchSize)
		form := ""
		if offset+batchSize < stock {
			form = `<form method="post"><input type="hidden" name="state" value="` + idOf(list[len(list)-1]) + `"><button>Next</button></form>`
		}
		write(w, "text/html", page(cardsOf(list)+form, ""))
	})
	newUser(t).drain(0, s.list, noChrome...).completes("http")
}

func TestPagerInAFilterForm(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		offset, button := number(r, "from"), ""
		if offset+batchSize < stock {
			button = fmt.Sprintf(`<button name=from value=%d>Next</button>`, offset+batchSize)
		}
		write(w, "text/html", page(`<form action="/list?from=0"><input type=hidden name=csrf_token value="`+statePrefix+`">
			<select name=sort><option>name</select><div>`+cardsOf(products(offset, batchSize))+`</div>`+button+`</form>`, ""))
	})
	newUser(t).drain(0, s.list, noChrome...).completes("http").keepsSecret("wEPDwUKMTY")
}

func TestAFormThatMayActIsNotPostedAndNotTheEnd(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			t.Error("the form was posted")
		}
		write(w, "text/html", page(`<form method=post><div>`+cardsOf(products(0, batchSize))+`</div>
			<textarea name=comment></textarea><p><b>1</b> <button name=page value=2>2</button></p></form>`, ""))
	})
	newUser(t).drain(3, s.list, "--mode", "http").concludes("incomplete", "stuck")
}
