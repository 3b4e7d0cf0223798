package core

import "duegate/core/evidence"

// These are the parts of evidence that an ask and an observation are made of.
type (
	Run  = evidence.Run
	Job  = evidence.Job
	Step = evidence.Step
	Gate = evidence.Gate
)

// AnyBranch is [evidence.AnyBranch].
const AnyBranch = evidence.AnyBranch
