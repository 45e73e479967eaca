package drain

// An Ending is the word for the rule that ended a list. It says where the reading stopped; the verdict says whether
// records are missing. The words are promised to users, and docs/reference/verdicts.md explains them.
type Ending string

// The pass reached what looks like the list's end.
const (
	EndedLastPage   Ending = "last_page"   // the site says that there is no more, or offers no way on
	EndedEmpty      Ending = "empty"       // likewise, and the list has no records
	EndedTotal      Ending = "total"       // the site's total is reached, and what follows brings nothing new
	EndedNothingNew Ending = "nothing_new" // several batches in a row were empty or repeated
	EndedLoop       Ending = "loop"        // the way on leads back to a batch that was read
	EndedPastEnd    Ending = "past_end"    // the next batch failed as one past the end does
	EndedOtherList  Ending = "other_list"  // the next batch belongs to another list
)

// The pass could not go on.
const (
	EndedStuck Ending = "stuck" // the site claims more, and does not move on
	EndedError Ending = "error"
)

// The list was left before its end.
const (
	EndedLimit    Ending = "limit"     // a --max- flag, or maxPages
	EndedKnown    Ending = "known"     // stop_after_known
	EndedNextList Ending = "next_list" // a later list of the site starts at the next page
	EndedSplit    Ending = "split"     // the list is read in parts
)
