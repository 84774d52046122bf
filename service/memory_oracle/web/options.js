// The address holds the options, and the form's own controls say what each may be.

import { byId, element, report } from "./dom.js";

const controls = (form) => [...form.elements].filter((control) => control.name);
const tidied = (text) => text.normalize("NFKC").trim().toLowerCase().replace(/^\d+\.\d+$/, Number);
const quoted = (text) => `“${text.slice(0, 40)}”`;

function expected(control) {
  if (control.dataset.expected) return control.dataset.expected;
  if (control.options) return `one of ${[...control.options].map((each) => each.value).filter(Boolean).join(", ")}`;
  const kind = control.step === "any" ? "a number" : "a whole number";
  return `${kind} from ${control.min} to ${control.max}`;
}

/** Shows a message beside a field, or with none takes it away. */
export function flag(control, message) {
  control.labels[0].querySelector(".wrong")?.remove();
  byId("problem").querySelector(`[data-field=${control.name}]`)?.remove();
  control.setAttribute("aria-invalid", Boolean(message));
  if (!message) return;
  control.labels[0].appendChild(element("span", message)).className = "wrong";
  control.closest("details")?.setAttribute("open", "");
}

/** A field that is not used cannot be wrong, and one that comes into use is no longer ignored. */
export function disable(control, unused) {
  if (control.name && (unused ? !control.validity.valid : control.disabled)) flag(control, null);
  control.disabled = unused;
}

/** A fault in the address is named at the top of the page, and beside its field. */
export function reportAddress(control, message) {
  flag(control, `In the address, this ${message}`);
  report(`In the address, ${control.name} ${message}`).dataset.field = control.name;
}

export const formValues = (form) => Object.fromEntries(controls(form).map(({ name, value }) => [name, value]));

/** What an address's query gives for an option, in whichever case either is written. */
export function inAddress(name, query = location.search) {
  const [, written] = [...new URLSearchParams(query)].findLast(([each]) => tidied(each) === tidied(name)) ?? [];
  return written && tidied(written);
}

/** Fills the form in from an address's query. A bad value is reported, and its default used. */
export function readAddress(form, query = location.search) {
  const names = controls(form).map((control) => control.name);
  for (const [name, written] of new URLSearchParams(query)) {
    const control = controls(form).find((each) => tidied(each.name) === tidied(name));
    if (!control) {
      // Links from mail and social sites come with tracking parameters.
      if (!/^(view$|utm_|fbclid|gclid)/i.test(name)) report(`In the address, ${quoted(name)} is not an option. Use ${names.join(", ")}.`);
      continue;
    }
    const standard = control.value;
    const lowered = tidied(written);
    const value = [...(control.options ?? [])].find((option) => option.dataset.also?.split(" ").includes(lowered))?.value ?? lowered;
    control.value = value;
    if (control.value !== value || control.selectedIndex < 0 || !control.validity.valid) {
      control.value = standard;
      reportAddress(control, `must be ${expected(control)}, not ${quoted(written)}. The default is used.`);
    }
  }
  return formValues(form);
}

/** Says beside the field whether its value will do. */
export function check(control) {
  flag(control, control.validity.valid ? null : `This must be ${expected(control)}.`);
  return control.validity.valid;
}

/** Calls `use` with the values of a valid form. `conflicts` gives a message for each field that does not fit the others. */
export function onSubmit(form, use, conflicts = () => ({})) {
  let inConflict = [];
  // A message appears only on submit: on leaving a field, it would move the button being pressed.
  form.addEventListener("input", ({ target }) => {
    const left = conflicts(formValues(form));
    for (const control of [target, ...inConflict]) if (control.validity.valid && !left[control.name]) flag(control, null);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    byId("problem").replaceChildren();
    for (const control of controls(form)) {
      if (control.type === "text") control.value = tidied(control.value);
      flag(control, null);
    }
    const invalid = controls(form).filter((control) => !control.disabled && !check(control));
    const messages = invalid.length ? {} : conflicts(formValues(form));
    inConflict = controls(form).filter((control) => messages[control.name]);
    for (const control of inConflict) flag(control, messages[control.name]);
    const [wrong] = [...invalid, ...inConflict];
    if (!wrong) return use(formValues(form));
    wrong.focus({ preventScroll: true });
    wrong.labels[0].scrollIntoView({ block: "nearest" });
  });
}

export const address = (options) => `?${new URLSearchParams(Object.entries(options).filter(([, value]) => value !== ""))}`;
