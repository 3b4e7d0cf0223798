package simulation

// event is something that the tally counts.
type event string

type tally map[event]int

// Faults strike only during a world's storm.
const (
	tickLate       event = "tick late"
	tickDropped    event = "tick dropped"
	tickDoubled    event = "tick doubled"
	cronSilent     event = "cron silent for 100 days"
	webhookLost    event = "webhook lost"
	webhookTwice   event = "webhook repeated"
	webhookLate    event = "webhook late"
	runDeleted     event = "run deleted"
	redDeleted     event = "red run deleted"
	runNeverCloses event = "run never closes"
	githubBlip     event = "GitHub 502"
	githubRefusal  event = "GitHub 429"
	githubHang     event = "GitHub hangs"
	githubStale    event = "GitHub stale"
	listingBehind  event = "GitHub's listing far behind"
	githubOutage   event = "GitHub outage"
	youngToken     event = "GitHub does not know a new token"
	storeThrottles event = "store throttles a write"
	storeBlip      event = "store fails"
	storeOutage    event = "store outage"
	storeSlow      event = "store slow"
	storeFull      event = "store loses every write"
	writeLost      event = "write lost"
	landedFailed   event = "write landed, reported failure"
	landedConflict event = "write landed, reported conflict"
	crash          event = "crash"
)

// faults have the highest chance that a world may give each.
var faults = []struct {
	event
	most float64
}{
	{tickLate, .6}, {tickDropped, .15}, {tickDoubled, .2}, {cronSilent, .003},
	{webhookLost, 1}, {webhookTwice, .2}, {webhookLate, .4}, {runDeleted, .04}, {redDeleted, .3}, {runNeverCloses, .05},
	{githubBlip, .2}, {githubRefusal, .05}, {githubHang, .02}, {githubStale, .2}, {listingBehind, .05}, {githubOutage, .03},
	{storeBlip, .04}, {storeOutage, .02}, {storeSlow, .08}, {storeFull, .02}, {writeLost, .06},
	{landedFailed, .06}, {landedConflict, .06}, {crash, .05}, {youngToken, .3}, {storeThrottles, .3},
}

// The rest come about in storm and calm alike.
const (
	webhookReordered event = "webhook reordered"
	historyExpired   event = "history expired"
	stepsExpired     event = "steps expired"
	secondPage       event = "second page read"
	githubForbids    event = "GitHub 403"
	writeConflict    event = "write conflict"
	outOfTime        event = "out of time at the store"
	stampede         event = "ten ticks at once on a slow store"
	rerunAll         event = "re-run of all jobs"
	rerunFailed      event = "re-run of failed jobs"
	forkRun          event = "fork's run"
	pullRequest      event = "pull request"
	queuedMerge      event = "merge queue's run"
	pushed           event = "push"
	someLegs         event = "run of some legs"
	gateIgnored      event = "job ignores the gate"
	jobDeclines      event = "job skipped by its own if"
	noRunner         event = "job never had a runner"
	setUpHangs       event = "job hangs before its work"
	twinTick         event = "tick of a second cron"
	typo             event = "ask with a mistyped interval"
	otherWorkDone    event = "job did other work than the cron's"
	longBlindFailure event = "long failure with no step"
	redTicks         event = "tick turned itself red"
	cancelledTicks   event = "tick cancelled its run"
	peeked           event = "peek"
	clockTidied      event = "clock tidied away"
	clockEvicted     event = "clock dropped past a bound"

	asks           event = "asks"
	deliveries     event = "deliveries"
	skipsJudged    event = "skips judged"
	decisions      event = "decisions judged"
	decisionsTrue  event = "decisions that needed no exemption"
	redsReported   event = "answers that reported a red"
	mendsHeeded    event = "runs brought forward by a mend by hand"
	dailyTries     event = "backoffs with no failure interval"
	healthsTrue    event = "healths that needed no exemption"
	healthsJudged  event = "healths judged"
	crowdingJudged event = "crowded records judged"
	audited        event = "records audited"
)

var happenings = []event{
	webhookReordered, historyExpired, stepsExpired, secondPage, githubForbids, writeConflict, outOfTime, stampede, rerunAll, rerunFailed,
	forkRun, pullRequest, queuedMerge, pushed, someLegs, gateIgnored, jobDeclines, noRunner, peeked, clockTidied, clockEvicted,
	setUpHangs, twinTick, typo, longBlindFailure, mendsHeeded, dailyTries, crowdingJudged,
}

var judgements = []event{asks, deliveries, skipsJudged, decisions, decisionsTrue, redsReported, otherWorkDone, healthsJudged, healthsTrue, audited, redTicks, cancelledTicks}
