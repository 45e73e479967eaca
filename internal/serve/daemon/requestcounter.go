package daemon

import (
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// noAnswer stands for the status of a request that got no answer.
const noAnswer = 0

// commonStatuses have a series for every site from the start.
var commonStatuses = []int{noAnswer, 200, 301, 302, 304, 400, 401, 403, 404, 410, 429, 500, 502, 503, 504}

// A requestCounter counts requests by site and status. Prometheus sees a series' first event only if the series was 0
// before, but there are too many statuses to export them all in advance. So an uncommon status is exported as 0 in
// the first scrape after it has occurred, and with its count from then on.
type requestCounter struct {
	description *prometheus.Desc
	created     time.Time

	mu        sync.Mutex
	counts    map[requestSeries]int
	announced map[requestSeries]bool // the series is common, or has been exported as 0
}

type requestSeries struct {
	site   string
	status int
}

func newRequestCounter() *requestCounter {
	const help = "Requests to sites, by HTTP status, or error for no answer."
	return &requestCounter{
		description: prometheus.NewDesc("pagedrain_requests_total", help, []string{"site", "status"}, nil),
		created:     time.Now(), counts: map[requestSeries]int{}, announced: map[requestSeries]bool{},
	}
}

func (c *requestCounter) count(site string, status int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[requestSeries{site, status}]++
}

// createCommon makes sure that a site has a series for each common status.
func (c *requestCounter) createCommon(site string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, status := range commonStatuses {
		c.announced[requestSeries{site, status}] = true
	}
}

func (c *requestCounter) collect(out chan<- prometheus.Metric) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for series := range c.announced {
		out <- c.metric(series, c.counts[series])
	}
	for series := range c.counts {
		if !c.announced[series] {
			c.announced[series] = true
			out <- c.metric(series, 0)
		}
	}
}

func (c *requestCounter) metric(series requestSeries, count int) prometheus.Metric {
	status := "error"
	if series.status != noAnswer {
		status = strconv.Itoa(series.status)
	}
	return prometheus.MustNewConstMetricWithCreatedTimestamp(c.description, prometheus.CounterValue, float64(count), c.created, series.site, status)
}
