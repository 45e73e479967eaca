package signature

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The released values of whole profiles are pinned in testdata/releases/1/signatures, which the engine's tests read.

// unsigned lists the settings that no signature covers, each with the reason.
var unsigned = map[string]string{
	"Site.name":                         "signatures are stored under the name",
	"Site.Given":                        "only finds the site under another spelling of its address",
	"Site.mode":                         "is covered as Mode",
	"Site.track":                        "changes what is compared, not what is read",
	"Site.gate":                         "is applied after the reading",
	"Site.auth":                         "is covered as Login",
	"Site.logged_in":                    "is covered as HasLogin",
	"Site.headers":                      "is covered as Headers and Login",
	"Site.stop_after_known":             "changes where a reading stops, not its records",
	"Site.api.Facet":                    "is learned, and no profile gives it",
	"Site.api.Spill":                    "is learned, and no profile gives it",
	"Site.api.Postback":                 "is learned, and no profile gives it",
	"Site.api.Unended":                  "is learned, and no profile gives it",
	"Site.api.Reading.cards.Above":      "is taken from the fields, which are signed",
	"Site.api.Reading.cards.Lead":       "is learned, and no profile gives it",
	"Site.api.Reading.cards.Former":     "is learned, and no profile gives it",
	"Site.api.Reading.cards.Language":   "is learned, and no profile gives it",
	"Site.api.Reading.cards.Currencies": "is learned, and no profile gives it",
	"Site.delay":                        "changes only the pace",
	"Site.robots":                       "changes no record",
	"Site.proxy":                        "changes only the route",
	"Site.schedule":                     "changes only when a run starts",
	"Site.paused":                       "changes only when a run starts",
	"Site.timezone":                     "is covered by the Range that it resolves",
	"Site.output":                       "is used after publishing",
	"Site.files":                        "what is due follows from the folder, whatever the run has staged",
	"Site.notify":                       "is used after publishing",
	"Site.Credentials":                  "are covered where they were put in",
	"Site.Variables":                    "are covered where they were put in",
	"Range":                             "has no exported fields; its released values are pinned",
}

func TestEverySettingIsSignedOrListedAsUnsigned(t *testing.T) {
	var settings Settings
	var skipped []string
	var walk func(path string, v reflect.Value)
	walk = func(path string, v reflect.Value) {
		if unsigned[path] != "" {
			skipped = append(skipped, path)
			return
		}
		switch v.Kind() {
		case reflect.Struct:
			for field, value := range v.Fields() {
				if field.IsExported() {
					key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
					walk(strings.TrimPrefix(path+"."+cmp.Or(strings.Trim(key, "-"), field.Name), "."), value)
				}
			}
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			walk(path, v.Elem())
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			walk(path, v.Index(0))
		default:
			before := Of(settings)
			setNonZero(v)
			if Of(settings) == before {
				t.Errorf("%s changes no signature: encode it with ifSet, or list it in unsigned", path)
			}
		}
	}
	walk("", reflect.ValueOf(&settings).Elem())
	for path := range unsigned {
		if !slices.Contains(skipped, path) {
			t.Errorf("unsigned lists %s, which is no setting", path)
		}
	}
}

func setNonZero(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("x")
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.Zero(v.Type().Key()), reflect.Zero(v.Type().Elem()))
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func TestAddedSettingCountsOnlyOnceSet(t *testing.T) {
	original := []any{"li", true}
	with := func(added ...member) string { return digest(extend(original, added)...) }
	if got := with(ifSet("a", 0), ifSet("b", ""), ifSet("c", []string{})); got != digest(original...) {
		t.Errorf("unset settings changed the signature to %s", got)
	}
	if with(ifSet("a", 2)) == with() || with(ifSet("a", 2)) == with(ifSet("b", 2)) {
		t.Error("a setting that is set does not have a signature of its own")
	}
}

func TestDetailStampIsThatOfTheRelease(t *testing.T) {
	const want = "0123dc080f1ee0ea497c"
	if got := (Set{DetailFields: "0123"}).DetailStamp([]string{"4,50 €", "<b>", ""}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
