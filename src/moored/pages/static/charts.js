// Draws each chart when it comes near the screen. Plotly is not even unpacked before that.
(() => {
  const figures = [...document.querySelectorAll("figure.chart")];
  const drawn = new Set();
  let library;

  async function loadPlotly() {
    const source = await moored.inflate(document.getElementById("plotly-source").textContent).text();
    document.head.append(moored.element("script", "", source));
  }

  function view(figure) {
    const views = JSON.parse(figure.querySelector("script").textContent);
    return views[figure.querySelector("select")?.selectedIndex ?? 0];
  }

  async function draw(figure) {
    await (library ??= loadPlotly());
    await new Promise((resume) => setTimeout(resume)); // lets a click or a scroll in between charts
    const plot = figure.querySelector(".plot");
    const { data, layout } = view(figure);
    plot.style.minHeight = `${layout.height}px`;
    await Plotly.react(plot, data, layout, { displayModeBar: false, responsive: true });
    if (!drawn.has(figure)) {
      drawn.add(figure);
      plot.on("plotly_click", ({ points }) => points[0].customdata && moored.follow(points[0].customdata));
    }
    return plot;
  }

  async function save(figure) {
    const plot = await draw(figure);
    const filename = figure.querySelector("h3").textContent.toLowerCase().replace(/\W+/g, "-");
    await Plotly.downloadImage(plot, { format: "svg", filename, width: plot.clientWidth, height: plot.layout.height });
  }

  // The tooltips as a list, for keyboards and screen readers.
  function listValues(figure) {
    const entities = { "<br>": ", ", "&lt;": "<", "&gt;": ">", "&amp;": "&" };
    const entries = view(figure).data.flatMap((trace) => {
      const links = (trace.customdata ?? []).flat();
      return (trace.hovertext ?? []).flat().map((tip, i) => [tip, links[i]]);
    });
    const items = entries.filter(([tip]) => tip).map(([tip, address]) => {
      const text = moored.element(address ? "a" : "span", "", tip.replace(/<br>|&\w+;/g, (e) => entities[e]));
      if (address) text.href = address;
      return moored.element("li", "", text);
    });
    figure.querySelector("details ul").replaceChildren(...items);
  }

  // Choosing a model in one chart chooses it in all that offer it.
  function choose(name) {
    for (const figure of figures) {
      const option = [...figure.querySelectorAll("option")].find((each) => each.value === name);
      if (!option) continue;
      option.selected = true;
      if (drawn.has(figure)) draw(figure);
      if (figure.querySelector("details").open) listValues(figure);
    }
  }

  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        nearing.unobserve(target);
        draw(target);
      }
    },
    { rootMargin: "200px" },
  );
  for (const figure of figures) {
    nearing.observe(figure);
    figure.querySelector("button").addEventListener("click", () => save(figure));
    figure.querySelector("details").addEventListener("toggle", () => listValues(figure));
    figure.querySelector("select")?.addEventListener("change", (event) => choose(event.target.value));
  }
})();
