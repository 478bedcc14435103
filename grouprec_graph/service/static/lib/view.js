// Preact and its templates. Strings become text nodes, so users' text is never read as markup.

import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export { createContext, h, render } from "../vendor/preact.js";
export { useContext, useEffect, useId, useLayoutEffect, useRef, useState } from "../vendor/hooks.js";
export const html = htm.bind(h);
