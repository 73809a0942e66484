// A client on the stock NATS libraries. Run it to level a story and a draft, or with the paths of files.
import { randomUUID } from "node:crypto";
import { readFile, realpath } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

import { DeliverPolicy, jetstream } from "@nats-io/jetstream";
import { Objm } from "@nats-io/obj";
import { connect, headers, TimeoutError } from "@nats-io/transport-node";

/** Levels a tenant's documents. Share one among all the callers of a process. */
export class Levels {
  #waiting = new Map();

  static async connect(address, tenant) {
    const url = new URL(address);
    const levels = new Levels();
    levels.tenant = tenant;
    levels.connection = await connect({
      servers: url.host,
      ...(url.username && { user: decodeURIComponent(url.username), pass: decodeURIComponent(url.password) }),
      inboxPrefix: `_INBOX.${tenant}`,
      maxReconnectAttempts: -1,
    });
    // A tenant may not ask about the whole account, which checkAPI does.
    levels.js = jetstream(levels.connection, { checkAPI: false, timeout: 30_000 });

    // A consumer of its own sees each new result of the tenant, and takes none away from other processes.
    const results = await levels.js.consumers.getPushConsumer("READLEVEL_RESULTS", {
      name_prefix: randomUUID(),
      filter_subjects: `readlevel.results.${tenant}`,
      deliver_policy: DeliverPolicy.New,
    });
    await results.consume({ callback: (message) => levels.#waiting.get(message.headers?.get("readlevel-in-reply-to"))?.(message) });
    return levels;
  }

  /** Returns the result of a document, whose text may be a file. A refused one has "error". */
  async score(document, file, signal = AbortSignal.timeout(600_000)) {
    const id = `${this.tenant}.${randomUUID()}`;
    const answer = new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      signal.addEventListener("abort", resolve);
    });
    try {
      await this.#publish(await this.#message(document, file), id, signal);
      const message = await answer;
      signal.throwIfAborted();
      const result = message.json();
      if (!result.object) return result;
      // The whole of it was too large for a message.
      return JSON.parse(new TextDecoder().decode(await (await this.#bucket()).getBlob(result.object)));
    } finally {
      this.#waiting.delete(id);
    }
  }

  #bucket() {
    return new Objm(this.js).open(`readlevel-${this.tenant}`);
  }

  /** Encodes a document. A file, or a text too large for a message, goes into the tenant's bucket. */
  async #message(document, file) {
    const body = JSON.stringify(document);
    if (!file && Buffer.byteLength(body) < this.connection.info.max_payload - 1024) return body; // Headers count too.
    const { text, sentences, ...pointer } = document;
    // Workers remove an entry with such a name when it is no longer needed.
    const meta = { name: `readlevel/documents/${randomUUID()}` };
    if (sentences) (meta.headers = headers()).set("Content-Type", "application/json");
    file ??= Buffer.from(text ?? JSON.stringify(sentences));
    await this.connection.request(`readlevel.buckets.${this.tenant}`, String(file.length), { timeout: 30_000 });
    await (await this.#bucket()).putBlob(meta, file);
    return JSON.stringify({ ...pointer, object: meta.name });
  }

  /** Waits out the tenant's cap and outages. The id keeps a repeat from being stored twice. */
  async #publish(body, msgID, signal) {
    for (;;) {
      try {
        return await this.js.publish(`readlevel.documents.${this.tenant}`, body, { msgID });
      } catch (error) {
        if (error.status !== 503 && !(error instanceof TimeoutError)) throw error;
        await sleep(1000, null, { signal });
      }
    }
  }

  /** Returns the result of a text that is being edited, ahead of documents. */
  async draft(document) {
    return (await this.connection.request(`readlevel.drafts.${this.tenant}`, JSON.stringify(document), { timeout: 35_000 })).json();
  }
}

function show({ id, level, typical_level, error }) {
  console.log(error ? `${id}: ${error.message}` : `${id}: level ${level}, typically ${typical_level}`);
}

async function main(paths) {
  const levels = await Levels.connect(process.env.READLEVEL_NATS_URL || "nats://127.0.0.1:4222", "acme");
  for (const path of paths) show(await levels.score({ id: path }, await readFile(path)));
  if (!paths.length) {
    const text = "نام الطفل في سريره. طلع القمر فوق الجبل.";
    show(await levels.score({ id: "story-17", text }));
    // JavaScript's strings count in UTF-16.
    const { sentences } = await levels.draft({ id: "story-17", revision: 1, text, offsets: "utf16" });
    for (const { level, start, end } of sentences) console.log(`${level} ${text.slice(start, end)}`);
  }
  await levels.connection.close();
}

if (process.argv[1] && (await realpath(process.argv[1])) === fileURLToPath(import.meta.url)) await main(process.argv.slice(2));
