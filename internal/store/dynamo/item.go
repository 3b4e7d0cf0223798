package dynamo

import (
	"cmp"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"duegate/internal/store"
)

const (
	attrPartition = "pk"
	attrName      = "sk"
	attrVersion   = "version"
	attrFormat    = "format"
	attrBody      = "body"
	attrExpiresAt = "expires_at"
)

// lostVersion stands for a version that is missing, empty or not text. With none, the item would read as absent.
const lostVersion = "lost"

type item = map[string]types.AttributeValue

func keyItem(key store.Key) item {
	return item{attrPartition: text(key.Partition), attrName: text(key.Name)}
}

func encode(document store.Document, version string) item {
	encoded := keyItem(document.Key)
	encoded[attrVersion] = text(version)
	encoded[attrFormat] = number(int64(document.Format))
	if len(document.Body) > 0 {
		encoded[attrBody] = &types.AttributeValueMemberB{Value: document.Body}
	}
	if seconds := store.ExpirySeconds(document.ExpiresAt); seconds != 0 {
		encoded[attrExpiresAt] = number(seconds)
	}
	return encoded
}

// decode leaves out the body of an item that lacks a version or a format, as after an edit by hand. That makes it a
// damaged record, which is named and can be removed. An error would hide the rest of a listing.
func decode(encoded item) store.Document {
	document := store.Document{
		Key:       store.Key{Partition: textOf(encoded[attrPartition]), Name: textOf(encoded[attrName])},
		Version:   cmp.Or(textOf(encoded[attrVersion]), lostVersion),
		Format:    int(numberOf(encoded[attrFormat])),
		ExpiresAt: store.ExpiryTime(numberOf(encoded[attrExpiresAt])),
	}
	if body, ok := encoded[attrBody].(*types.AttributeValueMemberB); ok && document.Version != lostVersion && document.Format > 0 {
		document.Body = body.Value
	}
	return document
}

func text(value string) types.AttributeValue { return &types.AttributeValueMemberS{Value: value} }

func number(value int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(value, 10)}
}

func textOf(attribute types.AttributeValue) string {
	if member, ok := attribute.(*types.AttributeValueMemberS); ok {
		return member.Value
	}
	return ""
}

// numberOf is 0 for anything but a whole number.
func numberOf(attribute types.AttributeValue) int64 {
	member, ok := attribute.(*types.AttributeValueMemberN)
	if !ok {
		return 0
	}
	value, _ := strconv.ParseInt(member.Value, 10, 64)
	return value
}
