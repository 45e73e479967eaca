//go:build fleet

package e2e

import (
	"strings"
	"sync"
	"testing"
)

func TestFleetPublishesAWithheldRunOnce(t *testing.T) {
	t.Parallel()
	f, s, hook := newFleet(t), newTeaShop(t), newWebhook(t, 0)
	f.addSite("teas", s.profile("output: teas.csv", "notify: [{url: '"+hook.url+"', when: [new]}]"))
	workers := f.workers(2)
	d := workers[0]
	d.runs("teas")
	s.newest.Store(15)
	s.oldest.Store(12)
	withheld := d.runs("teas")
	d.has(withheld, "verdict", "withheld")
	id := withheld.Get("id").Raw
	workers[1].shows("/runs/"+id+"/withheld", "#decision", "11 records will be marked as gone")

	var presses sync.WaitGroup
	for _, worker := range workers {
		presses.Go(func() { worker.has(worker.ask(200, accepting(id)), "[verdict,new,gone]", `["complete",1,11]`) })
	}
	presses.Wait()
	if output := f.read("teas.csv"); strings.Count(output, "Green tea") != 4 {
		t.Errorf("the output is %s", output)
	}
	if accepted := strings.Count(workers[0].stderr.String()+workers[1].stderr.String(), `"msg":"run accepted"`); accepted > 1 {
		t.Errorf("the run was accepted %d times", accepted)
	}
	eventually(t, "the alert is sent", func() bool { return hook.all().Get("#.new.count").Raw == "[1]" })
}
