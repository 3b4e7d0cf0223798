//go:build integration

package forge

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

func (r *repo) variableJSON(name string) object {
	// The provider panics without the times.
	const stamp = "2026-01-01T00:00:00Z"
	return object{"name": name, "value": r.variables[name], "created_at": stamp, "updated_at": stamp}
}

func listVariables(r *repo, _ request) (int, any) {
	variables := []object{}
	for _, name := range slices.Sorted(maps.Keys(r.variables)) {
		variables = append(variables, r.variableJSON(name))
	}
	return http.StatusOK, object{"total_count": len(variables), "variables": variables}
}

func createVariable(r *repo, req request) (int, any) {
	name := strings.ToUpper(req.body.Name)
	switch {
	case r.variables[name] != "":
		return refuse(http.StatusConflict, "Already exists - Variable already exists")
	case req.body.Value == "":
		return refuse(http.StatusUnprocessableEntity, "Variable value cannot be empty.")
	}
	r.variables[name] = req.body.Value
	return http.StatusCreated, object{}
}

func useVariable(r *repo, req request) (int, any) {
	name := strings.ToUpper(req.PathValue("name"))
	switch {
	case r.variables[name] == "":
		return notFound()
	case req.Method == http.MethodGet:
		return http.StatusOK, r.variableJSON(name)
	case req.Method == http.MethodDelete:
		delete(r.variables, name)
	case req.body.Value == "":
		return refuse(http.StatusUnprocessableEntity, "Variable value cannot be empty.")
	default:
		r.variables[name] = req.body.Value
	}
	return http.StatusNoContent, nil
}
