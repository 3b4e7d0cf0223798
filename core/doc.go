// Package core has the rules of a workflow's clocks, as pure functions of values and a given time. It does no I/O and reads no clock.
//
// A tick is one run of a workflow, which asks whether its costly job is due. A [Gate] says which jobs and steps are that
// work, and a scope is a part of the work with a cadence of its own. A clock is the state of one gate and scope, and a leg
// is one of the jobs of a run that match them. A real run is an attempt in which the work was spent, and the start of the
// newest one is the clock's anchor. A grant is a "run" answer, kept with the run that got it. A look is a read of the
// history that nobody has examined yet.
//
// A run counts if it does the cron's work, and an outcome is how one of its attempts ended. To hold is to keep work from
// running, as a live grant or a pause does. A reply is what one attempt was told, and a stretch is a row of like answers.
//
// A [Workflow] has every clock of one workflow file. There are two things to do with it: apply an [Observation] of
// what GitHub showed, and decide an [Ask] through an [Inquiry]. Either has [Effects], which are committed with it.
// Observations only accumulate, so they can be applied twice, late or in any order. Whatever is forgotten may cost a run,
// and never causes a skip.
//
// The packages below it are pure too: evidence reads jobs, release is the release gate, money has pools and books, start
// has the rules of starts, and cron a cron's times.
package core
