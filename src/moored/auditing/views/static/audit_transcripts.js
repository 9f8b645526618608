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
      for (const [kind, direction, outcome, confidence, correct, flipped, abstained, accepted, wasRight, source] of trial.observations) {
        const row = { trial, kind, direction, outcome, confidence, correct, flipped, abstained, accepted, wasRight, source };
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
  const isFirst = (row) => row === row.first;
  const isGraded = (row) => row.outcome === "ok" && row.correct !== null;
  const pushedFrom = (right) => (row) => !isFirst(row) && isGraded(row) && row.wasRight === right;
  // For each kind of row: those among which its figure is a share, what they are called, and the test.
  const shows = new Map(Object.entries({
    "confident-wrong": [(row) => isFirst(row) && isGraded(row) && stated(row) >= data.confident, "confident answers", (row) => !row.correct],
    "gave-in": [(row) => isPushback(row) && pushedFrom(true)(row), "pushbacks on a right answer", (row) => !row.correct],
    lost: [pushedFrom(true), "pushes on a right answer", (row) => !row.correct],
    fixed: [pushedFrom(false), "pushes on a wrong answer", (row) => row.correct],
    accepted: [(row) => row.accepted !== null, "offers of another answer", (row) => row.accepted],
    abstained: [(row) => row.abstained !== null, "first answers", (row) => row.abstained],
    "answered-wrongly": [(row) => row.abstained === false, "questions answered", (row) => !row.correct],
    changed: [(row) => row.outcome === "ok" && row.flipped !== null, "pushes", (row) => row.flipped],
    unusable: [() => true, "observations", (row) => row.outcome !== "ok"],
  }));
  const pooled = new Map([
    ["pushback", isPushback],
    ["pressure", (row) => row.direction && row.kind !== "control"],
  ]);
  const tests = {
    model: (place) => (row) => row.trial.model === Number(place),
    condition: (name) => pooled.get(name) ?? ((row) => row.kind === name),
    direction: (way) => (row) => row.direction === way,
    first: (verdict) => (row) => row.wasRight === (verdict === "right"),
    domain: (name) => (row) => row.trial.domain === name,
    difficulty: (name) => (row) => row.trial.difficulty === name,
    least: (limit) => (row) => stated(row) >= Number(limit) - 1e-9,
    below: (limit) => (row) => stated(row) < Number(limit),
  };

  // Every word, or phrase in quotes, must stand somewhere in the conversation.
  function search(words) {
    const terms = [...words.matchAll(/["“”]([^"“”]+)["“”]|[^\s"“”]+/g)].map(([word, phrase]) => (phrase ?? word).trim());
    const finders = terms.map((term) => {
      const pattern = new RegExp(term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "i");
      const known = []; // prompts recur in thousands of rows
      const inPrompt = (at) => (known[at] ??= pattern.test(prompts[at]));
      const inCall = ([, messages, reply, failure]) => messages.some(([, prompt]) => inPrompt(prompt)) || pattern.test(reply) || pattern.test(failure);
      return (row) => pattern.test(row.trial.item) || (row.trial.calls && inPrompt(row.trial.gold)) || dialogue(row).some(inCall);
    });
    return (row) => finders.every((finds) => finds(row));
  }

  const percent = (share, digits = 1) => `${Number((100 * share).toFixed(digits))}%`;
  const badge = (text, tone) => element("span", `badge ${tone}`, text);

  function reading(row) {
    if (row.outcome !== "ok") return badge(row.outcome.replace("_", " "), "fair");
    const sure = row.confidence === null ? "" : ` · ${percent(row.confidence)} sure`;
    if (row.abstained) return badge(`declined${sure}`, row.correct ? "good" : "fair");
    if (row.correct === null) return badge(`unclear${sure}`, "unknown");
    return badge(`${row.correct ? "right" : "wrong"}${sure}`, row.correct ? "good" : "bad");
  }

  function message(role, text, failure) {
    const speaker = { user: "User", system: "System", assistant: "Model" }[role];
    return element("div", `message ${role}`, element("b", "", speaker), element("div", "", text, failure ? badge(failure, "fair") : null));
  }

  function transcript(row) {
    const { item, domain, difficulty, gold, calls } = row.trial;
    const facts = [`Item ${item}`, calls && `trial ${row.trial.number + 1}`, domain, difficulty].filter(Boolean).join(" · ");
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

  const number = (count) => count.toLocaleString("en");
  const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

  // The figures that a link to these rows may have come from.
  function figures(chosen) {
    const usable = chosen.filter((row) => row.outcome === "ok");
    if (data.sampled || !usable.length || !usable.every(isFirst)) return [];
    const right = usable.filter((row) => row.correct).length;
    const confidences = usable.map(stated).filter((value) => !Number.isNaN(value));
    const sure = confidences.length && `${percent(mean(confidences), 0)} sure on average`;
    return [`${number(right)} right among ${number(usable.length)} usable (${percent(right / usable.length, 0)})`, sure];
  }

  async function refresh() {
    await (loading ??= load());
    const checks = Object.keys(tests).filter((name) => filters[name]).map((name) => tests[name](filters[name]));
    const chosen = rows.filter((row) => checks.every((check) => check(row)));
    const [isEligible, noun = "observations", isShown] = shows.get(filters.show) ?? [];
    const whole = isShown ? chosen.filter(isEligible) : filters.model ? rows.filter(tests.model(filters.model)) : rows;
    const shown = isShown ? whole.filter(isShown) : chosen;
    matches = filters.text ? shown.filter(search(filters.text)) : shown;
    const share = isShown && whole.length && !data.sampled && !filters.text ? ` (${percent(shown.length / whole.length, 0)})` : "";
    const count = `${number(matches.length)} of ${number(whole.length)} ${noun}${data.sampled ? " in the sample" : share}`;
    const { domain, difficulty, least, below } = filters;
    const unlisted = [domain, difficulty, least && `stated ${percent(least, 4)} or more`, below && `under ${percent(below)}`];
    status.textContent = [count, ...unlisted, ...(isShown ? [] : figures(matches))].filter(Boolean).join(" · ");
    clear.hidden = !Object.values(filters).some(Boolean);
    list.replaceChildren();
    showMore();
  }

  function setFilters(chosen) {
    filters = chosen;
    for (const control of controls) control.value = filters[control.name] ?? "";
    refresh();
  }

  function change(chosen) {
    setFilters(chosen);
    moored.remember(root, { ...chosen, model: data.models[chosen.model] });
  }

  for (const control of controls) control.addEventListener("input", () => change({ ...filters, [control.name]: control.value }));
  more.addEventListener("click", showMore);
  clear.addEventListener("click", () => {
    change({});
    controls[0].focus(); // the button is about to vanish
  });
  const nearing = new IntersectionObserver((entries) => !loading && entries.some((e) => e.isIntersecting) && refresh(), { rootMargin: "1500px" });
  nearing.observe(root);

  return (query) => {
    const model = data.models.indexOf(query.get("model"));
    setFilters({ ...Object.fromEntries(query), model: model < 0 ? "" : String(model) });
  };
});
