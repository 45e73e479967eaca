package payload_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pagedrain/pagedrain/internal/wire/payload"
)

// The first samples of each format were written by its library: turbo-stream 2.4 and 3.2, devalue 6, @msgpack/msgpack and cbor-x.
const (
	shop = `{"items":[{"id":"9007199254740993","name":"<Sencha> é","kind":{"name":"tea"},"added":"2026-03-01T10:00:00.000Z","tags":["new"],"stock":{"7":2.5}},` +
		`{"id":"2","name":null,"kind":{"name":"tea"},"added":null,"tags":[],"stock":{}}],"more":true}`
	deferred    = `{"k":{"a":1},"list":[{"a":1},{"next":0}],"same":{"a":1},"none":null,"no":{"error":"the promise was rejected"}}`
	cyclic      = `[{"id":1,"u":"http://a.test/","self":null},null,{"b":1}]`
	binaryValue = `{"z":9007199254740993,"a":[-1,2.5,"é",null,true,null],"at":"2026-03-01T10:00:00.123Z","raw":"AQI="}`

	turbo2Shop = `[{"_1":2,"_24":25},"items",[3,20],{"_4":5,"_6":7,"_8":9,"_11":12,"_13":14,"_16":17},"id",["B","9007199254740993"],"name","<Sencha> é",` +
		`"kind",{"_6":10},"tea","added",["D",1772359200000],"tags",["S",15],"new","stock",["M",18,19],7,2.5,` +
		`{"_4":21,"_6":-7,"_8":9,"_11":-5,"_13":22,"_16":23},["B","2"],["S"],["M"],"more",true]` + "\n"
	devalueShop = `[{"items":1,"more":18},[2,13],{"id":3,"name":4,"kind":5,"added":7,"tags":8,"stock":10},["BigInt","9007199254740993"],"\u003CSencha> é",` +
		`{"name":6},"tea",["Date","2026-03-01T10:00:00.000Z"],["Set",9],"new",["Map",11,12],7,2.5,` +
		`{"id":14,"name":-1,"kind":5,"added":15,"tags":16,"stock":17},["BigInt","2"],null,["Set"],["Map"],true]`
	messagePackValue = "84a17acf0020000000000001a16196ffcb4004000000000000a2c3a9c0c3c0a26174d7ff1d53530069a40e20a3726177c4020102"
	cborValue        = "b90004617a1b002000000000000161618620fb400400000000000062c3a9f6f5f7626174c1fb41da69038807df3b63726177420102"
)

func unhex(digits string) string {
	bytes, err := hex.DecodeString(digits)
	if err != nil {
		panic(err)
	}
	return string(bytes)
}

var encodedSamples = []struct{ name, contentType, body, want string }{
	{"turbo-stream 2", "text/x-script", turbo2Shop, shop},
	{"turbo-stream 2, deferred", "text/x-script", `[{"_1":2,"_5":6,"_7":8,"_9":10,"_11":12},"k",{"_3":4},"a",1,"list",["P",6],"same",["P",8],"none",["P",10],"no",["P",12]]
E12:[["E","no"]]
P6:[[2,15],{"_16":17},"next",["P",17]]
P17:-4
P8:[["Z",2]]
P10:-7
`, deferred},
	{"turbo-stream 2, cyclic", "", `[[1,-2,7],{"_2":3,"_4":5,"_6":1},"id",1,"u",["U","http://a.test/"],"self",["N",{"_8":3}],"b"]`, cyclic},
	{"React Router's class instance", "", `[{"_1":2},"a",["SingleFetchClassInstance",3],{"_1":4},5]`, `{"a":{"a":5}}`},

	{"turbo-stream 3", "", `{"items":[{"id":b9007199254740993,"name":"<Sencha> é","kind":{"name":"tea"},"added":D"2026-03-01T10:00:00.000Z",` +
		`"tags":S["new"],"stock":M[[7,2.5]]},{"id":b2,"name":u,"kind":@3,"added":null,"tags":S[],"stock":M[]}],"more":true}` + "\n", shop},
	{"turbo-stream 3, deferred", "", `{"k":{"a":1},"list":$0,"same":$1,"none":$2,"no":$3}
3!E{"name":"Error","message":"<redacted>","stack":u,"cause":u}
0:[@1,{"next":$4}]
4:z
1:@1
2:u
`, deferred},
	{"turbo-stream 3, cyclic", "", `[{"id":1,"u":U"http://a.test/","self":@1},NaN,{"b":1}]`, cyclic},
	{"turbo-stream 3, iterable", "", "{\"rows\":*0}\n0:{\"id\":1}\n0:{\"id\":2}\n0\n", `{"rows":[{"id":1},{"id":2}]}`},

	{"devalue", "application/json", devalueShop, shop},
	{"devalue, cyclic", "", `[[1,-3,4],{"id":2,"u":3,"self":1},1,["URL","http://a.test/"],["null","b",2]]`, cyclic},
	{"devalue, no records", "", `[{"items":1},[]]`, `{"items":[]}`},
	{"Nuxt", "application/json", `[["ShallowReactive",1],{"data":2,"page":4,"more":6},["Reactive",3],[],["Ref",5],2,["EmptyRef",7],"false"]`,
		`{"data":[],"page":2,"more":false}`},
	{"SvelteKit", "application/json", `{"type":"data","nodes":[null,{"type":"skip"},{"type":"data","data":` + devalueShop + `,"uses":{}}]}`,
		`{"type":"data","nodes":[null,{"type":"skip"},{"type":"data","data":` + shop + `,"uses":{}}]}`},
	{"SvelteKit, streamed", "text/sveltekit-data", `{"type":"data","nodes":[{"type":"data","data":[{"list":1,"no":3},["Promise",2],1,["Promise",4],2]}]}
{"type":"chunk","id":2,"error":[{"message":1},"no"]}
{"type":"chunk","id":1,"data":[[1],"tea"]}
`, `{"type":"data","nodes":[{"type":"data","data":{"list":["tea"],"no":{"error":"the promise was rejected"}}}]}`},
	{"form action", "", `{"type":"success","status":200,"data":"[{\"a\":1},[]]"}`, `{"type":"success","status":200,"data":{"a":[]}}`},
	{"remote function", "", `{"type":"result","result":"[[1],{\"a\":2},7]"}`, `{"type":"result","result":[{"a":7}]}`},

	{"MessagePack", "application/vnd.msgpack", unhex(messagePackValue), binaryValue},
	{"MessagePack, undeclared", "application/octet-stream", unhex(messagePackValue), binaryValue},
	{"CBOR", "application/cbor", unhex(cborValue), binaryValue},
	{"CBOR, undeclared", "", unhex(cborValue), binaryValue},
	{"CBOR, cbor-x's records", "application/cbor", unhex("82d9dfff8419e00082626964616b01d9dfff8319e00181616e01d9e0008202d9e0018101"), `[{"id":1,"k":{"n":1}},{"id":2,"k":{"n":1}}]`},
	{"CBOR, shared", "application/cbor", unhex("82b9000262696401616bd81cb90001616e01b9000262696402616bd81d190000"), `[{"id":1,"k":{"n":1}},{"id":2,"k":{"n":1}}]`},
	{"CBOR, bignum, Set and Map", "application/cbor", unhex("83c249400000000000000000d901028101d90103a10102"), `[1180591620717411303424,[1],{"1":2}]`},
	{"CBOR, open lengths and a decimal", "application/cbor", unhex("bf61619fc48221196ab3ffff"), `{"a":[273.15]}`},
	{"CBOR, a sequence of one", "application/cbor-seq", unhex("a1616101"), `[{"a":1}]`},
}

func TestEncodedAnswers(t *testing.T) {
	for _, c := range encodedSamples {
		if got, err := payload.Decode(response(c.contentType, c.body)); err != nil || got.Raw != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got.Raw, err, c.want)
		}
	}
}

func TestNoStartOfAnEncodedAnswerPassesForAllOfIt(t *testing.T) {
	for _, c := range encodedSamples {
		for length := 1; length < len(strings.TrimSpace(c.body)); length++ {
			if got, err := payload.Decode(response(c.contentType, c.body[:length])); err == nil && got.Raw != c.want {
				t.Errorf("%s: %q is read as %s", c.name, c.body[:length], got.Raw)
			}
		}
	}
}

func TestAnAnswerWithAnOpenPromiseIsTruncated(t *testing.T) {
	for _, body := range []string{`[{"_1":2},"a",["P",2]]`, `{"a":$0}`, `{"type":"data","nodes":[{"type":"data","data":[["Promise",1],1]}]}`} {
		if !payload.IsTruncated([]byte(body + "\n")) {
			t.Errorf("%s passes for whole", body)
		}
	}
}

func TestJSONThatResemblesATableStaysAsItIs(t *testing.T) {
	for _, body := range []string{
		`[{"id":1},{"id":2},{"id":0}]`, `[[1,2],[0,1],[2,2]]`, `[{"page":1},[{"id":5}]]`, `[{"count":0},[]]`, `[{"_1":1,"_2":"tea"}]`,
		`{"type":"result","data":"[{\"id\":1,\"name\":\"tea\"}]"}`, `{"type":"data","nodes":[{"type":"data","data":[{"id":7}]}]}`,
	} {
		if got, err := payload.Decode(response("application/json", body)); err != nil || got.Raw != body {
			t.Errorf("%s is read as %s, %v", body, got.Raw, err)
		}
	}
}

func TestEncodedAnswersAreLimited(t *testing.T) {
	var doubling, chain strings.Builder
	for i := 1; i <= 2000; i++ {
		fmt.Fprintf(&chain, "[%d],", i)
		if i <= 40 {
			fmt.Fprintf(&doubling, "[%d,%d],", i, i)
		}
	}
	for _, c := range []struct{ contentType, body, want string }{
		{"", "[" + doubling.String() + `"` + strings.Repeat("tea", 10_000) + `"]`, "64 MiB"},
		{"", "[" + chain.String() + `"tea"]`, "1000 levels"},
		{"", "[u," + strings.Repeat("S[", 2000), "1000 levels"},
		{"application/msgpack", strings.Repeat("\x91", 2000), "1000 levels"},
		{"application/cbor", strings.Repeat("\xc0", 2000), "1000 levels"},
		{"application/msgpack", unhex("ddffffffff01"), "cut short"},
		{"application/msgpack", unhex("91c6ffffffff01"), "cut short"},
		{"application/cbor", unhex("9bffffffffffffffff01"), "cut short"},
		{"application/msgpack", unhex("91d47240"), "unknown type 114"},
		{"application/cbor", unhex("81d81900"), "tag 25"},
		{"application/msgpack", unhex("9101") + "Fatal error", "damaged"},
	} {
		if _, err := payload.Decode(response(c.contentType, c.body)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.30q: got %v, want %s", c.body, err, c.want)
		}
	}
}

func TestAMutatedSampleGivesJSONOrAnError(t *testing.T) {
	for seed := range uint64(5000) {
		random := rand.New(rand.NewPCG(seed, 2))
		sample := encodedSamples[random.IntN(len(encodedSamples))]
		switch seed % 5 {
		case 0:
			sample.contentType, sample.body = "application/xml", rssFeed
		case 1:
			sample.contentType, sample.body = "text/html", pageSamples[random.IntN(len(pageSamples))].page
		}
		body := []byte(sample.body)
		for range 1 + random.IntN(3) {
			body[random.IntN(len(body))] = body[random.IntN(len(body))]
		}
		if got, err := payload.Decode(response(sample.contentType, string(body))); err == nil && !json.Valid([]byte(got.Raw)) {
			t.Fatalf("%q is read as %q", body, got.Raw)
		}
	}
}
