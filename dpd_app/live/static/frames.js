// Fetches frames from the server, one request at a time, and remembers them.

const MEMO_SIZE = 600;
const TIMEOUT_MS = 120_000;

export class Frames {
  #memo = new Map();
  #socket = null;
  #last = {}; // the server sends only what differs from its previous answer
  #settle = null;

  get busy() {
    return this.#settle !== null;
  }

  get(token, positions) {
    return this.#memo.get(token + JSON.stringify(positions));
  }

  put(token, positions, parts) {
    this.#memo.set(token + JSON.stringify(positions), parts);
    if (this.#memo.size > MEMO_SIZE) this.#memo.delete(this.#memo.keys().next().value);
  }

  // Resolves to whether the frame arrived. A busy server declines one that is asked for `ahead`.
  async fetch(token, positions, ahead) {
    const answer = new Promise((resolve) => (this.#settle = resolve));
    const timer = setTimeout(() => this.close(), TIMEOUT_MS);
    const request = JSON.stringify({ token, positions, ahead });
    const socket = this.#socket ?? this.#connect();
    if (socket.readyState === WebSocket.OPEN) socket.send(request);
    else socket.onopen = () => socket.send(request);

    const difference = await answer;
    clearTimeout(timer);
    this.#settle = null;
    if (!difference) return false;
    this.#last = { ...this.#last, ...difference.changed };
    for (const path of difference.gone) delete this.#last[path];
    this.put(token, positions, this.#last);
    return true;
  }

  close() {
    if (this.#socket) {
      this.#socket.onclose = this.#socket.onmessage = null;
      this.#socket.close();
    }
    this.#socket = null;
    this.#settle?.(null);
  }

  #connect() {
    this.#last = {};
    this.#socket = new WebSocket(new URL("frames", import.meta.url).href.replace(/^http/, "ws"));
    this.#socket.onmessage = (event) => this.#settle?.(JSON.parse(event.data));
    this.#socket.onclose = () => this.close();
    return this.#socket;
  }
}
