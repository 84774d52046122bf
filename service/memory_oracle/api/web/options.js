// The address holds the options, and the form's own controls say what each may be.

import { notify } from "./dom.js";

const controls = (form) => [...form.elements].filter((control) => control.name);

function expected(control) {
  if (control.options) return `one of ${[...control.options].map((each) => each.value).join(", ")}`;
  const kind = control.step === "any" ? "a number" : "a whole number";
  return kind + (control.min && ` from ${control.min}`) + (control.max && ` to ${control.max}`);
}

/** Fills the form in from the address. A bad value is reported, and its default used. */
export function readAddress(form) {
  const problems = [];
  for (const [name, written] of new URLSearchParams(location.search)) {
    const control = controls(form).find((each) => each.name.toLowerCase() === name.toLowerCase());
    if (!control) continue;
    const usual = control.value;
    const lowered = written.trim().toLowerCase();
    const value = lowered === control.dataset.empty ? "" : lowered;
    control.value = value;
    if (control.value !== value || control.selectedIndex < 0 || !control.validity.valid) {
      control.value = usual;
      problems.push(`In the address, ${name} must be ${expected(control)}, not “${written.slice(0, 40)}”.`);
    }
  }
  notify("problem", problems.length ? `${problems.join("\n")}\nUsing the default instead.` : null);
  return Object.fromEntries(new FormData(form));
}

/** A valid form loads the address with its options, which ends whatever was going on. */
export function submitToAddress(form, fixed = {}) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const wrong = controls(form).find((control) => !control.validity.valid);
    if (!wrong) return location.assign(address({ ...fixed, ...Object.fromEntries(new FormData(form)) }));
    notify("problem", `${wrong.labels[0].firstChild.textContent.trim()} must be ${expected(wrong)}.`);
    wrong.focus({ preventScroll: true });
    scrollTo(0, 0);
  });
}

export const given = (options) => Object.entries(options).filter(([, value]) => value !== "");
export const address = (options) => `?${new URLSearchParams(given(options))}`;
