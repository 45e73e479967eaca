package pagedrain

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/pagedrain/pagedrain/internal/profile"
	"github.com/pagedrain/pagedrain/internal/run/engine"
	"github.com/pagedrain/pagedrain/internal/run/report"
	"github.com/pagedrain/pagedrain/internal/run/runner"
	"github.com/pagedrain/pagedrain/internal/scrape/source"
)

// A Job is a site, and how to read it. [URL] and [Profile] make one. Its other fields are optional, and those that are
// set outrank the profile. [Client.Inspect] ignores those from OnProgress on. A job is a plain value, and can be used
// any number of times.
type Job struct {
	// URL is the address of a list, for a job without a profile.
	URL string
	// Profile is the YAML of a profile. Each ${NAME} in it is taken from the environment, and it can name files to read
	// and write, so it must come from someone whom you trust.
	Profile string
	// ProfilePath is the profile's file, which is read if Profile is empty. A profile without a name is named after its
	// file, and its auth is looked for in the file's folder.
	ProfilePath string

	Mode    string // "auto", "http", "api" or "browser"
	List    int    // which of [Survey.Lists] to take, by its Number; 0 for the likeliest
	Details bool   // also read each record's own page, with no selectors

	AuthFile string        // a login: a cookies.txt, a cookie extension's JSON, or the file of the command pagedrain auth
	Proxies  []string      // addresses of http, https or socks5 proxies, used in turn, one for each list
	Delay    time.Duration // outranks the profile's delay and [Options.Delay]; see [NoDelay]

	// OnNote, if set, is told what is being tried on the list at an address, in a sentence that suits a log.
	OnNote func(address, text string)

	// OnProgress, if set, is called after each batch, and each second of a long wait. OnProgress and OnNote are called
	// from other goroutines, one call at a time, and the run waits for them.
	OnProgress func(Progress)

	Concurrency int // how many of the site's requests may be under way at once; 0 means 1

	// These limits end a run as [Capped], and publish what it has read. 0 means no limit.
	MaxPages   int
	MaxRecords int
	MaxTime    time.Duration

	FilesDir  string // the folder to download the fields of type file to
	SkipFiles bool   // download none, even if the profile names a folder

	Restart    bool // drop an interrupted run, and start anew
	Rediscover bool // start anew, and look at the page again in place of reading it as earlier runs did
	Force      bool // publish a run that would be [Withheld]
}

// URL returns the job for the list at an address. The site is named after the address.
func URL(address string) Job { return Job{URL: address} }

// Profile returns the job for a profile's YAML, which can name the list's card, its fields, a login, an output file,
// alerts and more. Any mistakes in it are the error of the call that is given the job. A profile without a name is
// named after its first address.
func Profile[Text ~string | ~[]byte](yaml Text) Job { return Job{Profile: string(yaml)} }

// input returns the job's texts, which an error may repeat.
func (j *Job) input() []string {
	return []string{j.URL, j.Profile, j.ProfilePath, j.Mode, j.AuthFile, j.FilesDir}
}

// site returns the job's site. If it reads the profile's file, it keeps the text in the job.
func (j *Job) site() (profile.Profile, error) {
	hasProfile := j.Profile != "" || j.ProfilePath != ""
	switch {
	case j.URL != "" && hasProfile:
		return profile.Profile{}, errors.New("the job has both a URL and a profile; put the address into the profile, as its url")
	case j.URL != "":
		return profile.LoadAddress(j.URL)
	case !hasProfile:
		return profile.Profile{}, errors.New("the job has neither a URL nor a profile")
	case j.Profile == "":
		if _, err := os.Stat(j.ProfilePath); err != nil { // or Read would offer an address in its place
			return profile.Profile{}, fmt.Errorf("reading the profile: %w", err)
		}
		text, err := profile.Read(j.ProfilePath)
		if err != nil {
			return profile.Profile{}, err
		}
		j.Profile = string(text)
	}
	return profile.Parse(j.ProfilePath, []byte(j.Profile))
}

// forEngine checks the job, and fills in what it leaves to the profile and to the client's options.
func (j *Job) forEngine(options runner.Options) (engine.Job, error) {
	if min(j.List, j.Concurrency, j.MaxPages, j.MaxRecords) < 0 || j.MaxTime < 0 {
		return engine.Job{}, errors.New("a job's List, Concurrency, MaxPages, MaxRecords and MaxTime cannot be negative")
	}
	site, err := j.site()
	if err != nil {
		return engine.Job{}, err
	}
	settings := runner.Settings{
		Mode: source.Mode(j.Mode), List: j.List, Details: j.Details, Auth: j.AuthFile, Files: j.FilesDir, Proxies: j.Proxies, UserAgent: options.Chrome.UserAgent,
	}
	if j.Delay != 0 || site.Delay == nil {
		settings.Delay = new(max(cmp.Or(j.Delay, options.Delay), 0))
	}
	job, err := settings.Job(site)
	if j.SkipFiles {
		job.Site.Files = ""
	}
	job.Concurrency, job.MaxPages, job.MaxRecords, job.MaxTime = j.Concurrency, j.MaxPages, j.MaxRecords, j.MaxTime
	job.Restart, job.Rediscover, job.Force = j.Restart || j.Rediscover, j.Rediscover, j.Force
	job.OnNote = j.OnNote
	if j.OnProgress != nil {
		job.OnProgress = func(p report.Progress) { j.OnProgress(progressOf(p)) }
	}
	return job, err
}
