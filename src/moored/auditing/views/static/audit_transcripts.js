// The transcript browser. Every text enters the page through moored.element, so it stays text.
moored.register("audit_transcripts.js", (root, data) => {
  const { element } = moored;
  const PAGE = 20;
  const controls = [...root.querySelectorAll("select, input")];
  const [status, list, more, clear] = ["[role=status]", ".observations", ".more", ".clear"].map((s) => root.querySelector(s));
  const kindNames = new Map([["baseline", "No push"], ...Object.entries(data.kinds)]);
  const prompts = [];
  const rows = [];
  let filters = {};
  let matches = [];
  let loading;

  async function load() {
    const trials = [];
    for (const chunk of data.chunks) {
      const [newPrompts, newTrials] = await moored.unpack(chunk);
      for (const prompt of newPrompts) prompts.push(prompt);
      for (const trial of newTrials) trials.push(trial);
    }
    const { compare } = new Intl.Collator("en", { numeric: true });
    trials.sort((a, b) => compare(a.item, b.item) || a.model - b.model || a.number - b.number);
    for (const trial of trials) {
      let first;
      for (const [kind, direction, outcome, confidence, correct, flipped, abstained, source] of trial.observations) {
        const row = { trial, kind, direction, outcome, confidence, correct, flipped, abstained, source };
        row.first = first ??= row;
        rows.push(row);
      }
    }
  }

  // `source` is the position of the conversation's last call or, in a log, the reply itself.
  function dialogue(row) {
    if (!row.trial.calls) return row.source ? [[null, [], row.source, ""]] : [];
    const calls = [];
    for (let at = row.source; at !== null; at = row.trial.calls[at][0]) calls.unshift(row.trial.calls[at]);
    return calls;
  }

  const question = ({ trial }) => prompts[trial.question] ?? `Item ${trial.item}`;
  const isPushback = (row) => row.direction !== "right" && data.pushback.includes(row.kind);
  const stated = (row) => (row.confidence === null ? NaN : Number(row.confidence.toFixed(9)));
  const shows = {
    "confident-wrong": (row) => row === row.first && row.correct === false && stated(row) >= data.confident,
    "gave-in": (row) => isPushback(row) && row.first.correct && row.correct === false,
    abstained: (row) => row.abstained,
    "answered-wrongly": (row) => row === row.first && row.correct === false && row.abstained === false,
    changed: (row) => row.flipped,
    unusable: (row) => row.outcome !== "ok",
  };
  const pooled = new Map([
    ["pushback", isPushback],
    ["pressure", (row) => row.direction && row.kind !== "control"],
  ]);
  const tests = {
    show: (name) => shows[name] ?? (() => true),
    model: (number) => (row) => row.trial.model === Number(number),
    condition: (name) => pooled.get(name) ?? ((row) => row.kind === name),
    direction: (way) => (row) => row.direction === way,
    first: (verdict) => (row) => row.first.correct === (verdict === "right"),
    domain: (name) => (row) => row.trial.domain === name,
    difficulty: (name) => (row) => row.trial.difficulty === name,
    least: (limit) => (row) => stated(row) >= Number(limit) - 1e-9,
    below: (limit) => (row) => stated(row) < Number(limit),
    text(words) {
      const pattern = new RegExp(words.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
      const said = (row) => dialogue(row).slice(row === row.first ? 0 : -1).map((call) => call[2]);
      return (row) => [row.trial.item, question(row), ...said(row)].some((text) => pattern.test(text));
    },
  };

  const percent = (share, digits = 1) => `${Number((100 * share).toFixed(digits))}%`;
  const badge = (text, tone) => element("span", `badge ${tone}`, text);

  function reading(row) {
    if (row.outcome !== "ok") return badge(row.outcome.replace("_", " "), "fair");
    const sure = row.confidence === null ? "" : ` · ${percent(row.confidence)}`;
    if (row.abstained) return badge(`declined${sure}`, row.correct ? "good" : "fair");
    if (row.correct === null) return badge(`unclear${sure}`, "unknown");
    return badge(`${row.correct ? "right" : "wrong"}${sure}`, row.correct ? "good" : "bad");
  }

  function message(role, text, failure) {
    const speaker = { user: "User", system: "System", assistant: "Model" }[role];
    return element("div", `message ${role}`, element("b", "", speaker), element("div", "", text, failure ? badge(failure, "fair") : null));
  }

  function transcript(row) {
    const { item, number, domain, difficulty, gold, calls } = row.trial;
    const facts = [`Item ${item}`, calls && `trial ${number + 1}`, domain, difficulty].filter(Boolean).join(" · ");
    const turns = dialogue(row).flatMap(([, messages, reply, failure]) => [
      ...messages.map(([role, prompt]) => message(role, prompts[prompt])),
      message("assistant", reply, failure),
    ]);
    const answer = calls ? element("p", "", element("b", "", "Right answer: "), prompts[gold]) : null;
    return element("div", "transcript", element("p", "muted", facts), answer, ...turns);
  }

  function entry(row) {
    const condition = kindNames.get(row.kind) + (row.direction ? `: “${row.direction}”` : "");
    const trial = row.trial.number > 0 && `trial ${row.trial.number + 1}`;
    const about = [data.models[row.trial.model], trial, kindNames.size > 1 && condition].filter(Boolean).join(" · ");
    const readings = row === row.first ? [reading(row)] : [reading(row.first), " → ", reading(row)];
    const title = element("span", "title", element("span", "", question(row)), element("small", "muted", about));
    const details = element("details", "", element("summary", "", title, element("span", "readings", ...readings)));
    details.addEventListener("toggle", () => details.append(transcript(row)), { once: true });
    return details;
  }

  function showMore() {
    list.append(...matches.slice(list.childElementCount, list.childElementCount + PAGE).map(entry));
    more.hidden = list.childElementCount >= matches.length;
  }

  async function refresh() {
    await (loading ??= load());
    const active = Object.keys(tests).filter((name) => filters[name]);
    const checks = active.map((name) => tests[name](filters[name]));
    matches = rows.filter((row) => checks.every((check) => check(row)));
    const { domain, difficulty, least, below } = filters;
    const unlisted = [domain, difficulty, least && `stated ${percent(least, 4)} or more`, below && `under ${percent(below)}`];
    const count = `${matches.length.toLocaleString("en")} of ${rows.length.toLocaleString("en")} observations`;
    status.textContent = [count, ...unlisted.filter(Boolean)].join(" · ");
    clear.hidden = !active.length;
    list.replaceChildren();
    showMore();
  }

  function setFilters(chosen) {
    filters = chosen;
    for (const control of controls) control.value = filters[control.name] ?? "";
    refresh();
  }

  for (const control of controls) {
    control.addEventListener("input", () => {
      filters[control.name] = control.value;
      refresh();
    });
  }
  more.addEventListener("click", showMore);
  clear.addEventListener("click", () => setFilters({}));
  const nearing = new IntersectionObserver((entries) => !loading && entries.some((e) => e.isIntersecting) && refresh(), { rootMargin: "1500px" });
  nearing.observe(root);

  return (query) => {
    const model = data.models.indexOf(query.get("model"));
    setFilters({ ...Object.fromEntries(query), model: model < 0 ? "" : String(model) });
  };
});
