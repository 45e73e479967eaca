package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pagedrain/pagedrain"
	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/runner"
)

// A namedSite is what an argument stands for.
type namedSite struct {
	profile.Profile
	job pagedrain.Job // has the profile's text, because a pipe such as /dev/stdin cannot be read again
}

func loadSite(argument string) (site namedSite, err error) {
	path := profile.TidyArgument(argument)
	if strings.Contains(path, "://") {
		site.Profile, err = profile.Load(argument)
		site.job = pagedrain.URL(argument)
		return site, err
	}
	text, err := profile.Read(path)
	if err != nil {
		return site, err
	}
	site.Profile, err = profile.Parse(path, text)
	site.job = pagedrain.Job{Profile: string(text), ProfilePath: path}
	return site, err
}

// A clientJob is a job for the root package's client, and the site that the client will make of it.
type clientJob struct {
	pagedrain.Job
	site profile.Profile
}

// clientJob returns the job for a site, or the mistake in the flags, so that none is left to be found after a long run.
func (v *visitFlags) clientJob(flags *pflag.FlagSet, site namedSite) (clientJob, error) {
	checked, err := v.job(flags, site.Profile)
	settings, job := v.settings(flags, site.Profile), site.job
	job.Mode, job.List, job.Details, job.AuthFile, job.Proxies = string(settings.Mode), settings.List, settings.Details, settings.Auth, settings.Proxies
	job.Delay = cmp.Or(checked.Delay, pagedrain.NoDelay)
	return clientJob{job, checked.Site}, err
}

func profilesOf(jobs []clientJob) (sites []profile.Profile) {
	for _, job := range jobs {
		sites = append(sites, job.site)
	}
	return sites
}

// runJobs runs the jobs one after the other, shows how each goes, and writes their profiles' outputs.
// Neither an output that cannot be written nor a busy site stops the other sites.
func (a *app) runJobs(ctx context.Context, sites *runner.Runner, jobs []clientJob) (reports []report.Report, outputErr error) {
	defer sites.StopBrowser() // writing the records may take long
	for _, job := range jobs {
		r, err := a.runJob(ctx, sites, job)
		if err != nil {
			return reports, err
		}
		reports = append(reports, r)
		outputErr = errors.Join(outputErr, a.showOutput(sites.WriteOutput(ctx, job.site)))
	}
	return reports, outputErr
}

func (a *app) runJob(ctx context.Context, sites *runner.Runner, job clientJob) (r report.Report, _ error) {
	display := a.display(job.site.Name, lookingAtPage)
	job.OnNote, job.OnProgress = display.note, func(p pagedrain.Progress) { display.progress(p); tuneGC(p) }
	result, err := (*pagedrain.Client)(sites).Run(ctx, job.Job)
	display.stop()
	switch {
	case errors.Is(err, pagedrain.ErrBusy):
		r, err = report.Aborted(job.site, err), nil
	case err == nil || errors.Is(err, pagedrain.ErrMissingRecords): // the summary and the exit status tell the verdict
		r, err = report.Convert[report.Report](result)
		r.DryRun = sites.Options().DryRun // the root package offers no dry run
	}
	if err == nil {
		display.summary(r)
	}
	return r, err
}

// showOutput tells how the writing of a profile's output file went, and returns its error.
func (a *app) showOutput(path string, warnings []string, err error) error {
	for _, warning := range warnings {
		a.warn(warning)
	}
	if err == nil && path != "" {
		a.remark("wrote " + path)
	}
	return err
}
