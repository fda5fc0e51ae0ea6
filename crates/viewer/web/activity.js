// What the server's page is doing: progress, warnings, errors and the question for a token.

import { button, html } from "./dom.js";

export class Activity {
  /** @type {AbortController | undefined} */
  #running;
  #news = html("span", { role: "status" });
  #progress = html("progress", { "aria-label": "Progress" });
  #cancel = button("Cancel", () => this.#running?.abort());
  #bar = html("div", { class: "toolbar", hidden: true }, this.#progress, this.#news, this.#cancel);
  #notices = html("div", { class: "notices", "aria-live": "polite" });
  element = html("div", {}, this.#bar, this.#notices);

  /**
   * Runs a task, with the controls that could start another switched off.
   * @param {HTMLFieldSetElement[]} controls
   * @param {(signal: AbortSignal) => Promise<void>} task
   */
  async run(controls, task) {
    if (this.#running) return;
    this.#running = new AbortController();
    const { signal } = this.#running;
    const focused = document.activeElement;
    const setBusy = (/** @type {boolean} */ isBusy) => {
      for (const control of controls) control.disabled = isBusy;
      this.#bar.hidden = !isBusy;
    };
    for (const error of this.#notices.querySelectorAll(".error")) error.remove();
    this.#progress.removeAttribute("value");
    setBusy(true);
    this.#cancel.focus({ preventScroll: true });
    try {
      await task(signal);
    } catch (error) {
      const cause = error instanceof Error ? error.message : String(error);
      if (!signal.aborted)
        this.#notices.prepend(html("p", { class: "error", role: "alert" }, cause));
    }
    setBusy(false);
    if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
    this.#running = undefined;
  }

  clear() {
    this.#notices.replaceChildren();
  }

  /**
   * @param {string} news
   * @param {number} [share] how much is done
   */
  tell(news, share) {
    this.#news.textContent = news;
    if (share !== undefined) this.#progress.value = share;
  }

  /** @param {string} warning */
  warn(warning) {
    const isShown = [...this.#notices.children].some(({ textContent }) => textContent === warning);
    if (!isShown) this.#notices.append(html("p", { class: "warning" }, warning));
  }

  /**
   * @param {boolean} wasRefused
   * @param {AbortSignal} signal
   * @returns {Promise<string>}
   */
  askToken(wasRefused, signal) {
    // A header can carry nothing else.
    const printable = { pattern: "[ -~]+", title: "Printable ASCII characters" };
    const token = html("input", { type: "password", required: true, ...printable });
    const question = wasRefused ? "That token was refused. Token" : "This server needs its token";
    const send = html("button", { class: "primary" }, "Continue");
    const form = html("form", { class: "toolbar" }, html("label", {}, question, token), send);
    this.#bar.after(form);
    token.focus();
    return new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason), { once: true });
      form.addEventListener("submit", (event) => {
        event.preventDefault();
        resolve(token.value);
      });
    }).finally(() => form.remove());
  }
}
