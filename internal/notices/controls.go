package notices

import (
	"context"
	"errors"
	"slices"

	"duegate/internal/logbook"
	"duegate/internal/notices/notice"
	"duegate/internal/records"
)

// controlNews reads the last day of the log, and the pauses. The survey has found the overrides.
func (s *Service) controlNews(ctx context.Context, to notice.Destination, found Findings, heard notice.Heard) (notice.News, error) {
	var recent []logbook.Entry
	for entry, err := range s.Log(ctx, records.WholeLog) {
		if err != nil {
			return notice.News{}, err
		}
		if s.Now().Sub(entry.At) > notice.ControlsFor {
			break
		}
		recent = append(recent, entry)
	}
	pauses, err := s.Pauses(ctx)
	if errors.Is(err, records.ErrUnreachable) { // The survey has reported any other fault.
		return notice.News{}, err
	}
	standing := slices.Clone(found.overrides)
	for _, pause := range pauses.Sorted() {
		standing = append(standing, logbook.OfPause(pause))
	}
	return notice.ControlNews(recent, standing, heard, to.Filters, s.Now()), nil
}
