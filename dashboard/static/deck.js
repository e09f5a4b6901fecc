// The labelling card. It holds the next cards, so a key shows the next one at once, and an outbox of what
// was pressed, each entry naming its item. An entry is sent again and again until the server has stored it.

const RESEND_MS = 2000;
const LATE_MS = 3000;

class Deck {
  constructor(root) {
    this.root = root;
    this.listening = new AbortController();
    const options = { signal: this.listening.signal };
    document.addEventListener("keydown", (event) => this.onKey(event), options);
    root.addEventListener("click", (event) => this.press(event.target.closest("button")), options);
    window.addEventListener("beforeunload", (event) => this.outbox.length && event.preventDefault(), options);
    this.timer = setInterval(() => this.resend(), RESEND_MS);
    // The box in which the queue was chosen would swallow the keys.
    if (document.activeElement?.role === "combobox") document.activeElement.blur();
  }

  close() {
    this.listening.abort();
    clearInterval(this.timer);
  }

  update(data, send) {
    const stored = this.outbox ?? JSON.parse(sessionStorage.getItem(data.outbox) ?? "[]");
    Object.assign(this, { data, send });
    this.keep(stored.filter((entry) => entry.at > data.stored));
    if (this.frame !== data.frame) this.root.innerHTML = this.frame = data.frame;
    this.draw();
  }

  keep(outbox) {
    this.outbox = outbox;
    sessionStorage.setItem(this.data.outbox, JSON.stringify(outbox));
  }

  resend() {
    if (!this.root.isConnected) return this.close();
    if (this.outbox.length) this.send("outbox", { entries: this.outbox, sent: Date.now() });
    this.draw();
  }

  // The server's cards as they will be once it has the outbox.
  cards() {
    let ahead = this.data.ahead;
    let behind = this.data.behind;
    for (const { item, action } of this.outbox) {
      const card = [...ahead, ...behind].find((each) => each.id === item);
      if (!card) continue;
      [ahead, behind] = [ahead, behind].map((cards) => cards.filter((each) => each.id !== item));
      if (action === "undo") ahead = [card, ...ahead];
      else behind = [...behind, card];
    }
    return { showing: ahead[0], last: behind.at(-1) };
  }

  draw() {
    const { showing, last } = this.cards();
    const face = this.root.querySelector(".gd-deck-face");
    const html = showing?.html ?? (this.outbox.length ? this.data.waiting : this.data.empty);
    if (face.shown !== html) face.innerHTML = face.shown = html;
    face.dataset.item = showing?.id ?? "";
    for (const button of this.root.querySelectorAll("button")) {
      const { action, label } = button.dataset;
      button.disabled = !(action === "undo" ? last : action === "accept" ? showing?.acceptable : showing);
      button.classList.toggle("gd-suggested", Boolean(label) && label === showing?.suggested);
    }
    const late = this.outbox.length > 0 && Date.now() - this.outbox[0].at > LATE_MS;
    const status = this.root.querySelector(".gd-deck-status");
    status.textContent = late ? this.data.unsaved.replace("#", this.outbox.length) : this.data.status;
    status.classList.toggle("gd-late", late);
    status.dataset.waiting = this.outbox.length;
  }

  onKey(event) {
    const typing = event.target.closest?.("textarea, input:not([type=checkbox], [type=radio]), [role=dialog]");
    if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    // An input method hides the key, but not its place on the keyboard.
    let key = event.key === "Process" ? event.code.replace(/^(Key|Digit|Numpad)/, "") : event.key.toUpperCase();
    if (event.code === "Space" && !event.target.closest?.("button, input, a, summary, [role=tab]")) key = "A";
    const button = [...this.root.querySelectorAll("button")].find((each) => each.dataset.key === key);
    if (!button) return;
    event.preventDefault();
    this.press(button);
  }

  press(button) {
    if (!button || button.disabled) return;
    const { showing, last } = this.cards();
    const { action, label } = button.dataset;
    const card = action === "undo" ? last : showing;
    const at = Math.max(Date.now(), this.data.stored + 1, (this.outbox.at(-1)?.at ?? 0) + 1);
    this.keep([...this.outbox, { at, item: card.id, action, label, suggested: card.suggested }]);
    button.blur();
    this.resend();
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".gd-deck");
  if (!root.deck || root.deck.listening.signal.aborted) root.deck = new Deck(root);
  root.deck.update(data, setStateValue);
  return () => root.deck.close();
}
