// Has fifty callers use the example at once, each with over 1 MiB. Two of them get that much back.
import assert from "node:assert";

import { Levels } from "./level.js";

const levels = await Levels.connect(process.env.READLEVEL_NATS_URL, "acme");

async function call(number) {
  const count = number < 2 ? 10_000 : 10 + number;
  const sentences = Array(count).fill("نام الطفل في سريره." + " ".repeat(2 ** 20 / count + 1));
  const body = number % 2 ? { sentences } : { text: sentences.join("\n") };
  const result = await levels.score({ id: String(number), include: ["probabilities"], ...body });
  assert(result.id === String(number) && result.sentences?.length === count, JSON.stringify(result.error));
  assert(number >= 2 || JSON.stringify(result).length > 2 ** 20);
}

await Promise.all(Array.from({ length: 50 }, (_, number) => call(number)));
await levels.connection.close();
console.log("50 callers got their own results");
