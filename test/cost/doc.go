// Package cost holds only benchmarks: they measure the sizes from which docs/cost.md works out the monthly bill.
package cost
