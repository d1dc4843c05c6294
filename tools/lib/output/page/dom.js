// SPDX-License-Identifier: MIT
// Elements that hold text, and never markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {object} properties @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);

  made.append(...children);
  return Object.assign(made, properties);
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(Node | string)[]} children */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);

  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** @param {string} selector */
export const find = selector => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} selector */
export const findInput = selector => /** @type {HTMLInputElement} */ (find(selector));

/** @param {string} text @param {() => void} onclick */
export const link = (text, onclick) => element('button', { className: 'link', onclick }, text);

/** @param {[string, string][]} pairs each a name and a value */
export const facts = pairs => element('div', { className: 'facts' }, ...pairs.map(([name, value]) => element('span', {}, `${name} `, element('b', {}, value))));
