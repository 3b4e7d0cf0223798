//go:build integration

package server_test

import (
	"fmt"
	"testing"

	"duegate/internal/store"
	"duegate/internal/store/dynamo"
	"duegate/internal/testkit/emulator"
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
