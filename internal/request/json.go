package request

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoded JSON can take forty times its size, so its shape is bounded first. The largest real request has about 5,000 values.
const (
	mostValues = 20_000
	mostDepth  = 16
)

// DecodeText returns a file's text as UTF-8, without its byte-order mark. UTF-16 must have one.
func DecodeText(raw []byte) ([]byte, error) {
	if len(raw) > 0 && raw[0] >= 0xEF {
		var err error
		if raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw); err != nil {
			return nil, err
		}
	}
	if !utf8.Valid(raw) || bytes.IndexByte(raw, 0) >= 0 {
		return nil, errors.New("the text is neither UTF-8 nor UTF-16 with a byte-order mark")
	}
	return raw, nil
}

// DecodeBody reads a JSON object. An empty body is {}.
func DecodeBody(body []byte) (Fields, error) {
	text, err := DecodeText(body)
	if err != nil {
		return nil, &Error{"body", err}
	}
	values, err := decodeValues(text)
	switch {
	case err != nil:
		return nil, &Error{"body", err}
	case len(values) == 0:
		return Fields{}, nil
	}
	object, ok := values[0].(map[string]any)
	if !ok || len(values) > 1 {
		return nil, &Error{"body", errors.New("must be one JSON object")}
	}
	return object, nil
}

func decodeValues(text []byte) ([]any, error) {
	if err := checkShape(text); err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var values []any
	for len(values) <= mostValues {
		var value any
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("not valid JSON: %w", err)
		}
		values = append(values, value)
	}
	return nil, fmt.Errorf("has over %d values", mostValues)
}

// checkShape counts brackets and commas outside strings, and names the top-level field in which they run over.
func checkShape(text []byte) error {
	var field []byte
	depth, values := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			start := i + 1
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			if depth == 1 && i < len(text) {
				field = text[start:i]
			}
		case '[', '{':
			depth++
			values++
		case ']', '}':
			depth--
		case ',':
			values++
		}
		if depth <= mostDepth && values <= mostValues {
			continue
		}
		err := fmt.Errorf("has over %d values, or is nested over %d deep", mostValues, mostDepth)
		if field != nil {
			err = fmt.Errorf("at %s, %w", quote(string(field)), err)
		}
		return err
	}
	return nil
}
