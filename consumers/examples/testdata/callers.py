"""Has fifty tasks call the example at once, each with over 1 MiB. Two of them get that much back."""

import asyncio
import os

from level import Levels

SENTENCE = "نام الطفل في سريره."


async def call(levels: Levels, number: int) -> None:
    count = 10_000 if number < 2 else 10 + number
    sentences = [SENTENCE + " " * ((1 << 20) // count + 1)] * count
    body = {"sentences": sentences} if number % 2 else {"text": "\n".join(sentences)}
    result = await levels.score({"id": str(number), "include": ["probabilities"], **body})
    assert result["id"] == str(number) and len(result.get("sentences", [])) == count, result.get("error")
    assert number >= 2 or len(str(result).replace(" ", "")) > 1 << 20


async def main() -> None:
    levels = await Levels.connect(os.environ["READLEVEL_NATS_URL"], "acme")
    await asyncio.gather(*(call(levels, number) for number in range(50)))
    await levels.connection.close()
    print("50 callers got their own results")


asyncio.run(main())
