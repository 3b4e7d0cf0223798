// Package cost has no product code: it measures the sizes from which docs/cost.md works out the monthly bill.
package cost
