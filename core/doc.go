// Package core holds duegate's rules, as pure functions of values and a given time. It does no I/O and reads no clock.
//
// A tick is one run of a workflow, which asks whether its costly job is due. A [Gate] says which jobs and steps are that
// work, and a scope is a part of the work with a cadence of its own. A clock is the state of one gate and scope, and a leg
// is one of the jobs of a run that match them. A real run is an attempt in which the work was spent, and the start of the
// newest one is the clock's anchor. A grant is a "run" answer, kept with the run that got it. A look is a read of the
// history that nobody has examined yet.
//
// A [Workflow] holds every clock of one workflow file. There are two things to do with it: apply an [Observation] of
// what GitHub showed, and decide an [Ask] through an [Inquiry]. Observations only accumulate, so they can be applied
// twice, late or in any order. Whatever is forgotten may cost a run, and never causes a skip.
package core
