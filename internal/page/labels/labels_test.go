package labels

import (
	"math/bits"
	"strings"
	"testing"
)

func checkMeanings(t *testing.T, of func(string) Meaning, tests map[Meaning][]string) {
	t.Helper()
	for want, texts := range tests {
		for _, text := range texts {
			if got := of(text); got != want {
				t.Errorf("%q means %v, want %v", text, got, want)
			}
		}
	}
}

func TestOf(t *testing.T) {
	checkMeanings(t, Of, map[Meaning][]string{
		Next: {
			"Next", "NEXT PAGE »", "Go to the next page", "Next 25 recipes", "← Older posts", "›", ">>", "▶\ufe0f", "＞",
			"Nächste Seite", "Page suivante", "Próxima", "SONRAKİ", "Следующая →", "ΕΠΟΜΕΝΗ", "Następna strona", "Trang sau",
			"次の20件", "次へ", "下一页", "다음 페이지", "หน้าถัดไป", "الصفحة التالية", "לעמוד הבא", "अगला पेज",
		},
		More: {
			"More", "Load more", "Show 20 more", "Show more results", "Load more garden tools", "+ 12 more", "Mehr laden",
			"Weitere Artikel anzeigen", "Voir plus de produits", "Mostrar mais", "Daha fazla ürün göster", "Показать ещё 24",
			"もっと見る", "加载更多", "더보기", "Näytä lisää", "Last inn flere",
		},
		Previous: {"Previous", "« Prev", "Newer posts →", "‹", "Zurück", "Articles plus récents", "前へ", "上一頁", "Önceki"},
		First:    {"First", "|<", "Erste Seite", "最初のページ"},
		Last:     {"Last »", "Go to last page", ">|", "Dernière page", "尾页"},
		Elsewhere: {
			"Read more", "Learn more about hats", "Next article", "Previous post", "Next slide", "Next month", "More filters",
			"Show more options", "More info", "Mehr erfahren", "Nächster Artikel", "En savoir plus", "次の記事", "下一篇", "Читать далее",
		},
		Risky: {
			"Buy now", "Add to cart", "Sign up for more", "Log out", "Delete", "Download more", "Reject and subscribe",
			"In den Warenkorb", "Sepete ekle", "Lisää ostoskoriin", "Thêm vào giỏ", "カートに入れる", "Купить",
		},
		Reject: {
			"Reject all", "Only necessary", "Accept only essential cookies", "Continue without accepting", "I don’t agree",
			"Alle ablehnen", "Nur notwendige Cookies akzeptieren", "Tout refuser", "Tümünü reddet", "同意しない", "不同意",
		},
		Accept: {"Accept all cookies", "I agree", "OK", "Alle akzeptieren", "J'accepte", "Aceptar todas", "同意する"},
		Unknown: {
			"", "7", "…", "Page 3", "« »", "Previous / Next", "Next big thing", "More than words", "Last minute", "Nextcloud",
			"Never accept", "次世代の電池", "2 »", "观看次数: 120",
		},
	})
}

func TestOfName(t *testing.T) {
	checkMeanings(t, OfName, map[Meaning][]string{
		Next:      {"next", "pager__next", "nextPage", "btn NEXT_LINK", "older-link"},
		More:      {"load-more", "js-loadMore", "showmore"},
		Previous:  {"btnPrev", "pagination-previous"},
		First:     {"pager-first"},
		Last:      {"lastPage"},
		Elsewhere: {"read-more", "carousel-control-next", "next-post", "filter-show-more"},
		Risky:     {"add-to-cart", "btnSignUp"},
		Reject:    {"cookie-reject-all"},
		Accept:    {"acceptCookies"},
		Unknown:   {"", "preview", "context", "more", "last", "prev-next"},
	})
}

func TestSaysNoMore(t *testing.T) {
	for text, want := range map[string]bool{
		"No more results":                true,
		"You’ve reached the end!":        true,
		"Sorry, no results for “socks”.": true,
		"That's all.":                    true,
		"Keine Ergebnisse":               true,
		"— 没有更多了 —":                      true,
		"No more tears shampoo":          false,
		"The end of an era":              false,
		"More results":                   false,
		"":                               false,
	} {
		if got := SaysNoMore(text); got != want {
			t.Errorf("SaysNoMore(%q) = %v", text, got)
		}
	}
}

func TestAboutConsent(t *testing.T) {
	for text, want := range map[string]bool{
		"This shop sets cookies.":       true,
		"We value your privacy":         true,
		"Cookie-Einstellungen":          true,
		"Sitemizde çerezler kullanılır": true,
		"当サイトはCookieを使用します":             true,
		"Join our newsletter":           false,
		"Do you accept the offer?":      false,
	} {
		if got := AboutConsent(text); got != want {
			t.Errorf("AboutConsent(%q) = %v", text, got)
		}
	}
}

// All languages share a dictionary, so a word added to one can spoil another.
func TestWordsAreSound(t *testing.T) {
	for name, phrase := range entries() {
		if roles[name] == 0 || len(split(phrase)) == 0 {
			t.Errorf("bad entry %q: %q", name, phrase)
		}
		if r := dictionaries().controls[strings.Join(split(phrase), " ")]; bits.OnesCount32(uint32(r)) > 1 {
			t.Errorf("%q is %s, and has another role too", phrase, name)
		}
	}
}
