// Talks to `focalis serve`.

/**
 * @typedef {object} Listener what the page does for a client
 * @property {(wasRefused: boolean, signal: AbortSignal) => Promise<string>} askToken
 * @property {(warning: string) => void} warn
 * @property {(news: string) => void} tell
 */

/** @param {number} bytes */
export function megabytes(bytes) {
  return `${Number((bytes / 1e6).toPrecision(3))} MB`;
}

/**
 * Keeps the digits of a large integer, such as an id in `meta`, for the download.
 * @param {string} _key
 * @param {unknown} value
 * @param {{source: string}} [context]
 */
function keepDigits(_key, value, context) {
  const isRounded = Number.isInteger(value) && !Number.isSafeInteger(value);
  return isRounded && context && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
}

/**
 * @param {Blob} json
 * @returns {Promise<DocOrDeletion[]>}
 */
export async function parseRecords(json) {
  return JSON.parse(await json.text(), keepDigits);
}

/**
 * @param {number} seconds
 * @param {AbortSignal} signal ends the wait early
 */
function pause(seconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, 1000 * seconds);
    signal.addEventListener("abort", resolve, { once: true });
  });
}

/** @param {Response} response */
async function causeOf(response) {
  // A proxy's answer need not be JSON.
  const answer = await response.json().catch(() => undefined);
  return answer?.error ?? `The server answered ${response.status} ${response.statusText}.`;
}

export class Client {
  #token = "";
  #listener;

  /**
   * @param {Limits} limits
   * @param {Listener} listener
   */
  constructor(limits, listener) {
    this.limits = limits;
    this.#listener = listener;
  }

  /**
   * @param {string[]} records each as JSON
   * @param {AbortSignal} signal
   */
  async annotate(records, signal) {
    const list = new Blob([`[${records.join(",")}]`], { type: "application/json" });
    return parseRecords(await this.#post("annotate?reasons=true", list, signal));
  }

  /**
   * @param {Blob} content
   * @param {{name: string} & Record<string, string>} options
   * @param {AbortSignal} signal
   */
  async convert(content, options, signal) {
    const limit = this.limits.file_limit;
    if (content.size > limit) {
      throw new Error(
        `${options.name} takes ${megabytes(content.size)}, and the server's limit is ` +
          `${megabytes(limit)}. The command line has none.`,
      );
    }
    const bytes = content.slice(0, content.size, "application/octet-stream");
    return this.#post(`convert?${new URLSearchParams(options)}`, bytes, signal);
  }

  /**
   * Tries again for as long as the server is busy or wants a token.
   * @param {string} route
   * @param {Blob} body
   * @param {AbortSignal} signal
   */
  async #post(route, body, signal) {
    for (;;) {
      const headers = new Headers(this.#token ? { authorization: `Bearer ${this.#token}` } : {});
      const response = await fetch(route, { method: "POST", headers, body, signal }).catch(() => {
        throw new Error("The server did not answer. Is focalis serve still running?");
      });
      if (response.status === 401) {
        this.#token = await this.#listener.askToken(this.#token !== "", signal);
      } else if (response.status === 503) {
        this.#listener.tell("The server is busy. Waiting…");
        await pause(Number(response.headers.get("retry-after")) || 1, signal);
      } else if (response.ok) {
        const warnings = JSON.parse(response.headers.get("focalis-warnings") ?? "[]");
        for (const warning of warnings) this.#listener.warn(warning);
        return response.blob();
      } else {
        throw new Error(await causeOf(response));
      }
    }
  }
}
