import { byId, report } from "./dom.js";
import { inAddress } from "./options.js";
import { showPlay } from "./play.js";
import { showStrategy } from "./strategy.js";

const asked = inAddress("view") || "play";
const view = asked === "strategy" ? asked : "play";
if (asked !== view) report(`In the address, view must be play or strategy, not “${asked.slice(0, 40)}”.`);
byId(view).hidden = false;
document.querySelector(`[data-view=${view}]`).setAttribute("aria-current", "page");

const show = view === "play" ? showPlay : showStrategy;
show(byId(`${view}-form`));
