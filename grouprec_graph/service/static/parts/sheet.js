// Dialogs, and the message that shows above whichever is on top.

import { signal, useSignal } from "../lib/state.js";
import { html, useId, useLayoutEffect, useRef } from "../lib/view.js";
import { Button, Icon } from "./controls.js";
import { message, question, say } from "./messages.js";

const open = signal([]);

export function Sheet({ title, over, onClose, wide, children }) {
  const dialog = useRef(), id = useId();
  useLayoutEffect(() => {
    const element = dialog.current, opener = document.activeElement;
    element.showModal();
    message.set(null);
    open.set([...open.value, id]);
    return () => {
      open.set(open.value.filter((one) => one !== id));
      element.close();
      opener?.focus({ preventScroll: true });
    };
  }, []);
  return html`
    <dialog ref=${dialog} class=${wide && "wide"} aria-labelledby=${id} onCancel=${onClose}
      onClick=${({ target }) => target === dialog.current && onClose()}>
      <div class="sheet">
        <div class="top">
          <div>${over && html`<p class="eyebrow">${over}</p>`}<h2 id=${id} tabindex="-1" autofocus>${title}</h2></div>
          <button class="round" aria-label="Close" onClick=${onClose}><${Icon} name="no" /></button>
        </div>
        ${children}
      </div>
      <${Toast} within=${id} />
    </dialog>`;
}

/** A dialog makes the rest of the page inert, so each has a place for the message. */
export function Toast({ within }) {
  const said = useSignal(message), shown = useSignal(open).at(-1) === within && said;
  const undo = async () => {
    await said.undo();
    say("Undone.");
  };
  return html`<div class="toasts" aria-live="polite">${shown && html`
    <div class="toast ${said.failed ? "failed" : ""}" role=${said.failed ? "alert" : null}>
      <p>${said.text}</p>
      ${said.undo && html`<${Button} onClick=${undo}>Undo<//>`}
      <button class="round" aria-label="Dismiss" onClick=${() => message.set(null)}><${Icon} name="no" /></button>
    </div>`}</div>`;
}

export function Confirmation() {
  const asked = useSignal(question), close = () => question.set(null);
  const agree = async () => {
    await asked.action();
    close();
  };
  return asked && html`
    <${Sheet} title=${asked.title} onClose=${close}>
      <p>${asked.text}</p>
      <div class="actions end"><button onClick=${close}>Cancel</button><${Button} class="primary" onClick=${agree}>${asked.verb}<//></div>
    <//>`;
}
