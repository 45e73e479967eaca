package version

import (
	"runtime/debug"
	"testing"
)

func TestTheNumberIsPagedrainsAndNotThatOfAProgramThatImportsIt(t *testing.T) {
	const path = "github.com/pagedrain/pagedrain"
	importing := func(ours debug.Module) *debug.BuildInfo {
		return &debug.BuildInfo{Main: debug.Module{Path: "teas", Version: "v9.0.0"}, Deps: []*debug.Module{{Path: "other", Version: "v8.0.0"}, &ours}}
	}
	for name, test := range map[string]struct {
		info *debug.BuildInfo
		want string
	}{
		"the command":          {&debug.BuildInfo{Main: debug.Module{Path: path, Version: "v1.2.0"}}, "1.2.0"},
		"imported":             {importing(debug.Module{Path: path, Version: "v1.3.0"}), "1.3.0"},
		"replaced by a fork":   {importing(debug.Module{Path: path, Version: "v1.3.0", Replace: &debug.Module{Version: "v1.4.0"}}), "1.4.0"},
		"replaced by a folder": {importing(debug.Module{Path: path, Version: "v0.0.0", Replace: &debug.Module{Version: "(devel)"}}), "dev"},
		"without modules":      {nil, "dev"},
	} {
		if got := numberOf(test.info); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
