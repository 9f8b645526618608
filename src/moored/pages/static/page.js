"use strict";
// The page's shell: starts each section's script, and routes links such as #section?name=value.
const moored = (() => {
  const scripts = new Map();
  const linkHandlers = new Map();

  function element(tag, className, ...children) {
    const node = document.createElement(tag);
    if (className) node.className = className;
    node.append(...children.filter((child) => child !== null && child !== undefined));
    return node;
  }

  function inflate(packed) {
    const binary = atob(packed);
    const bytes = new Uint8Array(binary.length);
    for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
  }

  function route() {
    const [id, query] = location.hash.slice(1).split("?");
    const section = document.getElementById(id);
    if (!section || query === undefined) return;
    linkHandlers.get(id)?.(new URLSearchParams(query));
    section.scrollIntoView();
    section.querySelector("h2").focus({ preventScroll: true });
  }

  // Following the same link twice changes no address, so it has to be routed by hand.
  function follow(address) {
    if (location.hash === address) route();
    else location.hash = address;
  }

  addEventListener("DOMContentLoaded", () => {
    for (const section of document.querySelectorAll("section[data-script]")) {
      const data = JSON.parse(document.getElementById(`${section.id}-data`)?.textContent ?? "null");
      const handler = scripts.get(section.dataset.script)(section, data);
      if (typeof handler === "function") linkHandlers.set(section.id, handler);
    }
    route();
  });
  addEventListener("hashchange", route);
  addEventListener("click", (event) => {
    if (event.target.closest?.("a")?.getAttribute("href") === location.hash) route();
  });

  return {
    element,
    follow,
    inflate,
    register: (name, start) => scripts.set(name, start),
    unpack: (packed) => inflate(packed).json(),
  };
})();
