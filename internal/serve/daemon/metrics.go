package daemon

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/pagedrain/pagedrain/internal/explain/verdict"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/store/dataset"
)

// metrics is the Prometheus collector. Its counters cover this process only. The gauges of each site are read from the
// database, so they survive a restart.
type metrics struct {
	daemon       *Daemon
	handler      http.Handler
	runs, alerts *prometheus.CounterVec
	requests     *requestCounter
}

// The results of a try to send an alert.
const (
	alertSent    = "sent"
	alertRetried = "retried"
	alertDropped = "dropped"
)

func newMetrics(d *Daemon) *metrics {
	counter := func(name, help, label string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{"site", label})
	}
	gauge := func(name, help string, value func() int) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value()) })
	}
	m := &metrics{
		daemon:   d,
		runs:     counter("pagedrain_runs_total", "Runs that have ended.", "verdict"),
		requests: newRequestCounter(),
		alerts:   counter("pagedrain_alerts_total", "Tries to send an alert: sent, retried or dropped.", "result"),
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(m, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		gauge("pagedrain_open_browsers", "Chromes that are running.", d.Engine.Browsers),
		gauge("pagedrain_active_runs", "Runs that are being worked on.", d.runner.Active))
	m.handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
	return m
}

// Metrics returns the handler for Prometheus.
func (d *Daemon) Metrics() http.Handler { return d.metrics.handler }

func (m *metrics) countRun(r report.Report) { m.runs.WithLabelValues(r.Site, string(r.Verdict)).Inc() }

func (m *metrics) countAlert(site string, failure error, givenUp bool) {
	result := alertSent
	if givenUp {
		result = alertDropped
	} else if failure != nil {
		result = alertRetried
	}
	m.alerts.WithLabelValues(site, result).Inc()
}

// Describe sends nothing, which makes this an unchecked collector in Prometheus's terms.
func (m *metrics) Describe(chan<- *prometheus.Desc) {}

// Collect sends the counters, and the gauges of each site.
func (m *metrics) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	sites, err := m.daemon.Sites(ctx, 1)
	if err != nil {
		out <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
	}
	for _, site := range sites {
		gauge := func(name, help string, value int64) {
			out <- prometheus.MustNewConstMetric(prometheus.NewDesc("pagedrain_"+name, help, []string{"site"}, nil), prometheus.GaugeValue, float64(value), site.Name)
		}
		flag := func(name, help string, holds bool) {
			if holds {
				gauge(name, help, 1)
			} else {
				gauge(name, help, 0)
			}
		}
		flag("profile_ok", "Whether the site's profile is free of mistakes.", site.Problem == "")
		gauge("records", "The site's records that are not gone.", int64(site.Records))
		gauge("last_success_timestamp_seconds", "When the latest run that was not broken ended; 0 if none has.", max(site.LastSuccess.Unix(), 0))
		if !site.NextRun.IsZero() {
			gauge("next_run_timestamp_seconds", "When the next run is due; in the past if it is late.", site.NextRun.Unix())
		}
		if last, err := dataset.LastUncancelled(ctx, m.daemon.Reader, site.Name, 0); err != nil {
			out <- prometheus.NewInvalidMetric(prometheus.NewInvalidDesc(err), err)
		} else if last.Run != 0 {
			flag("last_run_ok", "Whether the latest run was complete, or capped with some records.", last.Success)
			gauge("last_run_pages", "Pages that the latest run read.", int64(last.Pages))
			gauge("last_run_extracted", "Records that the latest run found.", int64(last.Extracted))
			gauge("last_run_rejected", "Records that the latest run rejected.", int64(last.Rejected))
			gauge("last_run_loaded", "Records that the latest run published.", int64(last.Loaded))
		}
		m.createCounters(site.Name)
	}
	m.runs.Collect(out)
	m.alerts.Collect(out)
	m.requests.collect(out)
}

// createCounters creates a site's counters at 0, because Prometheus's increase() and rate() do not count a series'
// first value.
func (m *metrics) createCounters(site string) {
	for _, v := range verdict.All {
		m.runs.WithLabelValues(site, string(v))
	}
	for _, result := range []string{alertSent, alertRetried, alertDropped} {
		m.alerts.WithLabelValues(site, result)
	}
	m.requests.createCommon(site)
}
