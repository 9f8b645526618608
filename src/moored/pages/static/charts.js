// Draws each chart when it comes near the screen. Plotly is not even unpacked before that.
(() => {
  const figures = [...document.querySelectorAll("figure.chart")];
  const drawn = new Set();
  let library;

  async function loadPlotly() {
    const source = await moored.inflate(document.getElementById("plotly-source").textContent).text();
    document.head.append(moored.element("script", "", source));
  }

  const views = (figure) => JSON.parse(figure.querySelector("script").textContent);
  const chosen = (figure) => figure.querySelector("select")?.selectedIndex ?? 0;
  const view = (figure) => views(figure)[chosen(figure)];

  async function draw(figure) {
    await (library ??= loadPlotly());
    await new Promise((resume) => setTimeout(resume)); // lets a click or a scroll in between charts
    const plot = figure.querySelector(".plot");
    const { data, layout } = view(figure);
    plot.style.minHeight = `${layout.height}px`;
    const isNew = !drawn.has(figure);
    drawn.add(figure); // now, so that a model chosen during the first drawing is drawn too
    await Plotly.react(plot, data, layout, { displayModeBar: false, responsive: true });
    if (isNew) plot.on("plotly_click", ({ points }) => points[0].customdata && moored.follow(points[0].customdata, figure));
  }

  // Away from the page, a chart has to say by itself what it shows, and of which model and run.
  async function save(figure) {
    await draw(figure);
    const { data, layout } = view(figure);
    const name = JSON.parse(figure.dataset.views)[chosen(figure)];
    const title = figure.querySelector("h3").textContent;
    const about = [name !== title && name, figure.querySelector("figcaption p").textContent, document.querySelector("header p").textContent];
    const lines = about.filter(Boolean).flatMap((text) => text.match(/\S.{0,109}(?=\s|$)|\S{110}/gu));
    const named = data.filter((trace) => trace.name && trace.showlegend !== false);
    const heading = 50 + 16 * lines.length;
    const height = layout.height + heading + 30;
    const standalone = {
      ...layout,
      height,
      title: { text: `<b>${escaped(title)}</b>`, subtitle: { text: lines.map(escaped).join("<br>"), font: { size: 12 } }, x: 0.015, y: 1 - 24 / height, yanchor: "top" },
      margin: { ...layout.margin, t: heading + (layout.xaxis.side === "top" ? 50 : 0), b: 20 },
      showlegend: named.length > 0,
      legend: { traceorder: "normal", orientation: "h", x: 0, yref: "container", y: 0, yanchor: "bottom" },
    };
    const filename = [title, name !== title && name].filter(Boolean).join(" ").toLowerCase().replace(/\W+/g, "-").slice(0, 100);
    await Plotly.downloadImage({ data, layout: standalone }, { format: "svg", filename, width: 760, height });
  }

  const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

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
