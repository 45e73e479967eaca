package hint

// These are the phrases of which advice is made where it names a flag or a command. Reports are stored with them, so a
// phrase whose form for the command line is changed is no longer reworded in earlier reports.

// Settings of the whole program. An assistant can only pass them on to whoever runs its server.
var (
	DB            = setting("--db", "Options.DB")
	Browser       = setting("--browser", "Options.Browser")
	NoSandbox     = setting("--no-sandbox", "Options.NoSandbox")
	Headed        = setting("--headed", "Options.Headed")
	UserAgent     = setting("--user-agent", "Options.UserAgent")
	LongerDelay   = phrase(wording{commandLine: "a longer --delay", inGo: "a longer Delay", assistant: "a longer delay, which the server's --delay sets"})
	SetDelay      = phrase(wording{commandLine: "pass --delay", inGo: "set Job.Delay to", assistant: "have the server started with --delay"})
	AnotherDB     = phrase(wording{commandLine: "another --db", inGo: "another database", pages: "another database", assistant: "another database"})
	DebuggingPort = phrase(wording{
		commandLine: "a Chrome with --remote-debugging-port",
		inGo:        "a Chrome with its remote debugging port open",
		assistant:   "a Chrome with its remote debugging port open",
	})
	Brew         = phrase(wording{commandLine: "brew install --cask google-chrome", inGo: "brew install google-chrome", assistant: "brew install --cask google-chrome"})
	AllowPrivate = phrase(wording{commandLine: "--allow-private", inGo: "a flag", assistant: "--allow-private"})
	Files        = setting("--files", "Job.FilesDir")
)

// Settings of one run.
var (
	ModeBrowser  = phrase(wording{commandLine: "--mode browser", inGo: `Job.Mode "browser"`, pages: "mode: browser", assistant: `mode "browser"`})
	ModeAPI      = phrase(wording{commandLine: "--mode api", inGo: `Job.Mode "api"`, pages: "mode: api", assistant: `mode "api"`})
	ModeHTTP     = phrase(wording{commandLine: "--mode http", inGo: `Job.Mode "http"`, pages: "mode: http", assistant: `mode "http"`})
	List         = phrase(wording{commandLine: "--list", inGo: "Job.List", pages: "card in the profile", assistant: "the argument list"})
	MaxPages     = phrase(wording{commandLine: "--max-pages", inGo: "Job.MaxPages", assistant: "max_pages"})
	MaxRecords   = phrase(wording{commandLine: "--max-records", inGo: "Job.MaxRecords", assistant: "max_records"})
	MaxTime      = phrase(wording{commandLine: "--max-time", inGo: "Job.MaxTime", assistant: "the time limit of"})
	IgnoreRobots = phrase(wording{
		commandLine: "say robots: ignore in a profile",
		inGo:        "say robots: ignore in a profile",
		assistant:   "only the user can do so, with a profile and the pagedrain command",
	})
	RunAgain = phrase(wording{
		commandLine: "run the same command again",
		inGo:        "make the same call again",
		pages:       "run the site again",
		assistant:   "make the same call again",
	})
)

// Picking a list.
var (
	SeeLists = phrase(wording{
		commandLine: "pagedrain inspect shows the page's lists",
		inGo:        "Client.Inspect shows the page's lists",
		assistant:   "inspect shows the page's lists",
	})
	PickList = phrase(wording{
		commandLine: "see the page's lists with pagedrain inspect, and pick with --list or card in a profile",
		inGo:        "see the page's lists with Client.Inspect, and pick with Job.List or card in a profile",
		pages:       "name the list that you want with card in the profile",
		assistant:   "see the page's lists with inspect, and pick with the argument list",
	})
	PickOfTwo = phrase(wording{
		commandLine: "see both with pagedrain inspect, and pick with --list 1, --list 2 or card in a profile",
		inGo:        "see both with Client.Inspect, and pick with Job.List or card in a profile",
		pages:       "name the one that you want with card in the profile",
		assistant:   "see both with inspect, and pick with the argument list",
	})
	SettleList = phrase(wording{
		commandLine: "see its rows with pagedrain inspect, and settle it with --list or card in a profile",
		inGo:        "see its rows with Client.Inspect, and settle it with Job.List or card in a profile",
		pages:       "check its records, and settle it with card in the profile",
		assistant:   "see its rows with inspect, and settle it with the argument list",
	})
	TakeLikelier = phrase(wording{
		commandLine: "take that with --rediscover, or keep this one with card in a profile",
		inGo:        "take that with Job.Rediscover, or keep this one with card in a profile",
		pages:       "name the one that you want with card in the profile",
		assistant:   "see both with inspect, and pick with the argument list",
	})
)

// Publishing what the gate has withheld.
var (
	PublishIt = phrase(wording{
		commandLine: "publish it with --force",
		inGo:        "publish it with Job.Force",
		pages:       "review the run and accept it",
		assistant:   "run it again with force",
	})
	PublishRun = phrase(wording{
		commandLine: "publish the run with --force",
		inGo:        "publish the run with Job.Force",
		pages:       "review the run and accept it",
		assistant:   "run it again with force",
	})
	PublishStaged = phrase(wording{
		commandLine: "publish it with pagedrain reprocess --force",
		inGo:        "run it again with Job.Force",
		pages:       "review the run and accept it",
		assistant:   "run it again with force",
	})
	ConfirmEmptied = phrase(wording{
		commandLine: "run once with --force",
		inGo:        "run once with Job.Force",
		pages:       "confirm that on the site's page",
		assistant:   "run once with force",
	})
	AddForce      = phrase(wording{commandLine: "add --force", inGo: "set Job.Force", pages: "accept the run", assistant: "run it again with force"})
	ReviewRejects = phrase(wording{
		commandLine: "see them with pagedrain export %s --rejects; fix the profile and use pagedrain reprocess, or add --force to publish the others",
		inGo:        "Report.RejectReasons counts them by their flaw; fix the profile, or set Job.Force to publish the others",
		pages:       "review the run to see them; then fix the profile, or accept the run to publish the others",
		assistant:   "the report's reasons count them by their flaw; correct card or fields, or run it again with force to publish the others",
	})
)

// Repairing a profile.
var (
	Heal = phrase(wording{
		commandLine: "mend the profile with pagedrain heal",
		inGo:        "mend the profile's selectors, as the command pagedrain heal does",
		pages:       "repair the profile from the site's page",
		assistant:   "correct card or fields",
	})
	HealSelectors = phrase(wording{
		commandLine: "pagedrain heal mends the profile's selectors",
		inGo:        "mend the profile's selectors, as the command pagedrain heal does",
		pages:       "repair the profile from the site's page",
		assistant:   "correct card or fields",
	})
	RediscoverOrHeal = phrase(wording{
		commandLine: "--rediscover finds its columns anew, and pagedrain heal mends a profile's selectors",
		inGo:        "Job.Rediscover finds its columns anew, and the command pagedrain heal mends a profile's selectors",
		pages:       "choose its columns anew in its profile",
		assistant:   "see its columns with inspect, and name them in fields",
	})
	DumpStep = phrase(wording{
		commandLine: "pagedrain status %s --dump FOLDER writes a screenshot of the page at that step",
		inGo:        "set Options.Headed to watch the steps",
		pages:       "the run's page has a screenshot of the page at that step",
		assistant:   "check that step against the page",
	})
)

// Logging in.
var (
	SaveLogin = phrase(wording{
		commandLine: "save one with pagedrain auth URL FILE and pass --auth FILE",
		inGo:        "set Job.AuthFile to a cookies.txt or to a file that the command pagedrain auth has saved",
		pages:       "save one with pagedrain auth URL FILE and name it with auth in the profile",
		assistant:   "ask the user to save one with pagedrain auth and to give it to the server",
	})
	LogInAgain = phrase(wording{
		commandLine: "log in again with pagedrain auth URL FILE",
		inGo:        "log in again, and save a new file for Job.AuthFile",
		assistant:   "ask the user to log in again with pagedrain auth",
	})
)

// Reading what is stored.
var (
	SeeStatus = phrase(wording{
		commandLine: "or stop it; pagedrain status shows it",
		inGo:        "or stop it",
		pages:       "or stop it",
		assistant:   "and then make the same call again",
	})
	GetRecords = phrase(wording{
		commandLine: "pagedrain export gets the records",
		inGo:        "Client.Records gets the records",
		assistant:   "the tool records gets them",
	})
	CompareTurnover = phrase(wording{
		commandLine: "compare them with pagedrain export --only new,gone",
		inGo:        "compare them with those of the run before",
		pages:       "compare the new records with those that are gone",
		assistant:   "compare them with those of the run before",
	})
	PickColumns = phrase(wording{
		commandLine: "pick the columns with pagedrain export --fields",
		inGo:        "name fewer fields in a profile",
		assistant:   "name fewer fields",
	})
	ExportedNames = phrase(wording{
		commandLine: "the names that an export without --fields shows",
		inGo:        "the names that Row.Columns shows",
		assistant:   "the names that the records have",
	})
)

func setting(flag, field string) string {
	return phrase(wording{commandLine: flag, inGo: field, assistant: "the server's " + flag})
}
