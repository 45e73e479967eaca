package e2e

import (
	"net/http"
	"testing"
	"time"
)

// withStock starts a page's script: all is the whole stock, and draw shows just some of it.
const withStock = `const {box, list, end} = window, all = [];
	for (const load = loader(unreadable, (items) => all.push(...items)); await load(););
	const draw = (items) => { list.innerHTML = items.map(card).join('') };
	const forbidden = () => fetch('/forbidden');`

// Each of these scripts shows the whole stock only to someone who tries what stands beside the list.
var waysOn = map[string]string{
	"bare arrows above the list, beside a bin": `
		box.insertAdjacentHTML('afterbegin', '<p><button disabled><i></i></button><button><i class="fa-trash"></i></button></p>' +
			'<p><button id="back" disabled><svg></svg></button><button id="on"><svg></svg></button></p>');
		box.querySelector('.fa-trash').parentNode.onclick = forbidden;
		let at = 0;
		const turn = (by) => { at += by; draw(all.slice(at, at + 24)); back.disabled = !at; on.disabled = at + 24 > all.length };
		back.onclick = () => turn(-24); on.onclick = () => turn(24); turn(0)`,
	"sections that each have more": `
		for (const part of [all.slice(0, 30), all.slice(30, 50), all.slice(50)]) {
			list.insertAdjacentHTML('beforeend', '<section><div></div><button>Show more</button></section>');
			const [cards, more] = list.lastChild.children;
			more.onclick = () => { cards.insertAdjacentHTML('beforeend', part.splice(0, 12).map(card).join('')); more.hidden = !part.length };
			more.onclick();
		}`,
	"a carousel that draws a slide only when it is near": `
		box.className = 'carousel'; list.style = 'display: flex; width: max-content';
		end.innerHTML = '<div class="carousel-arrows"><button aria-label="Next slide"></button></div>';
		let step = 0;
		draw(all.slice(0, 40));
		end.querySelector('button').onclick = (event) => {
			list.style.translate = -100 * ++step + 'px';
			if (step === 4) { show(all.slice(40)); event.target.disabled = true }
		}`,
	"tabs that listen on the links inside them": `
		box.insertAdjacentHTML('afterbegin', '<ul role="tablist"><li role="tab" aria-selected="true"><a href="/north">North</a><li role="tab"><a href="/south">South</a></ul>');
		box.querySelector('[href="/south"]').onclick = (event) => { event.preventDefault(); draw(all.slice(30)) };
		draw(all.slice(0, 30))`,
	"a tab with an address of its own": `
		box.insertAdjacentHTML('afterbegin', '<p role="tablist"><button role="tab" aria-selected="true">For sale</button><button role="tab" id="sold">Sold</button></p>');
		sold.onclick = () => { history.pushState(null, '', '?sold'); draw(all.slice(0, 9).map((p) => ({...p, id: p.id + 1, title: 'Sold ' + p.title}))) };
		draw(all)`,
}

func TestWaysOn(t *testing.T) {
	t.Parallel()
	for name, script := range waysOn {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := scripted(t, withStock+script)
			if report := newUser(t).drain(0, s.list).concludes("complete", "").report(); report.Loaded != stock {
				t.Errorf("got %d records, want %d", report.Loaded, stock)
			}
			if s.asked("/forbidden") != nil {
				t.Error("a control that does not move the list was clicked")
			}
		})
	}
}

func TestTabsWhoseFirstPartCouldBeReplayed(t *testing.T) {
	t.Parallel()
	s := scripted(t, `const {box, list, end} = window;
		box.insertAdjacentHTML('afterbegin', '<p role="tablist"><button role="tab">North</button><button role="tab">South</button></p>');
		end.innerHTML = '<button>Load more</button>';
		const tabs = [...box.firstChild.children], more = end.firstChild;
		tabs.forEach((tab, part) => tab.onclick = () => {
			let page = 0;
			tabs.forEach((other) => other.ariaSelected = other === tab);
			list.innerHTML = '';
			more.onclick = async () => { const batch = await get('/part?part=' + part + '&page=' + ++page); show(batch.items); more.hidden = !batch.more };
			more.onclick();
		});
		tabs[0].onclick()`)
	s.HandleFunc("/part", func(w http.ResponseWriter, r *http.Request) {
		const pagesOfFirstPart = 4
		page := number(r, "part")*pagesOfFirstPart + number(r, "page")
		batch := numbered(page)
		batch["more"] = batch["more"] == true && page != pagesOfFirstPart
		send(w, batch)
	})
	newUser(t).drain(0, s.list).completes("browser")
}

func TestAButtonThatStaysAtTheEnd(t *testing.T) {
	t.Parallel()
	const button = withStock + `end.innerHTML = '<button>Load more</button>';
		end.firstChild.onclick = () => show(all.splice(0, 24));
		end.firstChild.onclick();`
	t.Run("is no alarm after a short batch", func(t *testing.T) {
		t.Parallel()
		newUser(t).drain(0, scripted(t, button).list).completes("browser")
	})
	t.Run("is stuck after a full one", func(t *testing.T) {
		t.Parallel()
		newUser(t).drain(3, scripted(t, button+"all.length = 24").list).concludes("incomplete", "stuck")
	})
}

func TestAPageThatAsksForConsentIsDeclined(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		if choice, err := r.Cookie("choice"); err != nil || choice.Value != "no" {
			http.Redirect(w, r, "/ask", http.StatusFound)
			return
		}
		write(w, "text/html", page(cardsOf(products(0, stock)), ""))
	})
	s.serve("/ask", "text/html", page(`<h1>Before you go on</h1><p>We and our partners would like to store cookies on your device.</p>
		<form method="post" action="/answer"><button name="choice" value="yes">Accept all</button><button name="choice" value="no">Reject all</button></form>`, ""))
	s.HandleFunc("/answer", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "choice", Value: r.PostFormValue("choice")})
		http.Redirect(w, r, "/list", http.StatusSeeOther)
	})
	newUser(t).drain(0, s.list).concludes("complete", "").gives(products(0, stock))
}

func TestAListInAFrameThatIsSlowToLoad(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.serve("/list", "text/html", page(`<iframe width="900" height="600" src="/inner"></iframe>`, ""))
	s.HandleFunc("/inner", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(time.Second) // so that the frame is looked at while it is still blank
		write(w, "text/html", page("", byPageNumber))
	})
	newUser(t).drain(0, s.list).completes("api")
}

func TestAPageThatDrawsItsLastBatchForEverEnds(t *testing.T) {
	t.Parallel()
	s := scripted(t, `onScroll(async function* () { for (let page = 1; ; page++) yield (await getSigned(Math.min(page, 4))).items })`)
	newUser(t).drain(3, s.list, "--mode", "browser").gives(products(0, 4*batchSize))
}
