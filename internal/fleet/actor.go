package fleet

// Actor is who makes a control.
type Actor struct {
	// Name is a GitHub login, or says who ran a command on the store.
	Name string
}
