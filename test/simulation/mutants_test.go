package simulation

var mutants = []mutant{
	// Which jobs, and which runs.
	{"a fork counts", "core/evidence/gate.go", "return «!run.Fork» && g.Covers", "true", ""},
	{"a list leaves nothing out", "core/evidence/gate.go", "if «leavesOut» {", "false", ""},
	{
		"only a list's last pattern counts", "core/evidence/gate.go",
		"if «matches(pattern)» {", "matches(pattern) && strings.HasSuffix(patterns, pattern)", "",
	},
	{"a step is no pattern", "core/evidence/gate.go", "return «glob(pattern, stepName)»", "pattern == stepName", ""},
	{"a caller keeps its matrix values", "core/evidence/names.go", "forms := «formsOf(s[0])»", "formsOf(s[0])[:1]", ""},
	{"a carried job takes the re-run's date", "core/evidence/history.go", "!j.StartedAt.Before(r.StartedAt)", "true", ""},
	{"a run counts for what it was refused", "core/weigh.go", "case «acted == toldToSkip»:", "false", ""},
	{
		"a loop with no grant counts", "core/weigh.go",
		"case «x.loop || x.gate.Loops && !x.note.asked() && list.Every(x.jobs, evidence.Work.Unmarked)»:", "false", "",
	},
	{
		"a job that may be the asker counts", "core/weigh.go",
		"case «!x.gate.trustsJobsAlone(c)»:", "false", "one job for,named step false,spare step false",
	},
	{"a doubtful job counts", "core/weigh.go", "case «!w.Doubtful»:", "true", ""},
	{
		"a long doubtful job counts after the first ask", "core/weigh.go",
		"time.Minute || «stampOf(w.Anchor) >= min(c.FirstAsked, cmp.Or(x.workflow.DroppedSince, c.FirstAsked))»", "false", "",
	},
	{
		"a job whose steps have expired is in no doubt", "core/evidence/history.go",
		"j.HadRunner && len(j.Steps) == 0", "false", "named step false,the step is skipped,steps kept 192h,write lost,webhook lost",
	},
	{"a re-run whose answer was lost acts on the old grant", "core/weigh.go", "(selfAsking || w.MayHaveAsked)", "false", ""},
	{"a re-run of failed jobs loses its grant", "core/weigh.go", "!x.carriesAsker(grant, w.Attempt)", "true", ""},

	// Whose work it is.
	{"every event is gated", "internal/request/events.go", "if «ask.EventsDefaulted && ask.Policy.NamesJob» {", "false", ""},
	{"a dispatch that is named is not gated", "internal/request/events.go", "bypass == nil && «!slices.Contains(gated, dispatch)»", "true", ""},
	{"counted events are not counted", "internal/request/events.go", "ask.Bypassing.Without(counted...)", "ask.Bypassing", ""},
	{"other work moves the clock", "core/track.go", "if «!t.counts(o)» {", "false", ""},
	{"a grant for other work counts", "core/grant.go", "if «list.Every(c.Grants, grant.counts)» {", "true", ""},

	// Results and failures.
	{"a red is not reported", "core/answer.go", "case «result.failed()»:", "false", ""},
	{"a half-seen run is green", "core/outcome.go", "return o.anchors() && !o.failed() && «!o.Open»", "true", "3 legs"},
	{"a skip does not look for the end of its run", "core/reading.go", "\"\", «q.endUnseen(e.clock, at)»:", "false", "3 legs,failures 0.5,webhook lost"},
	{"a long failure with no step is paid for again", "core/evidence/work.go", "w.Lasted >= longestSetUp", "false", "named step false"},
	{"a long wait for no runner is spent", "core/evidence/work.go", "w.Failed() && «w.hadRunner» &&", "true", "named step false,failures 0.5"},
	{"a job that dies in set-up is tried on every tick", "internal/request/ask.go", "case «wait == none && namesJob»:", "false", "dies in set-up"},
	{"a mend by hand brings nothing forward", "core/cadence.go", "at.mend(); «at.mended.Spent»", "false", "failures 0.5"},
	{"a push mends", "core/track.go", "if «event != evidence.ByHand» ||", "false", "failures 0.5"},
	{"a run by hand before the red mends", "core/track.go", "began > red.At", "true", "failures 0.5"},

	// How a skip ends.
	{"a skip never repeats a red", "internal/action/skip.go", `g.OnSkip == "repeat" && «len(g.Reds) > 0»`, "false", "on-skip repeat,failures 0.5"},
	{"a tick that turned itself red has failed", "core/evidence/colour.go", "«w.onlyPostFailed» && heldBack", "false", "one job for,named step true,on-skip repeat,failures 0.5,write lost"},
	{"a tick that cancelled itself has failed", "core/evidence/colour.go", "«waited» && !slices", "false", "on-skip cancel,write lost"},

	// Partial runs.
	{"no run is partial", "core/track.go", "o.Legs < t.yardstick(o).Legs", "false", "3 legs,alike [push"},
	{"a scheduled run can be partial", "core/track.go", "return «!o.Scheduled» && !o.legsUnknown()", "true", ""},
	{"no look seeks a yardstick", "core/reading.go", "case «in.seeking» && q.workflow.scheduled(", "false", "3 legs,pushes 0.25,webhook lost:1,alike [push"},
	{"a partial run has a say in retries and idleness", "core/outcome.go", "return «!o.partial || o.failed()»", "true", "3 legs,alike [push,idle_interval,pushes 0.25"},

	// The decision.
	{"no slack", "core/policy.go", "start.Add(«interval - slack»)", "interval", ""},
	{"slack ends at 12 hours", "core/policy.go", "max(halfDay, interval/4)", "halfDay", ""},
	{"twin crons have little slack", "core/policy.go", "if «gap <= interval» {", "false", "tick:0 0 * * *,interval:1440m,tick late"},
	{"a mistyped interval is a week", "core/inquiry.go", "if «recalled != nil» {", "false", "is mistyped"},
	{"a pull request's bypass is stored", "core/ask.go", "case «a.Bypasses()» && (a.fromPullRequest()", "false", ""},
	{"a peek is stored", "core/ask.go", "case «a.Peek»:", "false", "TestExtraPeeks"},
	{"failures never back off", "core/cadence.go", "if «p.Backoff != nil» {", "false", ""},
	{"one failure too few backs off", "core/cadence.go", "max(p.Backoff.Limit, 1)", "max(p.Backoff.Limit-1, 1)", ""},
	{
		"a lost webhook may hide the success that ends a backoff", "core/reading.go",
		"return «at.skip == BackingOff»", "false", "failure_limit,failures 0.5,webhook lost,alike [push",
	},
	{
		"a lost webhook may hide a failure", "core/reading.go",
		"case «q.ask.Policy.Retry != nil»:\n\t\treturn true //", "false", "retry_interval,named step true,failures 0.5,webhook lost,alike [push,pushes 0.25",
	},
	{"the deferred lose their places", "core/line.go", "case «e.clock.Ticket != 0»:", "false", "TestTheKthInLine"},

	// Grants, the brake and pools.
	{"a grant holds nobody back", "core/flight.go", "case «q.live(g)»:", "false", ""},
	{"a grant outlives its run", "core/grant.go", "return «!g.over()» && (age", "true", ""},
	{"a run that never closes holds the gate", "core/examine.go", "!x.neverCloses(*grant, own)", "true", ""},
	{"a queued job holds nobody back", "core/flight.go", "case «!w.Pending» ||", "!w.Running", ""},
	{"no brake", "core/decide.go", "q.now.Before(e.brake.until)", "false", ""},
	{"a skipped call trips the brake", "core/examine.go", "slices.Concat(x.jobs, «x.skippedCalls(c)»), sofar", "nil", ""},
	{
		"a job that had no runner trips the brake", "core/brake.go",
		"!w.Skipped() && «!w.NeverRan»", "true", "named step false,1 legs,failures 0.5",
	},
	{"a stale branch is not braked", "core/ask.go", "a.Gate.Covers(a.Branch) || «a.trigger() == evidence.Schedule»", "false", "branch:trunk"},
	{
		"a re-run is refused by its own charge", "core/asker.go",
		"g == nil || «!e.open» ||", "true", "pool:,re-runs 0.25,webhook lost,its own if",
	},

	// Looking.
	{"a run needs no look", "core/inquiry.go", "case «q.look == nil» && slices", "false", ""},
	{"a listing that is far behind is believed", "core/look.go", "l.stale = «q.ask.Attested»", "false", ""},
	{"a look goes on after a 429", "core/read.go", "f.Kind >= FaultRateLimited", "f.Kind > FaultRateLimited", ""},
	{"a look reads refused runs", "core/refusals.go", "if «c.askedBy(note.ID)» {", "false", ""},
	{
		"a look passes over a lost grant beside a refusal", "core/reading.go",
		"note.refusedEverything(run) && «run.Finished() && !run.Long()»", "true", "a decide and,write lost,webhook lost",
	},
	{"short runs are read with the long", "core/plan.go", "case «run.Long() || !run.Finished()» ||", "true", "TestALongRun"},

	// A slow or faulty store.
	{"a conflict is taken for success", "internal/records/db.go", "conflicts == mostConflicts", "true", ""},
	{
		"the answer from before a conflict is given", "internal/gate/decide.go",
		"return «errors.Is(unstored, errOvertaken) || errors.Is(unstored, store.ErrConflict)» ||", "false", "store slow",
	},
	{"a slow store lets a run past its pool", "internal/gate/decide.go", "(«d.charges» || d.busy) && outOfTime", "false", "pool:,store slow:0.08,GitHub hangs:0.02"},
	{"a young token is not waited for", "internal/history/young.go", "ok && «failure.YoungToken»", "!failure.YoungToken && false", "new token"},
	{"a holder is refused although that cannot be stored", "core/decide.go", "if «e.hasGrant && !e.code.runs()» {", "false", "TestAHolder"},

	// Bounds.
	{"a dropped note is no refusal", "core/note.go", "if «g.Forgotten.contains(run)» {", "false", "Notes:4,ignores the gate"},
	{"clocks expire early", "core/expiry.go", "times.Latest(«c.LastAsked».time().Add(max(", "c.FirstAsked", ""},
	{"outcomes pile up", "core/trim.go", "if «len(c.Outcomes) > d.history» {", "false", ""},
	{"candidates that are gone stay", "core/bounds.go", "len(fields) > bounds.TidyBytes", "false", "TidyBytes:200"},
	{"a live candidate is tidied away", "core/bounds.go", "!slices.ContainsFunc(w.Ticks, askedBy)", "true", "TidyBytes:200,select"},
	{
		"a clock that is not due is tidied away", "core/bounds.go",
		"!askedBy(w.LastRun) && «w.dueAnyway(c, now)»", "true", "TidyBytes:200,select",
	},
	{
		"a scheduled gate goes before one that is not", "core/bounds.go",
		"if «!w.Gates[i].anyClock(func(c *clock) bool { return c.LastScheduled != 0 })» {", "false", "Gates:2,branch: ",
	},
	{"clocks are dropped with no warning", "internal/gate/decide.go", "tx.Evicted > 0", "false", "Gates:1,branch: "},

	// Health.
	{"a job that ignores the gate reads ok", "core/health.go", "case «c.ignored()»:", "false", "ignores the gate,named step true"},
	{"a job that obeys again stays miswired", "core/refusals.go", "r.IgnoredBy < r.LastRefused", "false", "ignores the gate,named step true"},
	{"a listing that is always refused reads ok", "core/health.go", "c.DeniedLooks >= deniedTooOften", "false", "GitHub refuses"},
	{"fruitless grants read ok", "core/health.go", "len(last) == 2 && «list.Every(last, fruitless)»", "false", "job:adit"},
	{"a job that is switched off reads ok", "core/health.go", "len(last) == 0 || «!k.late(since, k.interval)»", "true", "its own if"},
	{"a declined grant counts as a wait", "core/health.go", "if «g.Skipped» {", "false", "its own if"},
	{"paused time counts as a wait", "core/health.go", "k.now.Sub(since)-«k.clock.pausedSince(since)»", "0", ""},
	{"a crowded record reads ok", "core/health.go", "if «!k.crowded» {", "true", "Gates:1,branch: "},
	{"nothing is overdue", "core/health.go", "!k.late(since, 0)", "true", "pool:,select,limit:1,failures 0.02"},
	{"a dead weekly cron is told late", "core/policy.go", "min(gap+Day, 2*Day)", "gap + Day", ""},
	{"a new line is overdue at once", "core/health.go", "|| «k.awaitsFirstTurn()» &&", "false", "select,limit:1"},
	{"a candidate that is gone is silent", "core/health.go", "if «k.stillAsksAboutOthers()» {", "false", ""},
	{
		"a pause hides the health beneath it", "core/status.go",
		"\treturn «s»\n}", "func() Status { s := s; s.UnderlyingHealth = s.Health; return s }()", "",
	},

	// Controls.
	{"a request is not heeded", "core/cadence.go", "at.requested = «c.requestOpen(p)»;", "false", "with controls"},
	{"an older grant meets a request", "core/control.go", "return «g.ForRequest» && c.track", "true", "with controls"},
	{"an override never ends", "core/control.go", "o.Until.IsZero() || «o.Until.After(now)»", "true", "with controls"},
	{"a pause goes by the name", "core/pause.go", "if «p.RepositoryID != 0 && other.RepositoryID != 0» {", "false", "with controls"},
	{"a workflow's pause holds the others", "core/pause.go", `p.Workflow == "" || «p.Workflow == place.Workflow»`, "true", "with controls"},

	// Notices.
	{"nobody is reminded", "internal/notices/notice/rules.go", "now.Sub(mark.At) >= RemindAfter", "false", "with notices"},
	{"every sweep tells", "internal/notices/notice/rules.go", "(«c.Health != mark.Health» ||", "true", "with notices"},
	{"no recovery is told", "internal/notices/notice/rules.go", "!wanted && «ended(mark.Health, c)»", "false", "with notices"},
	{"one success ends a failure", "internal/notices/notice/rules.go", "&& «!mayRelapse»", "true", "with notices"},
	{"a recovery is trusted at once", "core/health.go", "k.now.Sub(results[0].At.time()) < settledAfter", "false", ""},
	{"a retirement is told again", "internal/notices/notice/rules.go", "core.HealthRetired && «mark.Health == c.Health»:", "false", "with notices"},
	{"candidates that come and go are told", "internal/notices/notice/rules.go", "&& «!c.Unmissed»", "true", "with notices,select"},
	{"two sweeps both send", "internal/notices/courier.go", "left > 0 && left < 2*longestWait", "false", "with notices"},
	{"a batch in doubt gets a new id", "internal/notices/sending.go", "; «c.to.Style == notice.Batches» {", "false", "with notices"},
	{"a long rate limit is forgotten", "internal/notices/sending.go", "; «refusal.Wait > 0» {", "false", "with notices"},
	{"a throttle ends a sweep", "internal/notices/courier.go", "; «errors.Is(err, store.ErrBusy)» {", "false", "with notices,store throttles"},

	// Money.
	{"a carried job is paid again", "core/costs.go", "w.Attempt == number && «!x.copied(w)» })", "true", "money,re-runs 0.25"},
	{"a repeated webhook counts twice", "core/money/entry.go", "last >= 0 && «compare(all[last], item) == 0»", "false", "money"},
	{"a report leaves the estimate", "core/money/entry.go", "case «reported[claim.Scope]», claim.Work == 0:", "false", "money,reporting 0.9"},
	{"work that was refused is free", "core/costs.go", "w.evidence() || «x.workedAnyway(c, w)» ||", "false", "money,ignores the gate,named step true"},
	{"work with no grant is free", "core/costs.go", "!grant.covers(number) && «gated» {", "false", "money,pushes 0.25,shortcut true,named step true"},

	// Budgets, and the line.
	{"a pool allows one more", "core/money/line.go", "max(«u.Limit-u.Used», 0)", "u.Limit-u.Used+1", "pool:"},
	{"a run need not fit the budget", "core/money/line.go", "r.left > 0 && «needs <= r.left»", "true", "budgeted true"},
	{"a reservation never lapses", "core/money/journal.go", "if «e.ReservedUntil <= now.Unix()» || crowded", "false", "budgeted true"},
	{"a job reserves less than it last cost", "core/budget.go", "max(cost, «c.lastOutside()»)", "0", "budgeted true,reporting 0.9"},
	{"an unknown cost is free", "core/budget.go", "max(«budget/10», c.LastRunner", "0", "budgeted true,cost 0"},
	{"one report frees the reservation", "core/money/draw.go", "case «e.ReservedUntil != 0»:", "e.ReservedUntil != 0 && len(e.Reports) == 0", "budgeted true,reporting 0.9"},
	{"unpriced minutes are free", "core/money/draw.go", "case «runners.UnpricedMinutes > 0» &&", "false", "budgeted true,cost 0,0 false true"},
	{"a cost that is learnt next month is free", "core/money/pool.go", "m.At.Add(slowRequest).After(u.opened())", "false", "budgeted true"},
	{"a strict budget fails open", "core/decide.go", "case «q.ask.PoolRules.Strict» &&", "false", "budgeted true,strict true,write lost"},
	{"no room is set aside", "core/money/line.go", "if «w.WaiterID == before» {", "true", "TestAContested"},
	{"the last to come is served first", "core/money/line.go", "a.Since.Compare(b.Since)", "b.Since.Compare(a.Since)", "TestAContested"},
	{"a job that has gone keeps its place", "internal/records/pools.go", "if «!until.After(now)» {", "false", "pool:,select"},
	{"a budget's refusal is not told", "internal/notices/notice/budget.go", "pool.Refusing()", "false", "with notices,budgeted true"},

	// Savings.
	{"withheld time is saved", "core/ticks.go", "code == Idle, «code == BackingOff»:", "code != InFlight", "money"},
	{"a job that ignores the gate saves", "core/money/saving.go", "max(«ran.Tries», cover.Grants-ran.Declines)", "0", "money,ignores the gate,named step true"},
	{"a declined run is not withheld", "core/money/saving.go", "float64(cover.Withheld+«ran.Declined»)/period", "0", "money,its own if"},
	{"a run by hand prices the saving", "core/costs.go", "Scheduled: «x.workflow.scheduled(x.run, x.note)»", "true", "money,reporting 0.9"},
	{"the workflow's baseline is ignored", "core/money/saving.go", "time.Duration(s.Tally.Baseline)*time.Second", "0", "money"},

	// Starts.
	{"a start does not wait for room", "core/starts.go", "d.scope), «d.needs(*pool)»)", "0", "TestStarts"},
	{"a dispatch in doubt is sent again and again", "core/start/claim.go", "s.Pending.Sends >= mostSends", "false", "TestStarts"},
	{"a refused start is tried at every time", "core/start/start.go", "if «s.Refusal != \"\"» {", "false", "TestStarts"},
	{"no time is left out", "core/start/start.go", "if «s.InQuestion()» {", "true", "TestStarts"},
	{"a claim that was not stored is sent", "internal/timer/visit.go", "«err != nil» || v.claim == nil", "false", "TestStarts"},

	// Releases.
	{"verify passes over a failed read", "core/release/measure.go", "case «fact.Fault != nil»:", "false", "TestVerifyNeverPasses"},
	{
		"a job that timed out is no red", "core/release/judge.go",
		"w.CutShort && !superseded", "false", "a gate job,named step false,the job is skipped,failures 0.5",
	},
	{
		"an unfinished run hides its red", "core/release/judge.go",
		"red := «w.Failed() && w.Conclusion != evidence.Cancelled»", "false", "a gate job,named step true,failures 0.5,never closes",
	},
	{
		"a deleted run hides its red", "core/release/measure.go",
		"range «m.recordedReds()»", "nil", "a gate job,named step true,failures 0.5,red run deleted",
	},
	{
		"one green leg passes", "core/release/measure.go",
		"evidence.LegsOf(latestToRun(jobs)) >= whole", "true", "a gate job,3 legs,named step true,pushes 0.25",
	},
	{
		"a merge queue's run is of no branch", "core/release/judge.go",
		"if «run.Event == evidence.MergeGroup» {", "false", "a gate job,named step true,failures 0.5",
	},
}
