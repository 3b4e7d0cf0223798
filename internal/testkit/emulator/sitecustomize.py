"""Python loads this into moto_server, to spare it work that DynamoDB does not do. No answer changes."""

import base64
import json
from typing import Any

from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.responses import DynamoHandler

slow_query = DynamoHandler.query


def share(self: object, _memo: object) -> object:
    """moto copies the whole table for a transaction. Only UpdateItem changes an item in place, and duegate sends none."""
    return self


def query(self: Any) -> str:
    """From 5.2, moto takes half a millisecond an item to turn an answer into JSON."""
    answer = slow_query(self)
    return answer if isinstance(answer, str) else json.dumps(answer.result, default=lambda binary: base64.b64encode(binary).decode())


DynamoType.__deepcopy__ = Item.__deepcopy__ = share
DynamoHandler.query = query
