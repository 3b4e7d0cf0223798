//go:build integration

package api_test

import (
	"fmt"
	"testing"

	"duegate/internal/emulator"
	"duegate/internal/store"
	"duegate/internal/store/dynamo"
)

func TestIntegrationScenariosOnDynamoDB(t *testing.T) {
	moto, tables := emulator.StartMoto(t), 0
	playScenarios(t, func(t *testing.T) store.Store {
		tables++
		db := dynamo.New(moto.Config, fmt.Sprint("scenario-", tables))
		must(db.CreateTable(t.Context()))
		return db
	})
}
