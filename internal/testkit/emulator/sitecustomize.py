"""Python loads this into moto_server, so that a request costs what it touches, as on DynamoDB, and not the whole table.

It is right for what duegate sends: no UpdateItem, which changes an item in place, and no query of an index.
"""

import base64
import copy
import json
from collections import defaultdict
from typing import Any

from moto.dynamodb.models.dynamo_type import DynamoType, Item
from moto.dynamodb.models.table import Table
from moto.dynamodb.responses import DynamoHandler

moto_query, moto_answer, moto_size = Table.query, DynamoHandler.query, DynamoType.size


def with_partitions(table: Any, partitions: dict[Any, Any]) -> Any:
    view = copy.copy(table)
    view.items = defaultdict(dict, partitions)
    return view


def snapshot(table: Any, _memo: object) -> Any:
    """moto copies every item, to be able to undo a transaction."""
    return with_partitions(table, {key: partition.copy() for key, partition in table.items.items()})


def query(table: Any, key: Any, *args: Any, **options: Any) -> Any:
    """moto goes through every partition."""
    return moto_query(with_partitions(table, {key: table.items.get(key, {})}), key, *args, **options)


def answer(handler: Any) -> str:
    """From 5.2, moto takes half a millisecond an item to turn a query's answer into JSON."""
    found = moto_answer(handler)
    return found if isinstance(found, str) else json.dumps(found.result, default=lambda binary: base64.b64encode(binary).decode())


def size(attribute: Any) -> int:
    """Before 5.2, moto counts a binary by its base64, and so refuses items that DynamoDB takes."""
    encoded = attribute.is_binary() and isinstance(attribute.value, str)
    return len(base64.b64decode(attribute.value)) if encoded else int(moto_size(attribute))


Item.__deepcopy__ = lambda item, _memo: item
Table.__deepcopy__, Table.query, DynamoHandler.query, DynamoType.size = snapshot, query, answer, size
