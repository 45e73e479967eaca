package infer_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/pagedrain/pagedrain/internal/api/infer"
	"github.com/pagedrain/pagedrain/internal/records/bind"
	"github.com/pagedrain/pagedrain/netcapture"
)

func TestALookupIsAskedAsThePageAskedIt(t *testing.T) {
	const kitchen, garden, attic = `{"id":1,"name":"Kitchen"}`, `{"id":2,"name":"Garden"}`, `{"id":3,"name":"Attic"}`
	inTwoCalls := []string{"[" + kitchen + "," + garden + "]", "[" + attic + "]"}
	var samples []bind.Sample
	for code, name := range map[string]string{"1": "Kitchen", "2": "Garden", "3": "Attic"} {
		samples = append(samples, bind.Sample{Object: gjson.Parse(`{"room_id":` + code + `}`), Shown: []string{name}})
	}
	for _, c := range []struct {
		requests, answers []string // a request is a path, and after a space its body
		codes             string
		want              string // "" if the calls show no pattern
	}{
		{[]string{"/r?ids=2,1&page=1", "/r?ids=3&page=1"}, inTwoCalls, "7 8 9", "/r?ids=7,8,9&page=1"},
		{[]string{"/r?page=1&id=1&id=2", "/r?page=1&id=3"}, inTwoCalls, "7 8 9", "/r?page=1&id=7&id=8&id=9"},
		{[]string{"/r?id=1&id=2&p=1", "/r?id=3&p=1"}, inTwoCalls, "7 8 9", "/r?id=7&id=8&id=9&p=1"},
		{[]string{"/r?id=in.(1,2)", "/r?id=in.(3)"}, inTwoCalls, "7 8 9", "/r?id=in.(7,8,9)"},
		{[]string{"/r?filter=%7B%22id%22%3A%5B1%2C2%5D%7D", "/r?filter=%7B%22id%22%3A%5B3%5D%7D"}, inTwoCalls, "7 8 9", `/r?filter={"id":[7,8,9]}`},
		{[]string{`/r {"ids":["1","2"]}`, `/r {"ids":["3"]}`}, inTwoCalls, "7 8 9", `/r {"ids":["7","8","9"]}`},
		{[]string{"/r/1?v=1", "/r/2?v=1", "/r/3?v=1"}, []string{kitchen, garden, attic}, "7", "/r/7?v=1"},
		{[]string{"/r?all=1"}, []string{"[" + kitchen + "," + garden + "," + attic + "]"}, "7", "/r?all=1"},
		{[]string{"/r?set=a", "/r?set=b"}, inTwoCalls, "7", ""},
	} {
		var calls []netcapture.Call
		var answers []bind.Answer
		for i, request := range c.requests {
			path, body, _ := strings.Cut(request, " ")
			call := netcapture.Call{
				Number: i, Kind: netcapture.XHR, Method: http.MethodGet, URL: "https://shop.example" + path, RequestBody: []byte(body),
				Status: http.StatusOK, Body: []byte(c.answers[i]),
			}
			calls, answers = append(calls, call), append(answers, bind.Answer{Endpoint: infer.Endpoint(call), Data: gjson.Parse(c.answers[i])})
		}
		got := ""
		if found, ok := new(infer.Feed).FindLookupCall(bind.FindLookup("room", samples, answers), calls); ok {
			request, err := found.Ask(strings.Fields(c.codes), nil)
			if err != nil {
				t.Fatal(err)
			}
			path, _ := url.PathUnescape(strings.TrimPrefix(request.URL, "https://shop.example"))
			got = strings.TrimSpace(path + " " + request.Body)
		}
		if got != c.want {
			t.Errorf("after %q, the lookup asks for %q, want %q", c.requests, got, c.want)
		}
	}
}
