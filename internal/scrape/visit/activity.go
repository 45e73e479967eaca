package visit

// An Activity is something that a visit spends its time on, for whoever waits for it.
type Activity int

// The activities.
const (
	Asking         Activity = iota // the site is to answer a request, at its pace
	AwaitingChrome                 // Chrome is starting, or other sites have all its seats
	Watching                       // a page is drawing itself
	Moving                         // a list is scrolled or clicked on
)

func (v *Visit) begin(activity Activity) {
	if v.OnActivity != nil {
		v.OnActivity(activity)
	}
}
