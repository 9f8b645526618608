"use strict";
// The page's shell: starts each section's script, and routes links such as #section?name=value.
// Each entry of the history keeps what every section showed, so that reloading and going back lose nothing.
const moored = (() => {
  const scripts = new Map();
  const linkHandlers = new Map();
  const origins = []; // the elements from which links were followed
  const queries = {}; // what each section shows now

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

  function addressed() {
    const [id, query] = location.hash.slice(1).split("?");
    return { id, query, section: document.getElementById(id) };
  }

  function show(id, query) {
    queries[id] = query;
    linkHandlers.get(id)?.(new URLSearchParams(query));
  }

  function arrive() {
    const { id, query, section } = addressed();
    if (query !== undefined) show(id, query);
    history.replaceState({ queries }, "");
    section?.scrollIntoView();
    section?.querySelector("h2")?.focus({ preventScroll: true });
  }

  // The browser itself puts the scroll position back.
  function restore() {
    if (!history.state) return arrive();
    for (const id of linkHandlers.keys()) {
      const query = history.state.queries[id] ?? "";
      if (query !== (queries[id] ?? "")) show(id, query);
    }
    (origins[history.state.origin] ?? addressed().section?.querySelector("h2"))?.focus({ preventScroll: true });
  }

  function follow(address, origin) {
    history.replaceState({ queries, origin: origins.push(origin) - 1 }, "");
    history.pushState(null, "", address);
    arrive();
  }

  // For a section's script, when the reader changes what it shows.
  function remember(section, values) {
    queries[section.id] = String(new URLSearchParams(Object.entries(values).filter(([, value]) => (value ?? "") !== "")));
    history.replaceState({ queries }, "", `#${section.id}?${queries[section.id]}`);
  }

  // On a phone each row of a table is a block, in which a cell carries its column's heading.
  function labelCells(table) {
    const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("td:not([colspan])")) cell.dataset.label = headings[cell.cellIndex];
    table.classList.add("labelled");
  }

  addEventListener("DOMContentLoaded", () => {
    document.querySelectorAll(".scroll > table").forEach(labelCells);
    for (const section of document.querySelectorAll("section[data-script]")) {
      const data = JSON.parse(document.getElementById(`${section.id}-data`)?.textContent ?? "null");
      const handler = scripts.get(section.dataset.script)(section, data);
      if (typeof handler === "function") linkHandlers.set(section.id, handler);
    }
    restore();
  });
  addEventListener("popstate", restore);
  addEventListener("click", (event) => {
    const link = event.target.closest?.('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    follow(link.getAttribute("href"), link);
  });

  return {
    element,
    follow,
    inflate,
    remember,
    register: (name, start) => scripts.set(name, start),
    unpack: (packed) => inflate(packed).json(),
  };
})();
