"""A client on the stock NATS library. Run it to level a story and a draft, or with the paths of files."""

import asyncio
import json
import os
import sys
import uuid
from pathlib import Path
from typing import Any

import nats
from nats.aio.msg import Msg
from nats.js import api, errors

Json = dict[str, Any]


class Levels:
    """Levels a tenant's documents. Share one among all the tasks of a process."""

    def __init__(self, connection: nats.NATS, tenant: str) -> None:
        self.connection, self.js, self.tenant = connection, connection.jetstream(timeout=30), tenant
        self.waiting: dict[str, asyncio.Future[bytes]] = {}

    @classmethod
    async def connect(cls, url: str, tenant: str) -> "Levels":
        levels = cls(await nats.connect(url, inbox_prefix=f"_INBOX.{tenant}", max_reconnect_attempts=-1), tenant)
        # A consumer of its own sees each new result of the tenant, and takes none away from other processes.
        await levels.js.subscribe(
            f"readlevel.results.{tenant}",
            stream="READLEVEL_RESULTS",
            config=api.ConsumerConfig(name=uuid.uuid4().hex),
            deliver_policy=api.DeliverPolicy.NEW,
            ordered_consumer=True,
            cb=levels._receive,
        )
        return levels

    async def _receive(self, message: Msg) -> None:
        answer = self.waiting.get((message.headers or {}).get("readlevel-in-reply-to", ""))
        if answer and not answer.done():
            answer.set_result(message.data)

    async def score(self, document: Json, file: bytes | None = None, timeout: float = 600) -> Json:
        """Returns the result of a document, whose text may be a file. A refused one has "error"."""
        message_id = f"{self.tenant}.{uuid.uuid4()}"
        answer = self.waiting[message_id] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(timeout):
                await self._publish(await self._message(document, file), message_id)
                result: Json = json.loads(await answer)
                if "object" in result:  # The whole of it was too large for a message.
                    bucket = await self.js.object_store(f"readlevel-{self.tenant}")
                    result = json.loads((await bucket.get(result["object"])).data or b"")
                return result
        finally:
            del self.waiting[message_id]

    async def _message(self, document: Json, file: bytes | None) -> bytes:
        """Encodes a document. A file, or a text too large for a message, goes into the tenant's bucket."""
        body = json.dumps(document, ensure_ascii=False).encode()
        if file is None and len(body) < self.connection.max_payload - 1024:  # Headers count too.
            return body
        # Workers remove an entry with such a name when it is no longer needed.
        pointer, meta = {**document, "object": f"readlevel/documents/{uuid.uuid4()}"}, api.ObjectMeta()
        if file is None and "sentences" in pointer:
            file = json.dumps(pointer.pop("sentences"), ensure_ascii=False).encode()
            meta.headers = {"Content-Type": ["application/json"]}
        elif file is None:
            file = pointer.pop("text").encode()
        await self.connection.request(f"readlevel.buckets.{self.tenant}", str(len(file)).encode(), timeout=30)
        bucket = await self.js.object_store(f"readlevel-{self.tenant}")
        await bucket.put(pointer["object"], file, meta)
        return json.dumps(pointer).encode()

    async def _publish(self, body: bytes, message_id: str) -> None:
        """Waits out the tenant's cap and outages. The id keeps a repeat from being stored twice."""
        while True:
            try:
                await self.js.publish(f"readlevel.documents.{self.tenant}", body, headers={"Nats-Msg-Id": message_id})
                return
            except (errors.ServiceUnavailableError, nats.errors.TimeoutError):
                await asyncio.sleep(1)

    async def draft(self, document: Json) -> Json:
        """Returns the result of a text that is being edited, ahead of documents."""
        reply = await self.connection.request(
            f"readlevel.drafts.{self.tenant}", json.dumps(document).encode(), timeout=35
        )
        result: Json = json.loads(reply.data)
        return result


def show(result: Json) -> None:
    if "error" in result:
        print(f"{result['id']}: {result['error']['message']}")
    else:
        print(f"{result['id']}: level {result['level']}, typically {result['typical_level']}")


async def main(paths: list[str]) -> None:
    levels = await Levels.connect(os.environ.get("READLEVEL_NATS_URL", "nats://127.0.0.1:4222"), "acme")
    for path in paths:
        show(await levels.score({"id": path}, Path(path).read_bytes()))
    if not paths:
        text = "نام الطفل في سريره. طلع القمر فوق الجبل."
        show(await levels.score({"id": "story-17", "text": text}))
        # Offsets count code points, as Python does.
        for sentence in (await levels.draft({"id": "story-17", "revision": 1, "text": text}))["sentences"]:
            print(sentence["level"], text[sentence["start"] : sentence["end"]])
    await levels.connection.close()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1:]))
